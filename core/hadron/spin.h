/* Spin matrices on the host. */
#ifndef LQ_CORE_HADRON_SPIN_H
#define LQ_CORE_HADRON_SPIN_H

#include "core/runtime/error.h"

#include <complex.h>

static inline double complex lq_spin_at(const lq_spin_matrix *m, int row, int column) {
  return m->e[row][column][0] + I * m->e[row][column][1];
}

/* lq_spin_parse() of a name that is known to be good. */
lq_spin_matrix lq_spin(const char *name);

/* outer m outer */
lq_spin_matrix lq_spin_between(lq_spin_matrix outer, lq_spin_matrix m);

/* (1 + i sign g5) / sqrt(2), which takes a maximally twisted quark to the physical basis; or 1 for a sign of 0. */
lq_spin_matrix lq_spin_twist(int sign);

#endif
