/* The kernel's side of LQ_KERNEL_ARGUMENTS: a struct with a member for each argument, which is filled from the lists of
 * lattiq/plugin/call.h in the order of the declaration. Where a backend compiles for the case, none of this is left. */
#ifndef LQ_SITE_ARGUMENTS_H
#define LQ_SITE_ARGUMENTS_H

#include "range.h"
#include "sums.h"

/* LQ_EACH(P, A, B) is PA PB, for up to 16 entries. */
#ifndef LQ_NO_VARIADIC_MACROS
/* clang-format off */
#define LQ_EACH(p, ...) LQ_17TH(__VA_ARGS__, LQ_16, LQ_15, LQ_14, LQ_13, LQ_12, LQ_11, LQ_10, LQ_9, LQ_8, LQ_7, LQ_6, \
                                LQ_5, LQ_4, LQ_3, LQ_2, LQ_1, none)(p, __VA_ARGS__)
#define LQ_17TH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, ...) q
#define LQ_1(p, a) p##a
#define LQ_2(p, a, ...) p##a LQ_1(p, __VA_ARGS__)
#define LQ_3(p, a, ...) p##a LQ_2(p, __VA_ARGS__)
#define LQ_4(p, a, ...) p##a LQ_3(p, __VA_ARGS__)
#define LQ_5(p, a, ...) p##a LQ_4(p, __VA_ARGS__)
#define LQ_6(p, a, ...) p##a LQ_5(p, __VA_ARGS__)
#define LQ_7(p, a, ...) p##a LQ_6(p, __VA_ARGS__)
#define LQ_8(p, a, ...) p##a LQ_7(p, __VA_ARGS__)
#define LQ_9(p, a, ...) p##a LQ_8(p, __VA_ARGS__)
#define LQ_10(p, a, ...) p##a LQ_9(p, __VA_ARGS__)
#define LQ_11(p, a, ...) p##a LQ_10(p, __VA_ARGS__)
#define LQ_12(p, a, ...) p##a LQ_11(p, __VA_ARGS__)
#define LQ_13(p, a, ...) p##a LQ_12(p, __VA_ARGS__)
#define LQ_14(p, a, ...) p##a LQ_13(p, __VA_ARGS__)
#define LQ_15(p, a, ...) p##a LQ_14(p, __VA_ARGS__)
#define LQ_16(p, a, ...) p##a LQ_15(p, __VA_ARGS__)
/* clang-format on */

#define LQ_KERNEL_SIDE(name, ...)                                                                                      \
  LQ_KERNEL_STRUCT(name, LQ_EACH(LQ_MEMBER_, __VA_ARGS__), LQ_EACH(LQ_BIND_, __VA_ARGS__))
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are names and types */
#define LQ_MEMBER_READS(kind, name) lq_view name;
#define LQ_MEMBER_WRITES(kind, name) lq_view name;
#define LQ_MEMBER_UPDATES(kind, name) lq_view name;
#define LQ_MEMBER_AROUND(kind, name, reach) lq_view name;
#define LQ_MEMBER_CONSTANT(name) int name;
#define LQ_MEMBER_VALUE(type, name) type name;
#define LQ_MEMBER_VALUES(type, name, count) const type *name;
#define LQ_MEMBER_INPUT(name) LQ_GLOBAL const double *name;
#define LQ_MEMBER_OUTPUT(name) LQ_GLOBAL double *name;
#define LQ_MEMBER_ADDRESS(name) LQ_GLOBAL char *name;
#define LQ_MEMBER_SUMS(name, count) lq_sums name;
#define LQ_MEMBER_EXACT_SUMS(name, count) lq_exact_sums name;
#define LQ_MEMBER_MAXIMA(name, count) lq_maxima name;
/* NOLINTEND(bugprone-macro-parentheses) */

/* The next entry of each list. */
typedef struct lq_cursor {
  LQ_CONSTANT lq_format *format;
  LQ_CONSTANT int *given;
  LQ_GLOBAL char *const *address;
  const int *of_int;
  const long *of_long;
  const double *of_double;
  lq_sum *maxima, *sums;
} lq_cursor;

LQ_SITE lq_cursor lq_cursor_start(LQ_CONSTANT lq_call_constants *fixed, const lq_call_values *values,
                                  LQ_GLOBAL char *const *address, lq_sum *sums) {
  const lq_cursor next = { fixed->format,   fixed->given,      address + 1, values->of_int,
                           values->of_long, values->of_double, sums,        sums + fixed->maxima };
  return next;
}

LQ_SITE lq_view lq_next_view(lq_cursor *next) {
  const lq_view field = { next->format++, next->address[0], next->address[1] };
  next->address += 2;
  return field;
}

#define LQ_NEXT(list, count) ((next.list += (count)) - (count))
#define LQ_BIND_READS(kind, name) a->name = lq_next_view(&next);
#define LQ_BIND_WRITES(kind, name) a->name = lq_next_view(&next);
#define LQ_BIND_UPDATES(kind, name) a->name = lq_next_view(&next);
#define LQ_BIND_AROUND(kind, name, reach) a->name = lq_next_view(&next);
#define LQ_BIND_CONSTANT(name) a->name = *next.given++;
#define LQ_BIND_VALUE(type, name) a->name = *next.of_##type++;
#define LQ_BIND_VALUES(type, name, count) a->name = LQ_NEXT(of_##type, count);
#define LQ_BIND_INPUT(name) a->name = (LQ_GLOBAL const double *)*next.address++;
#define LQ_BIND_OUTPUT(name) a->name = (LQ_GLOBAL double *)*next.address++;
#define LQ_BIND_ADDRESS(name) a->name = *next.address++;
#define LQ_BIND_SUMS(name, count) a->name.at = LQ_NEXT(sums, count);
#define LQ_BIND_EXACT_SUMS(name, count) a->name.at = LQ_NEXT(sums, (long)LQ_LIMBS * (count));
#define LQ_BIND_MAXIMA(name, count) a->name.at = LQ_NEXT(maxima, count);

#define LQ_KERNEL_STRUCT(name, members, binding)                                                                       \
  typedef struct name##_arguments {                                                                                    \
    members                                                                                                            \
  } name##_arguments;                                                                                                  \
  LQ_SITE void name##_bind(name##_arguments *a, lq_cursor next) { binding }

#define LQ_SITE_FUNCTION(name)                                                                                         \
  LQ_SITE void name##_site(const name##_arguments *a, lq_site site, int index __attribute__((unused)))

#ifndef LQ_LANES
#define LQ_KERNEL_ARGUMENTS LQ_KERNEL_SIDE

/* A backend calls NAME_item for each item of each bin. `sums` has room for fixed->sums, and starts as zeros. */
#define LQ_KERNEL(name)                                                                                                \
  LQ_SITE_FUNCTION(name);                                                                                              \
  LQ_SITE void name##_item(LQ_CONSTANT lq_call_constants *fixed, const lq_call_values *values,                         \
                           LQ_GLOBAL char *const *address, int bin, int item, lq_sum *sums) {                          \
    const lq_block block = { fixed, values, (LQ_GLOBAL const int *)address[0] };                                       \
    name##_arguments a;                                                                                                \
    lq_site site;                                                                                                      \
    int index = 0;                                                                                                     \
    name##_bind(&a, lq_cursor_start(fixed, values, address, sums));                                                    \
    if (lq_site_of_item(&block, bin, item, &site, &index)) name##_site(&a, site, index);                               \
  }                                                                                                                    \
  LQ_SITE_FUNCTION(name)
#endif

#endif
