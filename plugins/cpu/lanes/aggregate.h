/* The restrictor and the prolongator, over cpu_cells. Each lane may lie in another block. The coarse numbers of all
 * lanes' blocks are held as vectors, and meet the coarse field only when a lane moves on to another block. */
#ifndef LQ_CPU_LANES_AGGREGATE_H
#define LQ_CPU_LANES_AGGREGATE_H

#include "cpu/lanes/record.h"

#include "cpu/grid.h"
#include "kernels/solver/aggregate.h"

enum { SWEEP_VECTORS = 12, SWEEP_ENTRIES = 24 * SWEEP_VECTORS, SWEEP_NULL_VECTORS = 6 };
G_STATIC_ASSERT((int)SWEEP_ENTRIES >= (int)LQ_MAX_NULL_VECTORS);

/* One pass through a cell, for some vectors of the batch. */
typedef struct block_sweep {
  lq_call c;
  bool restricts;
  int colours, first, vectors;
  lq_aggregate held[LANES];                          /* a first_slot of -1 is none */
  lq_cplx coarse[SWEEP_ENTRIES][2];                  /* [vector][colour] */
  lq_cplx fine[SWEEP_VECTORS * AGGREGATE_MAX_PAIRS]; /* [vector][pair] */
} block_sweep;

/* The restrictor adds one lane of an entry to the coarse field, and the prolongator fetches it. */
static inline void meet_entry(block_sweep *s, int lane, int vector, int colour) {
  const lq_format *format = &s->c.fixed->aggregate.coarse[0];
  const int slot = s->held[lane].first_slot + colour;
  const int swapped = s->c.fixed->aggregate.fine.pairs == 3 && s->c.args->aggregate.spin ? 2 : 0;
  void *record = s->c.args->aggregate.coarse[s->held[lane].part].data + record_offset(format, slot, s->first + vector);
  lq_number *entry = (lq_number *)s->coarse[vector * s->colours + colour] + lane;
  for (long i = 0; i < 4; i++) {
    lq_number *ours = entry + (i ^ swapped) * LANES;
    double *wide = (double *)record + i * LANES + slot % LANES;
    float *narrow = (float *)record + i * NARROW_LANES + slot % NARROW_LANES;
    const bool is_wide = format->precision == 64;
    if (!s->restricts)
      *ours = is_wide ? *wide : *narrow;
    else if (is_wide)
      *wide += *ours;
    else
      *narrow += *ours;
  }
}

static void meet_coarse(block_sweep *s) {
  for (int vector = 0; vector < s->vectors; vector++)
    for (int colour = 0; colour < s->colours; colour++)
      for (int lane = 0; lane < LANES; lane++)
        if (s->held[lane].first_slot >= 0) meet_entry(s, lane, vector, colour);
}

static bool is_in_layers(lq_call c, lq_site site) {
  const lq_varying_aggregate *args = &c.args->aggregate;
  const int layer = site.x[args->direction] % c.fixed->aggregate.block[args->direction];
  return layer >= args->first_layer && layer < args->end_layer;
}

/* Hold the blocks of the lanes from @p slot on. False if no lane counts. */
static bool hold_blocks(block_sweep *s, int slot) {
  const bool one_site = s->c.fixed->aggregate.fine.spins == 2;
  lq_aggregate now[LANES];
  bool any = false;
  for (int lane = 0; lane < LANES; lane++) {
    now[lane] = one_site && lane > 0 ? now[0] : (lq_aggregate){ 0, -1 };
    if ((one_site && lane > 0) || slot + lane >= s->c.args->items) continue;
    const lq_site site =
      lq_any_site_of_slot(s->c, &s->c.fixed->aggregate.fine, s->c.args->aggregate.fine.parity, slot + lane);
    if (s->restricts && !is_in_layers(s->c, site)) continue;
    now[lane] = lq_aggregate_of(s->c, site);
    any = true;
  }
  if (!any || memcmp(now, s->held, sizeof now) == 0) return any;
  if (s->restricts) meet_coarse(s);
  memcpy(s->held, now, sizeof now);
  memset(s->coarse, 0, sizeof s->coarse[0] * (size_t)(s->vectors * s->colours));
  if (!s->restricts) meet_coarse(s);
  return true;
}

LQ_SITE void restrict_slots(block_sweep *s, int n, int slot) {
  for (int vector = 0; vector < s->vectors; vector++)
    LQ_LOAD(s->fine + vector * n, n, s->c, aggregate.fine, slot, s->first + vector);
  for (int colour = 0; colour < s->colours; colour++) {
    lq_cplx basis[AGGREGATE_MAX_PAIRS];
    LQ_LOAD(basis, n, s->c, aggregate.basis, slot, colour);
    for (int vector = 0; vector < s->vectors; vector++) {
      lq_cplx *entry = s->coarse[vector * s->colours + colour];
      lq_cplx sum[2] = { entry[0], entry[1] };
      lq_restrict_add(sum, basis, s->fine + vector * n, n);
      lq_vector_copy(entry, sum, 2);
    }
  }
}

LQ_SITE void prolong_slots(block_sweep *s, int n, int slot) {
  memset(s->fine, 0, sizeof s->fine[0] * (size_t)(s->vectors * n));
  for (int first = 0; first < s->colours; first += SWEEP_NULL_VECTORS) {
    const int count = MIN(SWEEP_NULL_VECTORS, s->colours - first);
    lq_cplx basis[SWEEP_NULL_VECTORS * AGGREGATE_MAX_PAIRS];
    for (int j = 0; j < count; j++) LQ_LOAD(basis + j * n, n, s->c, aggregate.basis, slot, first + j);
    for (int vector = 0; vector < s->vectors; vector++) {
      lq_cplx sum[AGGREGATE_MAX_PAIRS];
      lq_vector_copy(sum, s->fine + vector * n, n);
      for (int j = 0; j < count; j++) lq_prolong_add(sum, basis + j * n, s->coarse[vector * s->colours + first + j], n);
      lq_vector_copy(s->fine + vector * n, sum, n);
    }
  }
  for (int vector = 0; vector < s->vectors; vector++)
    LQ_STORE(s->fine + vector * n, n, s->c, aggregate.fine, slot, s->first + vector);
}

static __attribute__((noinline)) void sweep_slots(block_sweep *s, int slot) {
  const int n = s->c.fixed->aggregate.fine.pairs;
  if (!hold_blocks(s, slot)) return;
  if (s->restricts && n == 12)
    restrict_slots(s, 12, slot);
  else if (s->restricts)
    restrict_slots(s, n, slot);
  else if (n == 12)
    prolong_slots(s, 12, slot);
  else
    prolong_slots(s, n, slot);
}

static void sweep_cell(block_sweep *s, const cpu_cells *cells, int number) {
  const int *cell = cells->cell;
  for (int lane = 0; lane < LANES; lane++) s->held[lane] = (lq_aggregate){ 0, -1 };
  for (int inner = 0; inner < cell[0] * cell[1] * cell[2] * cell[3]; inner += 1 + cells->halved) {
    int site = 0;
    for (int mu = 0, stride = 1, outer = number, rest = inner; mu < 4; mu++) {
      const int across = cells->tile[mu] / cell[mu];
      site += stride * (outer % across * cell[mu] + rest % cell[mu]);
      stride *= cells->tile[mu];
      outer /= across;
      rest /= cell[mu];
    }
    for (int slot = 0; slot < cells->slots; slot += LANES)
      sweep_slots(s, (site >> cells->halved) * cells->slots + slot);
  }
  if (s->restricts) meet_coarse(s);
}

static void sweep_cells(const lq_launch *launch, const cpu_cells *cells, int first, int end, bool restricts) {
  block_sweep s;
  s.c = lq_call_of(launch);
  s.restricts = restricts;
  s.colours = launch->fixed.aggregate.basis.batch;
  for (int number = first; number < end; number++)
    for (s.first = 0; s.first < launch->args.bins; s.first += s.vectors) {
      s.vectors = MIN(launch->args.bins - s.first, MIN(SWEEP_VECTORS, SWEEP_ENTRIES / s.colours));
      sweep_cell(&s, cells, number);
    }
}

/* NOLINTBEGIN(readability-non-const-parameter): the type is cpu_range */
static void run_restrict(const lq_launch *launch, const void *cells, int first, int end, G_GNUC_UNUSED double *sums) {
  sweep_cells(launch, cells, first, end, true);
}

static void run_prolong(const lq_launch *launch, const void *cells, int first, int end, G_GNUC_UNUSED double *sums) {
  sweep_cells(launch, cells, first, end, false);
}
/* NOLINTEND(readability-non-const-parameter) */

#endif
