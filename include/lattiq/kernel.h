/* Portable kernels: a function of one site, written once, that runs on every backend and any number of ranks. The
 * library's own are written like this too. docs/kernels.md is the guide. For C only, with GCC or Clang.
 *
 *   LQ_KERNELS(
 *     LQ_KERNEL_ARGUMENTS(link_trace, READS(links, gauge), SUMS(trace, 1))
 *     LQ_KERNEL(link_trace) { lq_sum_add(a->trace, 0, lq_matrix_trace(lq_link(a->gauge, site, index)).re); }
 *   )
 *
 *   double trace[4];
 *   lq_status status = LQ_RUN(link_trace, .gauge = gauge, .trace = trace, .over.count = 4);
 */
#ifndef LATTIQ_KERNEL_H
#define LATTIQ_KERNEL_H

#include <lattiq/kernel_run.h>

#include "kernels/site/loop.h"

/* What the caller fills in for each entry of LQ_KERNEL_ARGUMENTS. */
#define LQ_TYPE_links lq_gauge
#define LQ_TYPE_fermions lq_field
/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are names and types */
#define LQ_GIVEN_READS(kind, name) const LQ_TYPE_##kind *name;
#define LQ_GIVEN_WRITES(kind, name) LQ_TYPE_##kind *name;
#define LQ_GIVEN_UPDATES(kind, name) LQ_TYPE_##kind *name;
#define LQ_GIVEN_AROUND(kind, name, reach) LQ_TYPE_##kind *name;
#define LQ_GIVEN_CONSTANT(name) int name;
#define LQ_GIVEN_VALUE(type, name) type name;
#define LQ_GIVEN_VALUES(type, name, count) const type *name;
#define LQ_GIVEN_INPUT(name) lq_input name;
#define LQ_GIVEN_OUTPUT(name) lq_output name;
#define LQ_GIVEN_ADDRESS(name) void *name;
#define LQ_GIVEN_SUMS(name, count) double *name;
#define LQ_GIVEN_EXACT_SUMS(name, count) double *name;
#define LQ_GIVEN_MAXIMA(name, count) double *name;
/* NOLINTEND(bugprone-macro-parentheses) */

/* And how lq_kernel_run() gets it. */
#define LQ_FORM_links LQ_OF_LINKS
#define LQ_FORM_fermions LQ_OF_FERMIONS
#define LQ_FORM_int LQ_OF_INT
#define LQ_FORM_long LQ_OF_LONG
#define LQ_FORM_double LQ_OF_DOUBLE
#define LQ_PASSED(name, role, type, pointer, count) { #name, role, type, pointer, (size_t)(count) },
#define LQ_PASSED_READS(kind, name) LQ_PASSED(name, LQ_ROLE_READS, LQ_FORM_##kind, a->name, 0)
#define LQ_PASSED_WRITES(kind, name) LQ_PASSED(name, LQ_ROLE_WRITES, LQ_FORM_##kind, a->name, 0)
#define LQ_PASSED_UPDATES(kind, name) LQ_PASSED(name, LQ_ROLE_UPDATES, LQ_FORM_##kind, a->name, 0)
#define LQ_PASSED_AROUND(kind, name, reach) LQ_PASSED(name, LQ_ROLE_READS, LQ_FORM_##kind, a->name, reach)
#define LQ_PASSED_CONSTANT(name) LQ_PASSED(name, LQ_ROLE_CONSTANT, LQ_OF_INT, &a->name, 1)
#define LQ_PASSED_VALUE(type, name) LQ_PASSED(name, LQ_ROLE_VALUES, LQ_FORM_##type, &a->name, 1)
#define LQ_PASSED_VALUES(type, name, count) LQ_PASSED(name, LQ_ROLE_VALUES, LQ_FORM_##type, a->name, count)
#define LQ_PASSED_INPUT(name) LQ_PASSED(name, LQ_ROLE_INPUT, LQ_OF_DOUBLE, a->name.values, a->name.count)
#define LQ_PASSED_OUTPUT(name) LQ_PASSED(name, LQ_ROLE_OUTPUT, LQ_OF_DOUBLE, a->name.values, a->name.count)
#define LQ_PASSED_ADDRESS(name) LQ_PASSED(name, LQ_ROLE_ADDRESS, LQ_OF_DOUBLE, a->name, 0)
#define LQ_PASSED_SUMS(name, count) LQ_PASSED(name, LQ_ROLE_SUMS, LQ_OF_DOUBLE, a->name, count)
#define LQ_PASSED_EXACT_SUMS(name, count) LQ_PASSED(name, LQ_ROLE_EXACT_SUMS, LQ_OF_DOUBLE, a->name, count)
#define LQ_PASSED_MAXIMA(name, count) LQ_PASSED(name, LQ_ROLE_MAXIMA, LQ_OF_DOUBLE, a->name, count)

#define LQ_KERNEL_ARGUMENTS(name, ...)                                                                                 \
  LQ_KERNEL_SIDE(name, __VA_ARGS__)                                                                                    \
  typedef struct name##_given {                                                                                        \
    LQ_EACH(LQ_GIVEN_, __VA_ARGS__) lq_range over;                                                                     \
  } name##_given;                                                                                                      \
  static inline __attribute__((unused))                                                                                \
  lq_status name##_start(lq_kernel_runner run, const lq_kernel *kernel, name##_given *a) {                             \
    const lq_argument list[] = { LQ_EACH(LQ_PASSED_, __VA_ARGS__) };                                                   \
    a->over.struct_size = sizeof a->over;                                                                              \
    return run(kernel, list, sizeof list / sizeof *list, &a->over);                                                    \
  }

#define LQ_RUN_WITH(runner, name, ...) name##_start(runner, &lq_kernel_##name, &(name##_given){ __VA_ARGS__ })

/** Run a kernel, with its arguments by name and its lq_range as `.over`. See lq_kernel_run(). */
#define LQ_RUN(name, ...) LQ_RUN_WITH(lq_kernel_run, name, __VA_ARGS__)

/** Encloses a file's kernels and the functions that they call, whose text a backend with a compiler needs. */
#define LQ_KERNELS(...)                                                                                                \
  static const char lq_kernel_source[] = #__VA_ARGS__;                                                                 \
  __VA_ARGS__

/** Starts a kernel's body, which gets its arguments `a`, its `site` and its `index`. */
#ifndef LQ_KERNEL
#define LQ_KERNEL(name)                                                                                                \
  static LQ_HOST_LOOP(name##_loop, name) static const lq_kernel lq_kernel_##name = { sizeof(lq_kernel), #name,         \
                                                                                     lq_kernel_source, name##_loop,    \
                                                                                     NULL };                           \
  LQ_SITE_FUNCTION(name)
#endif

#endif
