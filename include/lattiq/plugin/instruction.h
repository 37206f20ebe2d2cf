/* Arithmetic on the scalars that stay on a backend. This header includes nothing, so that device code can use it. */
#ifndef LATTIQ_PLUGIN_INSTRUCTION_H
#define LATTIQ_PLUGIN_INSTRUCTION_H

#ifndef LQ_INSTRUCTION_FUNCTION
#define LQ_INSTRUCTION_FUNCTION static inline
#endif
#ifndef LQ_INSTRUCTION_SPACE
#define LQ_INSTRUCTION_SPACE /* the address space of the scalars */
#endif

typedef enum lq_opcode {
  LQ_OP_COPY = 0, /**< a */
  LQ_OP_ADD = 1,
  LQ_OP_SUBTRACT = 2,
  LQ_OP_MULTIPLY = 3,
  LQ_OP_DIVIDE = 4,    /**< a / b, and 0 where b is 0 */
  LQ_OP_CONJUGATE = 5, /**< conj(a) */
  LQ_OP_GREATER = 6,   /**< 1 where Re a > Re b, else 0, also for NaN */
  LQ_OP_IF = 7         /**< a where Re b is not 0, else 0, even if a is NaN */
} lq_opcode;

/** Register `out` = `a` op `b`. */
typedef struct lq_instruction {
  int op, out, a, b;
} lq_instruction;

/** Run one instruction for one vector of a batch, on the scalars as pairs of re, im. */
LQ_INSTRUCTION_FUNCTION void lq_instruction_run(lq_instruction step, LQ_INSTRUCTION_SPACE double *scalars, long batch,
                                                long vector) {
  LQ_INSTRUCTION_SPACE const double *a = scalars + 2 * (step.a * batch + vector);
  LQ_INSTRUCTION_SPACE const double *b = scalars + 2 * (step.b * batch + vector);
  double re = a[0];
  double im = a[1];
  switch (step.op) {
  case LQ_OP_ADD:
    re += b[0];
    im += b[1];
    break;
  case LQ_OP_SUBTRACT:
    re -= b[0];
    im -= b[1];
    break;
  case LQ_OP_MULTIPLY:
    re = a[0] * b[0] - a[1] * b[1];
    im = a[0] * b[1] + a[1] * b[0];
    break;
  case LQ_OP_DIVIDE: {
    const double norm = b[0] * b[0] + b[1] * b[1];
    re = norm == 0 ? 0 : (a[0] * b[0] + a[1] * b[1]) / norm;
    im = norm == 0 ? 0 : (a[1] * b[0] - a[0] * b[1]) / norm;
    break;
  }
  case LQ_OP_CONJUGATE:
    im = -im;
    break;
  case LQ_OP_GREATER:
    re = a[0] > b[0] ? 1 : 0;
    im = 0;
    break;
  case LQ_OP_IF:
    re = b[0] != 0 ? re : 0;
    im = b[0] != 0 ? im : 0;
    break;
  default:
    break;
  }
  scalars[2 * (step.out * batch + vector)] = re;
  scalars[2 * (step.out * batch + vector) + 1] = im;
}

#endif
