/* What the files about propagators share. */
#ifndef LQ_CORE_HADRON_H
#define LQ_CORE_HADRON_H

#include "core/operator/operator.h"
#include "core/statistics/correlators.h"

static inline int lq_propagator_columns(const lq_operator *op) { return op->shape.spins * op->shape.colours; }

/* Checked options, with the source's place filled in. */
typedef struct lq_source_plan {
  lq_propagator_options options;
  lq_source origin; /* the kind of source; for a file, the kind that it came from, or LQ_SOURCE_FILE if lost */
  bool open;        /* the field has open boundaries */
} lq_source_plan;

/* ---- place.c ---- */

/* Fill in all of the plan but for the rest of its options. */
lq_status lq_source_plan_locate(lq_context *context, bool open, lq_source_plan *plan);

/* The description of a propagator file. */
void lq_describe_propagator(const lq_operator *op, const lq_source_plan *plan, char *text, size_t size);

/* ---- options.c ---- */

lq_status lq_source_plan_init(lq_source_plan *plan, const lq_operator *op, const lq_propagator_options *given);
bool lq_source_plan_has_baryons(const lq_source_plan *plan, const lq_operator *op);
lq_status lq_smearing_check(lq_smearing smearing);

/* Refuse a field that cannot hold the columns of the operator's propagator from @p first on. */
lq_status lq_propagator_accepts(const lq_operator *op, const lq_field *field, int first, const char *caller);

/* ---- source.c ---- */

/* lq_propagator_source() */
lq_status lq_source_make(lq_operator *op, const lq_source_plan *plan, int first, lq_field *eta);

/* ---- contract.c ---- */

/* The correlators of a propagator. With a twisted mass, baryons need @p partner, the solution for -mu. @p parts of the
 * residual mass may be NULL. */
lq_status lq_contract(const lq_operator *op, const lq_source_plan *plan, const lq_field *propagator,
                      const lq_field *partner, const lq_correlators *parts, lq_correlators **out);

/* Make NaN of each row's slices that are beyond doubles, by a copy of the @p pion. Local to the rank. */
lq_status lq_drop_faint_slices(const lq_operator *op, const lq_source_plan *plan, const double *pion,
                               lq_correlators *correlators);

/* Add the sum of |field|^2 over each time slice, counted from the source's, to @p row. */
lq_status lq_add_slice_norms(const lq_field *field, const int source_at[4], double *row);

#endif
