/* Complex numbers that stay on the backend, one for each vector of a batch in each register. Registers count from 1. */
#ifndef LQ_CORE_REGISTERS_H
#define LQ_CORE_REGISTERS_H

#include "core/context/context.h"

#include <complex.h>

typedef struct lq_registers {
  lq_backend *backend;
  lq_scalars *scalars;
  int count, batch;
  double complex *host; /* [register][vector], as of the last fetch or set; then room for lq_registers_reduce() */
  /* On several ranks, what the backend should hold: the host does the same arithmetic on the same sums. No failure of a
   * backend can spoil it, so all ranks decide alike from it without meeting. */
  double complex *mirror;
} lq_registers;

/* Collective. Registers 1 to @p count - 1, all zero. */
lq_status lq_registers_new(lq_backend *backend, int count, int batch, lq_registers **out);
void lq_registers_free(lq_registers *registers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_registers, lq_registers_free)

/* The host's copy of one register. */
static inline double complex *lq_register(const lq_registers *registers, int reg) {
  return registers->host + (size_t)reg * (size_t)registers->batch;
}

/* Bring the registers @p first to @p last to the host, which waits for them, or send the host's copy to the backend.
 * Neither is a collective call, and every rank must send the same numbers. */
lq_status lq_registers_fetch(lq_registers *registers, int first, int last);
lq_status lq_registers_send(lq_registers *registers, int first, int last);

/* Give one register the same value for every vector. */
lq_status lq_registers_set(lq_registers *registers, int reg, double complex value);

/* Add up, over the ranks, the @p count registers that @p list names, at most LQ_MAX_DOTS. Whatever a backend has summed
 * into a register must pass through here. With one rank nothing waits. */
lq_status lq_registers_reduce(lq_registers *registers, const int *list, int count);

lq_status lq_registers_run(lq_registers *registers, const lq_instruction *program, int count);

/* Formulas for each vector's numbers, in order: LQ_COMPUTE(registers, LQ_LET(ALPHA, RR, /, PQ), ...) is alpha = rr /
 * pq. The operator is +, -, *, / or >. A quotient by 0 is 0, and a comparison is of the real parts, and gives 1 or 0.
 */
/* clang-format off */
#define LQ_LET(out, a, op, b) { LQ_OPCODE_OF(6 op 3), out, a, b } /* NOLINT(bugprone-macro-parentheses) */
#define LQ_LET_COPY(out, a) { LQ_OP_COPY, out, a, a }
#define LQ_LET_CONJUGATE(out, a) { LQ_OP_CONJUGATE, out, a, a }
#define LQ_ZERO_UNLESS(out, condition) { LQ_OP_IF, out, out, condition }
#define LQ_OPCODE_OF(six_op_three) \
  ((six_op_three) == 9 ? LQ_OP_ADD : (six_op_three) == 3 ? LQ_OP_SUBTRACT : (six_op_three) == 18 ? LQ_OP_MULTIPLY \
   : (six_op_three) == 2 ? LQ_OP_DIVIDE : LQ_OP_GREATER)
/* clang-format on */
#define LQ_COMPUTE(registers, ...)                                                                                     \
  lq_registers_run(registers, (const lq_instruction[]){ __VA_ARGS__ },                                                 \
                   (int)(sizeof((const lq_instruction[]){ __VA_ARGS__ }) / sizeof(lq_instruction)))

#endif
