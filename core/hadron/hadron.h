/* What the files about propagators share. */
#ifndef LQ_CORE_HADRON_H
#define LQ_CORE_HADRON_H

#include "core/statistics/correlators.h"
#include "core/operator/operator.h"

static inline int lq_propagator_columns(const lq_operator *op) { return op->shape.spins * op->shape.colours; }

/* A field where the hadron table is: the caller's own, or else a copy on the cpu plugin. */
typedef struct lq_hadron_work {
  const lq_hadron_ops *ops;
  const lq_field *field;
  lq_field *copy;
} lq_hadron_work;

/* With @p values, a copy gets those of @p field. */
lq_status lq_hadron_work_init(lq_hadron_work *work, const lq_field *field, bool values);
void lq_hadron_work_clear(lq_hadron_work *work);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_hadron_work, lq_hadron_work_clear)

/* ---- options.c ---- */

lq_status lq_propagator_options_read(const lq_operator *op, const lq_propagator_options *given,
                                     lq_propagator_options *options);
lq_status lq_smearing_check(lq_smearing smearing);

/* Refuse a field that cannot hold the columns of the operator's propagator from @p first on. */
lq_status lq_propagator_accepts(const lq_operator *op, const lq_field *field, int first, const char *caller);

/* ---- contract.c ---- */

/* Add the sum of |field|^2 over each time slice, counted from the source's, to @p row. */
lq_status lq_add_slice_norms(const lq_field *field, const int source_at[4], double *row);

#endif
