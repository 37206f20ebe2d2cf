/* What the checks of the conformance suite share. A check calls slots directly, on one rank, and returns the first
 * thing that is wrong as its failure. */
#ifndef LQ_CORE_CHECKER_H
#define LQ_CORE_CHECKER_H

#include "core/conformance/naive/dirac.h"
#include "core/gauge/gauge.h"

typedef struct lq_checker {
  lq_context *context;
  lq_backend *backend;
  lq_device *device;
  const lq_plugin *plugin;
  GHashTable *verdicts; /* whether each "table.slot" that has been judged has passed */
  GArray *kept;
  int exactness; /* a driver's own, while lq_check_exact_kernels() overrides it */
  guint held;    /* so many of the first of those outlast a case */
  char label[256];
  size_t case_length; /* of the label, without its detail */
} lq_checker;

typedef struct lq_check {
  /* The slots that get its verdict. With more than one, they cannot be told apart from outside. */
  const char *slots;
  /* The slots that it relies on. Without one that ends with a ?, it only does less. */
  const char *needs;
  lq_status (*run)(lq_checker *c);
} lq_check;

/* Each list ends with an empty check. */
extern const lq_check lq_device_checks[], lq_field_checks[], lq_algebra_checks[], lq_stencil_checks[], lq_halo_checks[],
  lq_kernel_checks[], lq_multigrid_checks[], lq_comm_checks[];

#define LQ_NEEDS_BUFFERS "field.write"

/* Four unequal extents, to expose swapped directions. */
extern const int lq_check_size[4];

/* The spinors of each capability, Wilson's first, up to a NULL name. */
typedef struct lq_check_shape {
  const char *name;
  uint64_t needs;
  naive_shape shape;
} lq_check_shape;
extern const lq_check_shape lq_check_shapes[];

/* lq_plugin_conformance() for a plugin that is loaded and has passed lq_plugin_check(). */
lq_status lq_check_plugin(const lq_plugin *plugin, const char *name, const lq_conformance_options *options);

/* Start the next case of a check, and free what the last one kept. A failure is reported under this label. */
void lq_check_case(lq_checker *c, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Add to the case's label, in place of the last detail. */
void lq_check_detail(lq_checker *c, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Let what is kept now serve the cases that follow, until the check ends or starts over. */
void lq_check_hold(lq_checker *c);
void lq_check_start_over(lq_checker *c);

/* Keep an object until the end of the case. */
void *lq_check_keep_with(lq_checker *c, void *object, GDestroyNotify destroy);
static inline void *lq_check_keep(lq_checker *c, void *memory) { return lq_check_keep_with(c, memory, g_free); }

bool lq_check_passed(const lq_checker *c, const char *slot);
bool lq_check_can(const lq_checker *c, uint64_t capabilities);
bool lq_check_has_format(const lq_checker *c, int precision, int link_reals);

/* Go through the precisions that the backend claims, from a @p precision of 0; or through those with each of its link
 * formats, from a @p place of 0. False after the last. */
bool lq_check_next_precision(const lq_checker *c, int *precision);
bool lq_check_next_format(const lq_checker *c, int *place, int *precision, int *link_reals);

/* A driver's kernels are compiled for their exact case only once they are busy, which here they never are. Between a
 * call with true and one with false they all are. Returns whether the backend is such a driver. */
bool lq_check_exact_kernels(lq_checker *c, bool exact);

/* Fail with the complaint unless @p holds. */
lq_status lq_check_that(bool holds, const char *complaint);

/* Fail unless @p error is within the tolerance of a precision. @p what is the thing that has it. */
lq_status lq_check_within(double error, int precision, const char *what);
lq_status lq_check_values(const void *got, const void *want, size_t doubles, int precision, const char *what);

/* ---- Buffers, which last until the end of the case (buffers.c) ---- */

/* A lattice on this rank alone, where bit mu of @p split sends a direction through the halo path. */
lq_lattice *lq_check_lattice_of(lq_checker *c, const int size[4], unsigned split);
static inline lq_lattice *lq_check_lattice(lq_checker *c, unsigned split) {
  return lq_check_lattice_of(c, lq_check_size, split);
}

/* The first or the @p second of two blocks along mu. Its channels lead back to this rank. */
lq_lattice *lq_check_half(lq_checker *c, const int size[4], int mu, int second);

/* A buffer with these canonical values, or for NULL as it was created. */
lq_status lq_check_array(lq_checker *c, const lq_buffer_desc *desc, const double *values, lq_array **out);
lq_status lq_check_read(lq_checker *c, const lq_array *array, double **values);
double *lq_check_random(lq_checker *c, size_t length, unsigned seed);

/* With two spins it is a coarse buffer. */
lq_buffer_desc lq_check_spinor_desc(const lq_lattice *lattice, naive_shape shape, lq_sites parity, int precision);
naive_field *lq_check_field(lq_checker *c, naive_shape shape, unsigned seed);

/* One parity of @p values, and comparing it with that parity of @p want within a precision. */
lq_status lq_check_spinor(lq_checker *c, const lq_lattice *lattice, const naive_field *values, lq_sites parity,
                          int precision, lq_array **out);
lq_status lq_check_spinor_is(lq_checker *c, const lq_array *array, const naive_field *want, int precision);

/* The canonical values of one parity of the oracle's hop links or clover term. */
double *lq_check_link_values(lq_checker *c, const naive_dirac *dirac, const naive_reach *reach,
                             const lq_buffer_desc *desc);
double *lq_check_clover_values(lq_checker *c, const naive_local *local, lq_sites parity);
lq_status lq_check_clover(lq_checker *c, const lq_lattice *lattice, const naive_local *local, lq_sites parity,
                          int precision, lq_array **out);

lq_status lq_check_scalars(lq_checker *c, size_t count, const double *values, lq_scalars **out);

naive_gauge *lq_check_links(lq_checker *c, naive_links kind, unsigned seed);

#endif
