/* The arithmetic of lq_aggregation. Each backend walks the blocks in its own way. */
#ifndef LQ_SOLVER_AGGREGATE_H
#define LQ_SOLVER_AGGREGATE_H

#include "kernels/solver/coarse.h"

enum { AGGREGATE_MAX_PAIRS = 32 };

typedef struct lq_aggregate {
  int part;       /* of the coarse field */
  int first_slot; /* that of colour 0 */
} lq_aggregate;

LQ_SITE lq_aggregate lq_aggregate_of(lq_call c, lq_site site) {
  LQ_CONSTANT int *block = c.fixed->aggregate.block;
  int number = 0;
  int parity = c.args->aggregate.coarse[0].parity;
  LQ_UNROLL
  for (int mu = 3; mu >= 0; mu--) {
    const int x = (int)((unsigned)site.x[mu] / (unsigned)block[mu]);
    number = number * (c.fixed->extent[mu] / block[mu]) + x;
    parity += x;
  }
  const int halved = c.fixed->aggregate.coarse[1].pairs != 0;
  const lq_aggregate aggregate = { parity & halved, (number >> halved) * c.fixed->aggregate.coarse[0].site_slots };
  return aggregate;
}

/* How many slots of a block of the lattice a restrictor looks at. With an odd extent in x, some lie beyond its layers.
 */
LQ_SITE int lq_block_slots(LQ_CONSTANT lq_fixed *fixed) {
  LQ_CONSTANT int *layers = fixed->aggregate.layers;
  const int row = fixed->whole ? layers[0] : (layers[0] + 1) / 2;
  return fixed->aggregate.fine.site_slots * row * layers[1] * layers[2] * layers[3];
}

/* The first half of a slot's n numbers belongs to the coarse spin 0. A staggered site's three belong to one spin, which
 * the two products below take to be 0: this exchanges the spins where it is not. */
LQ_SITE void lq_aggregate_orient(lq_cplx spin[2], int n, lq_call c) {
  if (n != 3 || !c.args->aggregate.spin) return;
  const lq_cplx first = spin[0];
  spin[0] = spin[1];
  spin[1] = first;
}

LQ_SITE void lq_restrict_add(lq_cplx coarse[2], const lq_cplx *basis, const lq_cplx *fine, int n) {
  LQ_UNROLL
  for (int i = 0; i < (n + 1) / 2; i++) {
    coarse[0] = lq_mul_add(lq_conj(basis[i]), fine[i], coarse[0]);
    if (n != 3) coarse[1] = lq_mul_add(lq_conj(basis[n / 2 + i]), fine[n / 2 + i], coarse[1]);
  }
  if (n == 3) coarse[0] = lq_mul_add(lq_conj(basis[2]), fine[2], coarse[0]);
}

LQ_SITE void lq_prolong_add(lq_cplx *fine, const lq_cplx *basis, const lq_cplx coarse[2], int n) {
  LQ_UNROLL
  for (int i = 0; i < n; i++) fine[i] = lq_mul_add(basis[i], coarse[n != 3 && 2 * i >= n], fine[i]);
}

#endif
