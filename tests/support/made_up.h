/* Made-up ensembles of known mass, for the tests of the statistics. */
#ifndef LQ_TESTS_MADE_UP_H
#define LQ_TESTS_MADE_UP_H

#include "core/statistics/correlators.h"

/* What travels one way is exp(-mass t) (1 + excited exp(-gap t) + higher exp(-3 gap t) + oscillating (-1)^t exp(-0.2
 * t)), times a log-normal random walk in t, plus noise. A meson comes back from the other side, with noise of its own.
 */
typedef struct made_up {
  int count;
  int length; /* default 32 */
  double mass, excited, higher, oscillating;
  double gap;       /* default 0.6 */
  double amplitude; /* default 1 */
  double backward;  /* unless 0, this is a baryon, whose partner has this amplitude and is heavier by 0.1 */
  double walk;      /* the size of a step */
  double noise;     /* its size at t = 0; it falls like exp(-0.7 mass t) */
  double memory;    /* the correlation of successive configurations */
  lq_correlator_traits traits;
} made_up;

/* Sets with one row. The caller frees the array, and the sets with it. */
GPtrArray *made_up_ensemble(GRand *random, const char *name, made_up recipe);

double *made_up_row(const GPtrArray *ensemble, int index, const char *name);
double made_up_gaussian(GRand *random);

static inline const lq_correlators *const *made_up_list(const GPtrArray *ensemble) {
  return (const lq_correlators *const *)ensemble->pdata;
}

#endif
