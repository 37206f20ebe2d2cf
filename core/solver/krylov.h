/* A Krylov method in mixed precision, for a batch. The method iterates in the inner precision on a correction; whenever
 * the residual has fallen enough, a reliable update (Sleijpen and van der Vorst, Computing 56 (1996) 141) adds the
 * correction to the 64-bit solution and replaces the residual by the true one, keeping the search directions. */
#ifndef LQ_CORE_KRYLOV_H
#define LQ_CORE_KRYLOV_H

#include "core/solver/map.h"

/* x += the part of N^-1 r that lies in the lowest modes of N, the positive matrix that CG works on. */
typedef struct lq_deflator {
  lq_status (*add)(void *self, lq_field *x, const lq_field *r);
  void *self;
} lq_deflator;

/* A y = c */
typedef struct lq_problem {
  lq_map matrix;
  lq_deflator deflator; /* for CG; `add` is NULL for none */
  int precision;        /* of the inner loop */
  lq_field *y;          /* the 64-bit solution, zero at first */
  const lq_field *c;    /* the 64-bit right-hand side */
  const double *goal;   /* each vector's |c - A y|^2 to reach */
  int *iterations;      /* each vector's count, which goes up */
  int max_iterations;
  int patience; /* unless 0, give up with lq_too_slow once more iterations than this seem to be left */
  double done_before, residual_before; /* for the progress callback: the share of the work, and the worst residual */
} lq_problem;

/* Registers. A vector whose LQ_ACTIVE is 0 must stay put. */
enum {
  LQ_RR = 1,
  LQ_STEPS,
  LQ_GOAL,
  LQ_ACTIVE,
  LQ_ONE,
  LQ_ZERO,
  LQ_METHOD_REGISTER,
  LQ_KRYLOV_REGISTERS = LQ_METHOD_REGISTER + 12
};

/* A formula that gives 0 for the vectors that have finished. */
#define LQ_WHILE_ACTIVE(out, a, op, b) LQ_LET(out, a, op, b), LQ_ZERO_UNLESS(out, LQ_ACTIVE)

/* The end of an iteration, after LQ_RR has been updated. */
#define LQ_COUNT_STEP LQ_LET(LQ_STEPS, LQ_STEPS, +, LQ_ACTIVE), LQ_LET(LQ_ACTIVE, LQ_RR, >, LQ_GOAL)

enum { LQ_KRYLOV_FIELDS = 4 };

typedef struct lq_krylov {
  const lq_problem *problem;
  lq_registers *registers;
  lq_field *x;                      /* the correction since the last update, in at least 32 bits */
  lq_field *r;                      /* the iterated residual, whose norm is LQ_RR */
  lq_field *work[LQ_KRYLOV_FIELDS]; /* the method's, like r */
  lq_field *true_r;                 /* 64 bits */
} lq_krylov;

typedef struct lq_krylov_method {
  int fields;          /* of work space, the last of which keeps nothing between steps; one more with the adjoint */
  bool needs_positive; /* any other matrix gets A A^+ x = c, and the correction to y is A^+ x */
  bool finite; /* it ends within as many steps as there are unknowns, but its residual may not fall for long before */
  /* Set r from true_r, and start the recurrences. */
  lq_status (*start)(lq_krylov *k);
  /* Set r from true_r, and go on with them. */
  lq_status (*resume)(lq_krylov *k);
  /* One iteration. Nothing in it waits for the host on one rank, so it can be recorded and replayed. */
  lq_status (*step)(lq_krylov *k);
} lq_krylov_method;

extern const char lq_too_slow[]; /* a `trouble` */

extern const lq_krylov_method lq_cg, lq_bicgstab;

/* @p trouble gets NULL if each vector reached its goal or its iterations ran out, and else what went wrong. Either way
 * y is then finite and, as far as is known, no worse than zero. */
lq_status lq_krylov_run(const lq_krylov_method *method, const lq_problem *problem, const char **trouble);

/* Tell the progress callback that @p done of the problem is, and that its worst residual has fallen by @p factor. A sum
 * must follow, as for lq_progress_before_sum(). */
lq_status lq_problem_progress(const lq_problem *problem, double done, double factor);

#endif
