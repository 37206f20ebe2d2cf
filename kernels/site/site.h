/* A portable kernel's site, and the fields that it reads and writes there. */
#ifndef LQ_SITE_SITE_H
#define LQ_SITE_SITE_H

#include "link.h"
#include "single.h"
#include "spin.h"

/* One rank's block of the lattice. */
typedef struct lq_block {
  LQ_CONSTANT lq_call_constants *fixed;
  const lq_call_values *values;
  LQ_GLOBAL const int *order;
} lq_block;

/* Kernels use the functions below, and not the members. All the sites in SIMD lanes have one parity. */
typedef struct lq_site {
  const lq_block *block;
  lq_int x[4]; /* within the block */
  int parity;  /* of those */
} lq_site;

/* A field as a kernel sees it. */
typedef struct lq_view {
  LQ_CONSTANT lq_format *format;
  LQ_GLOBAL char *even, *odd;
} lq_view;

LQ_SITE int lq_lattice_extent(lq_site site, int mu) { return site.block->values->size[mu]; }

/* In the whole lattice. mu is a constant. A site that was reached over the boundary may lie outside it. */
LQ_SITE lq_int lq_coordinate(lq_site site, int mu) { return site.x[mu] + site.block->values->origin[mu]; }

/* Of the coordinates in the whole lattice. */
LQ_SITE int lq_parity(lq_site site) {
  const int *origin = site.block->values->origin;
  return (site.parity + origin[0] + origin[1] + origin[2] + origin[3]) & 1;
}

/* With x fastest, in the whole lattice. */
LQ_SITE lq_offset lq_global_number(lq_site site) {
  lq_offset number = lq_to_offset(lq_coordinate(site, 3));
  LQ_UNROLL
  for (int mu = 2; mu >= 0; mu--) number = number * lq_lattice_extent(site, mu) + lq_to_offset(lq_coordinate(site, mu));
  return number;
}

/* The same among the sites that the kernel runs over on this rank, counting both parities. */
LQ_SITE lq_int lq_range_number(lq_site site) {
  const lq_call_values *values = site.block->values;
  lq_int number = lq_int_splat(0);
  LQ_UNROLL
  for (int mu = 3; mu >= 0; mu--) number = number * values->box_extent[mu] + site.x[mu] - values->box_first[mu];
  return number - values->first_site;
}

/* The site's coordinate nu, after some steps along mu. */
LQ_SITE lq_int lq_stepped_coordinate(lq_site site, int nu, int mu, int steps) {
  if (nu != mu) return site.x[nu];
  const int extent = site.block->fixed->extent[nu];
  lq_int x = site.x[nu] + steps;
  if (site.block->fixed->split[nu]) return x;
  if (steps > 2 || steps < -2) x %= extent;
  if (steps < 0) x += lq_int_less(x, 0) * extent;
  if (steps > 0) x -= lq_int_less(-x, 1 - extent) * extent;
  return x;
}

LQ_SITE lq_int lq_wrapped_coordinate(lq_site site, int mu) {
  const int extent = site.block->fixed->extent[mu];
  const lq_int x = site.x[mu];
  const lq_mask outside = lq_where(lq_int_less(x, 0) | lq_int_less(-x, 1 - extent));
  return !site.block->fixed->split[mu] && lq_any(outside) ? (x % extent + extent) % extent : x;
}

/* Go some steps along mu: around the block if that direction is not split, else into the border.
 * This and the next build a new site. If they change and return their argument, the OpenCL compiler of NVIDIA's driver
 * 575 leaves its `block` undefined. */
LQ_SITE lq_site lq_step(lq_site site, int mu, int steps) {
  const lq_site next = { site.block,
                         { lq_stepped_coordinate(site, 0, mu, steps), lq_stepped_coordinate(site, 1, mu, steps),
                           lq_stepped_coordinate(site, 2, mu, steps), lq_stepped_coordinate(site, 3, mu, steps) },
                         site.parity ^ (steps & 1) };
  return next;
}

/* The site itself, for one that may lie any distance outside the block in the directions that are not split. */
LQ_SITE lq_site lq_wrapped(lq_site site) {
  const lq_site inside = { site.block,
                           { lq_wrapped_coordinate(site, 0), lq_wrapped_coordinate(site, 1),
                             lq_wrapped_coordinate(site, 2), lq_wrapped_coordinate(site, 3) },
                           site.parity };
  return inside;
}

/* Whether the slice `steps` after the site's is the one `depth` inside the first slice, or inside the last. */
LQ_SITE lq_mask lq_near_time_boundary(lq_site site, int steps, int depth) {
  const lq_int t = lq_coordinate(site, 3) + steps;
  return lq_where(lq_int_equal(t, depth) | lq_int_equal(t, lq_lattice_extent(site, 3) - 1 - depth));
}

/* Whether the caller gave this field, and not NULL. */
LQ_SITE int lq_present(lq_view field) { return field.format->pairs != 0; }

/* A site of one field, or a move between two: moves along different axes just add. */
typedef struct lq_cell {
  lq_int number; /* with x fastest, in the block with the field's border */
  int parity;
} lq_cell;

LQ_SITE lq_cell lq_cell_of(lq_view field, lq_site site) {
  lq_cell cell = { lq_int_splat(0), site.parity };
  LQ_UNROLL
  for (int mu = 3; mu >= 0; mu--) {
    const int border = field.format->border[mu];
    cell.number = cell.number * (site.block->fixed->extent[mu] + 2 * border) + site.x[mu] + border;
  }
  return cell;
}

LQ_SITE lq_slot lq_slot_in(lq_view field, lq_site site) {
  const lq_int number = lq_cell_of(field, site).number >> 1;
  if (field.format->ordered) return lq_gather_int(site.block->order, number);
  return field.format->both_parities ? site.parity * field.format->slots + number : number;
}

LQ_SITE LQ_GLOBAL char *lq_memory_of(lq_view field, lq_site site) {
  return field.format->both_parities || !site.parity ? field.even : field.odd;
}

/* Read or write the n complex numbers of one slice of a site. n is the format's `pairs`. */
LQ_SITE void lq_load(lq_cplx *v, int n, lq_view field, lq_site site, int slice) {
  lq_record_load(v, n, field.format, lq_memory_of(field, site), lq_slot_in(field, site), slice);
}

LQ_SITE void lq_store(const lq_cplx *v, int n, lq_view field, lq_site site, int slice) {
  lq_record_store(v, n, field.format, lq_memory_of(field, site), lq_slot_in(field, site), slice);
}

/* |scale v|^2 over `count` slices of a fermion field. The scale comes first, so that the square stays in range. */
LQ_SITE lq_real lq_site_norm2(lq_view field, lq_site site, int first, int count, double scale) {
  lq_real norm2 = lq_splat(0);
  for (int slice = first; slice < first + count; slice++) {
    lq_cplx v[4 * LQ_MAX_COLOURS];
    lq_load(v, field.format->pairs, field, site, slice);
    LQ_UNROLL_FIXED
    for (int i = 0; i < field.format->pairs; i++) norm2 += lq_norm2(lq_scale(lq_splat((lq_number)scale), v[i]));
  }
  return norm2;
}

/* U_mu(site) */
LQ_SITE lq_matrix lq_link(lq_view gauge, lq_site site, int mu) {
  lq_matrix u;
  lq_link_read(u.e, gauge.format, lq_memory_of(gauge, site), lq_slot_in(gauge, site), mu);
  return u;
}

LQ_SITE void lq_link_set(lq_view gauge, lq_site site, int mu, lq_matrix u) {
  lq_link_write(u.e, gauge.format, lq_memory_of(gauge, site), lq_slot_in(gauge, site), mu);
}

#endif
