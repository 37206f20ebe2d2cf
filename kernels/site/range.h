/* Which site a position or an item of a launch stands for. A position is two consecutive sites of the range, and these
 * differ in parity whatever its extents are. Everything here is for one site, also on the host. */
#ifndef LQ_SITE_RANGE_H
#define LQ_SITE_RANGE_H

#include "site.h"

typedef struct lq_spot {
  int x[4];
  int inside; /* the range has a site of this parity at the position */
} lq_spot;

LQ_SITE int lq_half_block(LQ_CONSTANT lq_call_constants *fixed) {
  return fixed->extent[0] / 2 * fixed->extent[1] * fixed->extent[2] * fixed->extent[3];
}

LQ_SITE lq_spot lq_spot_numbered(const lq_block *block, int number) {
  lq_spot spot;
  unsigned rest = (unsigned)number;
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++) {
    const unsigned extent = (unsigned)(block->fixed->boxed ? block->values->box_extent[mu] : block->fixed->extent[mu]);
    spot.x[mu] = (int)(mu < 3 ? rest % extent : rest) + (block->fixed->boxed ? block->values->box_first[mu] : 0);
    rest /= extent;
  }
  spot.inside = !block->fixed->boxed || (number >= block->values->first_site && number < block->values->end_site);
  return spot;
}

LQ_SITE lq_spot lq_spot_at(const lq_block *block, int position, int parity) {
  const int number = 2 * (position + (block->fixed->boxed ? block->values->first_site / 2 : 0));
  lq_spot spot = lq_spot_numbered(block, number);
  const int second = (parity + (block->fixed->boxed ? spot.x[0] : 0) + spot.x[1] + spot.x[2] + spot.x[3]) & 1;
  if (block->fixed->boxed) return lq_spot_numbered(block, number + second);
  spot.x[0] += second;
  return spot;
}

#ifndef LQ_LANES
/* The position that comes at this place in the order of tiles. A tile is whole rows, tile_rows by tile_planes, and
 * shares links in a GPU's first cache. Tiles fill a column of column_planes in z, for all t, before the next column
 * starts, so that the second cache still holds a time slice when the next one needs it. */
LQ_SITE int lq_tiled_position(LQ_CONSTANT lq_call_constants *fixed, int place) {
  if (!fixed->column_planes) return place;
  const unsigned plane = (unsigned)(fixed->extent[0] / 2 * fixed->extent[1]);
  const unsigned piece = (unsigned)(fixed->extent[0] / 2 * fixed->tile_rows);
  const unsigned depth = (unsigned)fixed->tile_planes;
  const unsigned width = (unsigned)fixed->column_planes;
  const unsigned at = (unsigned)place;
  const unsigned in_plane = at % piece + at % (plane * depth) / (piece * depth) * piece;
  const unsigned in_column = at / piece % depth + at % (plane * width) / (plane * depth) * depth;
  const unsigned t = at / (plane * width) % (unsigned)fixed->extent[3];
  const unsigned z = at / (plane * width * (unsigned)fixed->extent[3]) * width + in_column;
  return (int)(in_plane + plane * (z + (unsigned)fixed->extent[2] * t));
}

/* Items come in runs of positions. A run is followed by the same one of the other parity, and then of the `folded`
 * indices, so that sites with common neighbours are worked on together. A bin is a time slice, if they are kept apart,
 * and an index that is not folded. Returns whether the item has a site. */
LQ_SITE int lq_site_of_item(const lq_block *block, int bin, int item, lq_site *site, int *index) {
  LQ_CONSTANT lq_call_constants *fixed = block->fixed;
  const unsigned at = (unsigned)item;
  const unsigned run = (unsigned)fixed->run;
  const unsigned both = run * (unsigned)fixed->parities;
  const int count = block->values->count;
  const int positions = fixed->boxed ? block->values->positions : lq_half_block(fixed);
  const int in_bin = fixed->by_slice ? positions / fixed->extent[3] : positions;
  const int place = (int)(at / (both * (unsigned)fixed->folded) * run + at % run);
  *index = fixed->folded > 1 ? (int)(at / both % (unsigned)fixed->folded) : fixed->by_slice ? bin % count : bin;
  site->block = block;
  site->parity = fixed->parities == 2 ? (int)(at / run % 2) : block->values->first_parity;
  const int position = fixed->by_slice ? bin / count * in_bin + place : lq_tiled_position(fixed, place);
  const lq_spot spot = lq_spot_at(block, position, site->parity);
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++) site->x[mu] = spot.x[mu];
  return (in_bin % fixed->run == 0 || place < in_bin) && spot.inside;
}
#endif

#endif
