/* What the files about propagators share. */
#ifndef LQ_CORE_HADRON_H
#define LQ_CORE_HADRON_H

#include "core/operator/operator.h"
#include "core/statistics/correlators.h"

static inline int lq_propagator_columns(const lq_operator *op) { return op->shape.spins * op->shape.colours; }

static inline bool lq_is_moving(const int momentum[3]) { return momentum[0] || momentum[1] || momentum[2]; }

/* Checked options, with the source's place and the number of sources filled in. */
typedef struct lq_source_plan {
  lq_propagator_options options;
  lq_source origin; /* the kind of source; for a file, the kind that it came from, or LQ_SOURCE_FILE if lost */
  int columns;      /* that are solved for: those of a propagator, or as many as a source file has */
  bool is_whole;    /* they are those of a propagator */
} lq_source_plan;

/* A quark's solutions. Without a twisted mass the second is the first. With one it is that for -mu, or NULL. */
typedef struct lq_solutions {
  lq_field *plus, *minus;
} lq_solutions;

/* ---- place.c ---- */

/* Fill in the source's place and origin, and the columns of a file or else 0. */
lq_status lq_source_plan_locate(lq_context *context, bool open, lq_source_plan *plan);

/* The plan for one of several sources. */
lq_source_plan lq_source_plan_member(const lq_source_plan *plan, const int size[4], int index);

/* The description of a propagator file. */
void lq_describe_propagator(const lq_operator *op, const lq_source_plan *plan, char *text, size_t size);

/* ---- options.c ---- */

/* The first checks what one source and its two-point functions need, and the second all else of a whole job. */
lq_status lq_source_plan_init(lq_source_plan *plan, lq_operator *op, const lq_propagator_options *given);
lq_status lq_source_plan_check_job(const lq_source_plan *plan, const lq_operator *op);

bool lq_source_plan_has_baryons(const lq_source_plan *plan, const lq_operator *op);
lq_projection lq_source_plan_projection(const lq_source_plan *plan, const int *momenta, int count);

/* All the options of the partner number @p index. */
lq_status lq_partner_options(const lq_operator *op, const lq_source_plan *plan, int index, lq_operator_options *out);

lq_status lq_smearing_check(lq_smearing smearing);
lq_status lq_place_check(const int at[4], const int size[4]);
lq_status lq_momenta_check(const int *momenta, int count);
lq_status lq_sink_check(const lq_operator *op, int sink_time);

/* Refuse a field that cannot hold the columns of the operator's propagator from @p first on; or that lacks any. */
lq_status lq_propagator_accepts(const lq_operator *op, const lq_field *field, int first, const char *caller);
lq_status lq_propagator_is_whole(const lq_operator *op, const lq_field *field, const char *caller);

/* ---- source.c, smear.c and contract.c ---- */

/* lq_propagator_source() */
lq_status lq_source_make(lq_operator *op, const lq_source_plan *plan, int first, lq_field *eta);

lq_status lq_smearing_links_check(const lq_operator *op, const lq_gauge *links);
lq_status lq_baryon_check(const lq_operator *op, const char *caller);

/* ---- two_point.c: these add rows to a set ---- */

/* All of one quark, and those of a quark with another's antiquark. */
lq_status lq_add_hadrons(const lq_operator *op, const lq_source_plan *plan, lq_solutions quark, lq_correlators *out);
lq_status lq_add_mesons(const lq_source_plan *plan, lq_line quark, lq_line antiquark, lq_correlators *out);

/* The proton's matrices, for lines in the twisted basis of @p op. */
lq_baryon lq_proton(const lq_operator *op, lq_projector projector);

/* Local to the rank: the real or the imaginary @p part of a contraction's result. */
lq_status lq_put_row(lq_correlators *out, const double *result, int part, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Local to the rank: state the traits, which derives the masses. */
lq_status lq_finish_rows(const lq_operator *op, const lq_source_plan *plan, lq_correlators *out);

/* ---- faint.c ---- */

/* Make NaN of each row's slices on which this quark's @p propagator is beyond doubles. */
lq_status lq_drop_faint_slices(const lq_operator *op, const lq_source_plan *plan, const lq_field *propagator,
                               lq_correlators *correlators);

#endif
