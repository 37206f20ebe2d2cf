/* Linear algebra on fields, several updates and inner products to a pass:
 *
 *   LQ_PASS(registers, .update = { LQ_SET(r, LQ_PLUS(r), LQ_MINUS_TIMES(ALPHA, q)) }, .dot = { LQ_DOT(RR, r, r) })
 *
 * The fields cover the same sites, and may differ in precision. lq_algebra in the plugin interface has the limits. */
#ifndef LQ_CORE_ALGEBRA_H
#define LQ_CORE_ALGEBRA_H

#include "core/field/field.h"
#include "core/field/registers.h"

typedef struct lq_addend {
  const lq_field *x;
  double complex factor;
  int reg;
} lq_addend;

/* Each list ends at its first NULL field. */
typedef struct lq_pass {
  struct {
    lq_field *out;
    lq_addend term[LQ_MAX_TERMS];
  } update[LQ_MAX_UPDATES];
  struct {
    int reg;
    const lq_field *left, *right;
  } dot[LQ_MAX_DOTS];
} lq_pass;

/* clang-format off */
#define LQ_SET(field, ...) { .out = (field), .term = { __VA_ARGS__ } }
#define LQ_DOT(reg, left, right) { reg, left, right }
#define LQ_PLUS(x) { x, 1, 0 }
#define LQ_MINUS(x) { x, -1, 0 }
#define LQ_SCALED(factor, x) { x, factor, 0 }
#define LQ_TIMES(reg, x) { x, 1, reg }
#define LQ_MINUS_TIMES(reg, x) { x, -1, reg }
/* clang-format on */
#define LQ_PASS(registers, ...) lq_pass_run(registers, &(const lq_pass){ __VA_ARGS__ })

/* Inner products are summed over the ranks. @p registers may be NULL if none is named. */
lq_status lq_pass_run(lq_registers *registers, const lq_pass *pass);

#endif
