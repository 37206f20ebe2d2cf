/* One model, fitted to one range. */
#ifndef LQ_CORE_STATISTICS_MODEL_H
#define LQ_CORE_STATISTICS_MODEL_H

#include "core/statistics/metric.h"

/* A model is a sum of these, each with an amplitude and an energy. All but the first have a prior on their energy. */
typedef enum lq_term { LQ_GROUND, LQ_EXCITED, LQ_OSCILLATING, LQ_BACKWARD, LQ_TERMS } lq_term;
enum { LQ_MOST_PARAMETERS = 2 * LQ_TERMS };

typedef struct lq_model {
  const lq_metric *metric;
  int points;         /* the first so many of the metric's slices */
  const double *data; /* the metric's, or those of a resample */
  int terms;
  lq_term term[LQ_TERMS];
  double prior[LQ_TERMS];
  double log_energy[LQ_TERMS]; /* of the excited state, its gap */

  /* Of the minimum. The rows are the points and then the priors. */
  double result;
  double chi2;
  double ground_share; /* the ground state's part of the terms that do not oscillate, where it is largest */
  double remainder; /* how far excited states may still move the effective mass, or the constant, on the last slice */
  int rows, parameters;
  double *q;    /* [parameters][rows]: an orthonormal basis of the Jacobian */
  double slope; /* the result moves by this times the last of them, dotted into a change of the rows */

  double *space;
} lq_model;

/* Room for any model of the metric's slices, or of fewer. */
lq_status lq_model_init(lq_model *model, const lq_metric *metric);

static inline void lq_model_clear(lq_model *model) { g_free(model->space); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_model, lq_model_clear)

/* Take the terms of @p shape, and guess their energies. */
void lq_model_start(lq_model *model, int points, const lq_fit_trial *shape);

/* Go downhill from the present energies. False if there is no minimum. */
bool lq_model_minimise(lq_model *model);

#endif
