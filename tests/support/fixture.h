/* Test data: the naive oracle's global fields (naive_gauge_new(), naive_field_random()) on their way to and from this
 * rank's block. Every rank holds the whole of them, so a test reads the same on any number of ranks:
 *
 *   g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 1);
 *   g_autoptr(lq_gauge) gauge = NULL;
 *   MUST(fixture_gauge_new(test_context(), links, &gauge)); */
#ifndef LQ_TESTS_FIXTURE_H
#define LQ_TESTS_FIXTURE_H

#include "core/conformance/naive/dirac.h"
#include "core/field/field.h"
#include "core/gauge/gauge.h"
#include "core/statistics/correlators.h"
#include "tests/support/harness.h"

lq_status fixture_gauge_new(lq_context *context, const naive_gauge *links, lq_gauge **out);
lq_status fixture_gauge_import(lq_gauge *gauge, const naive_gauge *links);

/* Write links that an import would refuse, as a fault of the hardware might. */
lq_status fixture_gauge_plant(lq_gauge *gauge, const naive_gauge *links);

/* A field of the shape of @p values, that holds them on @p sites. */
lq_status fixture_field_new(lq_context *context, const naive_field *values, lq_sites sites, int precision,
                            lq_field **out);
lq_status fixture_field_import(lq_field *field, const naive_field *values);

/* The whole field on every rank, which g_free() frees. A failure fails the test, and gives NaN. */
naive_gauge *fixture_gauge_gather(const lq_gauge *gauge);
naive_field *fixture_field_gather(const lq_field *field);

/* The largest error of any real, over the largest real of @p want: for a fermion field, on the sites that it covers and
 * for its worst vector. */
double fixture_gauge_error(const lq_gauge *gauge, const naive_gauge *want);
double fixture_field_error(const lq_field *field, const naive_field *want);

/* The largest difference in any row, against the pion on that time slice, or a baryon against the same for three
 * quarks. Infinite if a row or a number is missing from only one. */
double fixture_correlator_distance(const lq_correlators *a, const lq_correlators *b);

/* An lq_log_fn that adds each line to the GString that `user` points to. Only rank 0 gets any. */
void fixture_log(void *user, lq_log_level level, const char *message);

/* Whether rank 0's @p log has the word. Collective. */
bool fixture_logged(const GString *log, const char *word);

/* Set an environment variable, or unset it for NULL, until the end of the scope of a g_auto(fixture_variable). */
typedef struct fixture_variable {
  const char *name;
  char *before;
} fixture_variable;
fixture_variable fixture_setenv(const char *name, const char *value);
void fixture_restore(fixture_variable *variable);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fixture_variable, fixture_restore)

#endif
