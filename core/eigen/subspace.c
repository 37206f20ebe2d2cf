#include "core/eigen/subspace.h"

#include "core/gauge/run.h"

#include "kernels/block.h"

#include <lapacke.h>

static int whole_tiles(int count, int tile) { return (count + tile - 1) / tile; }

int lq_subspace_room(int count) { return count <= LQ_PANEL ? count : whole_tiles(count, LQ_PANEL) * LQ_PANEL; }

lq_status lq_block_new(const lq_field *model, int precision, int batch, lq_field **out) {
  lq_field_shape shape = model->shape;
  shape.precision = precision;
  shape.batch = batch;
  return lq_field_create(model->lattice, model->backend, &shape, out);
}

lq_status lq_subspace_init(lq_subspace *subspace, const lq_field *model, int precision, int count) {
  LQ_TRY(LQ_NEW(model->lattice->context, subspace->panel, (size_t)whole_tiles(count, LQ_PANEL)));
  subspace->width = MIN(count, LQ_PANEL);
  for (; subspace->panels < whole_tiles(count, LQ_PANEL); subspace->panels++)
    LQ_TRY(lq_block_new(model, precision, subspace->width, &subspace->panel[subspace->panels]));
  return LQ_OK;
}

static void keep_panels(lq_subspace *subspace, int panels) {
  while (subspace->panels > panels) lq_field_free(subspace->panel[--subspace->panels]);
}

void lq_subspace_clear(lq_subspace *subspace) {
  keep_panels(subspace, 0);
  g_free((void *)subspace->panel);
  subspace->panel = NULL;
}

lq_status lq_subspace_shrink(lq_subspace *subspace, int count, int precision) {
  keep_panels(subspace, whole_tiles(count, subspace->width));
  for (lq_field **panel = subspace->panel; panel < subspace->panel + subspace->panels; panel++) {
    if ((*panel)->shape.precision == precision) continue;
    g_autoptr(lq_field) rounded = NULL;
    LQ_TRY(lq_block_new(*panel, precision, subspace->width, &rounded));
    LQ_TRY(lq_field_copy(rounded, *panel));
    lq_field_free(*panel);
    *panel = g_steal_pointer(&rounded);
  }
  return LQ_OK;
}

static int slices_of(const lq_field *field) { return field->shape.flavours * field->shape.ls; }

lq_status lq_block_noise(lq_field *block, long seed) {
  return LQ_ENQUEUE(block_noise, .out = block, .seed = seed, .over.count = block->shape.batch * slices_of(block));
}

/* The part of a range of vectors that lies in one panel. */
typedef struct stretch {
  lq_field *panel;
  int first, count; /* within the panel */
  int done;         /* of the range, before it */
} stretch;

/* Go on from @p s, which starts as zero, and return whether there is more. */
static bool next_stretch(const lq_subspace *subspace, int first, int count, stretch *s) {
  s->done += s->count;
  if (s->done >= count) return false;
  s->panel = subspace->panel[(first + s->done) / subspace->width];
  s->first = (first + s->done) % subspace->width;
  s->count = MIN(subspace->width - s->first, count - s->done);
  return true;
}

lq_status lq_subspace_get(const lq_subspace *subspace, int first, int count, lq_field *block, int at) {
  for (stretch s = { 0 }; next_stretch(subspace, first, count, &s);)
    LQ_TRY(lq_field_copy_vectors(block, at + s.done, s.panel, s.first, s.count));
  return LQ_OK;
}

lq_status lq_subspace_put(const lq_subspace *subspace, int first, int count, const lq_field *block, int at) {
  for (stretch s = { 0 }; next_stretch(subspace, first, count, &s);)
    LQ_TRY(lq_field_copy_vectors(s.panel, s.first, block, at + s.done, s.count));
  return LQ_OK;
}

/* As many vectors of a site as fit the 96 registers that a GPU's thread can spare for them. */
static int tile_width(const lq_subspace *subspace, const lq_field *block) {
  enum { REGISTERS = 96 };
  const bool wide = MAX(subspace->panel[0]->shape.precision, block->shape.precision) == 64;
  const int registers = block->shape.spins * block->shape.colours * (wide ? 4 : 2);
  return CLAMP(REGISTERS / registers, 1, MIN(block->shape.batch, BLOCK_TILE));
}

/* Of one call of either kernel, for each of its rows. */
static double row_flops(const lq_field *block, int width) {
  return 8.0 * block->shape.spins * block->shape.colours * width;
}

lq_status lq_subspace_products(const lq_subspace *subspace, int first, int count, const lq_field *block,
                               double complex *products) {
  const int batch = block->shape.batch;
  const int width = tile_width(subspace, block);
  const int tiles = whole_tiles(batch, width);
  g_autofree double complex(*sums)[BLOCK_TILE][BLOCK_TILE] = NULL;
  LQ_TRY(LQ_NEW(block->lattice->context, sums, (size_t)tiles * (size_t)whole_tiles(subspace->width, BLOCK_TILE)));
  for (stretch s = { 0 }; next_stretch(subspace, first, count, &s);) {
    LQ_TRY(LQ_ENQUEUE(block_products, .left = s.panel, .right = block, .first = s.first, .rows = s.count,
                      .width = width, .sums = (double *)sums,
                      .over = { .count = tiles * whole_tiles(s.count, BLOCK_TILE),
                                .narrow = true,
                                .flops = BLOCK_TILE * slices_of(block) * row_flops(block, width) }));
    for (int j = 0; j < batch; j++)
      for (int i = 0; i < s.count; i++)
        products[s.done + i + (long)count * j] = sums[i / BLOCK_TILE * tiles + j / width][i % BLOCK_TILE][j % width];
  }
  return LQ_OK;
}

lq_status lq_subspace_combine(const lq_subspace *subspace, int first, int count, const double complex *weights,
                              lq_field *block, bool adds) {
  const int batch = block->shape.batch;
  const int width = tile_width(subspace, block);
  const int tiles = whole_tiles(batch, width);
  const size_t length = (size_t)tiles * (size_t)width;
  g_autofree double complex *rows = NULL;
  LQ_TRY(LQ_NEW(block->lattice->context, rows, length * (size_t)subspace->width));
  for (stretch s = { 0 }; next_stretch(subspace, first, count, &s);) {
    for (int i = 0; i < s.count; i++)
      for (int j = 0; j < batch; j++) rows[length * (size_t)i + (size_t)j] = weights[s.done + i + (long)count * j];
    LQ_TRY(LQ_ENQUEUE(
      block_combine, .out = block, .in = s.panel, .weights = { (const double *)rows, 2 * length * (size_t)s.count },
      .first = s.first, .rows = s.count, .adds = adds || s.done > 0, .width = width,
      .over = { .count = tiles * slices_of(block), .narrow = true, .flops = s.count * row_flops(block, width) }));
  }
  return LQ_OK;
}

lq_status lq_subspace_weigh(const lq_subspace *subspace, int count, const double *weights, lq_field *x,
                            const lq_field *r) {
  g_autofree double complex *shares = NULL;
  LQ_TRY(LQ_NEW(r->lattice->context, shares, (size_t)count * (size_t)r->shape.batch));
  LQ_TRY(lq_subspace_products(subspace, 0, count, r, shares));
  for (long j = 0; j < r->shape.batch; j++)
    for (int i = 0; i < count; i++) shares[i + count * j] *= weights[i];
  return lq_subspace_combine(subspace, 0, count, shares, x, true);
}

static lq_status swap_vectors(const lq_subspace *subspace, int i, int j, lq_field *work) {
  LQ_TRY(lq_subspace_get(subspace, i, 1, work, 0));
  LQ_TRY(lq_subspace_get(subspace, j, 1, work, 1));
  LQ_TRY(lq_subspace_put(subspace, i, 1, work, 1));
  return lq_subspace_put(subspace, j, 1, work, 0);
}

/* Multiply by one of the two factors that zgetrf leaves in @p lu. A column of L needs no vector before its own, and one
 * of U none after it, so in that order each result may replace its vector. */
static lq_status apply_factor(const lq_subspace *subspace, int count, const double complex *lu, int kept, bool lower,
                              lq_field *work) {
  const int batch = work->shape.batch;
  const int groups = whole_tiles(kept, batch);
  g_autofree double complex *weights = NULL;
  LQ_TRY(LQ_NEW(work->lattice->context, weights, (size_t)count * (size_t)batch));
  for (int group = 0; group < groups; group++) {
    const int start = batch * (lower ? group : groups - 1 - group);
    const int end = MIN(start + batch, kept);
    const int first = lower ? start : 0;
    const int rows = lower ? count - start : end;
    double complex *weight = weights;
    for (int j = start; j < start + batch; j++)
      for (int i = first; i < first + rows; i++)
        *weight++ = j < end && (i > j) == lower ? lu[i + (long)count * j] : lower && i == j;
    LQ_TRY(lq_subspace_combine(subspace, first, rows, weights, work, false));
    LQ_TRY(lq_subspace_put(subspace, start, end - start, work, 0));
  }
  return LQ_OK;
}

/* V y = V P L U */
lq_status lq_subspace_rotate(const lq_subspace *subspace, int count, double complex *y, int kept, lq_field *work) {
  lq_context *context = work->lattice->context;
  g_autofree lapack_int *pivots = NULL;
  LQ_TRY(LQ_NEW(context, pivots, (size_t)kept));
  if (context->ranks.rank == 0) LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, count, kept, y, count, pivots);
  LQ_TRY(lq_broadcast(context, pivots, (size_t)kept * sizeof *pivots, 0));
  LQ_TRY(lq_broadcast(context, y, (size_t)kept * (size_t)count * sizeof *y, 0));
  for (int j = 0; j < kept; j++)
    if (pivots[j] - 1 != j) LQ_TRY(swap_vectors(subspace, j, pivots[j] - 1, work));
  LQ_TRY(apply_factor(subspace, count, y, kept, true, work));
  return apply_factor(subspace, count, y, kept, false, work);
}
