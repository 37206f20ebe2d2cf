/* What the files about propagators share. */
#ifndef LQ_CORE_HADRON_H
#define LQ_CORE_HADRON_H

#include "core/statistics/correlators.h"
#include "core/operator/operator.h"

static inline int lq_propagator_columns(const lq_operator *op) { return op->shape.spins * op->shape.colours; }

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
