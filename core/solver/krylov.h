/* A Krylov method in mixed precision, for a batch. The method iterates in the inner precision on a correction; whenever
 * the residual has fallen enough, a reliable update (Sleijpen and van der Vorst, Computing 56 (1996) 141) adds the
 * correction to the 64-bit solution and replaces the residual by the true one, keeping the search directions. */
#ifndef LQ_CORE_KRYLOV_H
#define LQ_CORE_KRYLOV_H

#include "core/operator/operator.h"

/* The matrix is the system's A, or with `squared` A^+ A + shift. */
typedef struct lq_problem {
  lq_system system; /* with `exact` false */
  bool squared;
  double shift;
  int precision;      /* of the inner loop */
  lq_field *y;        /* the 64-bit solution, zero at first */
  const lq_field *c;  /* the 64-bit right-hand side */
  const double *goal; /* each vector's |c - A y|^2 to reach */
  int *iterations;    /* each vector's count, which goes up */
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

/* The last two instructions of an iteration, after LQ_RR has been updated. */
/* clang-format off */
#define LQ_COUNT_STEP { LQ_OP_ADD, LQ_STEPS, LQ_STEPS, LQ_ACTIVE }, { LQ_OP_GREATER, LQ_ACTIVE, LQ_RR, LQ_GOAL }
/* clang-format on */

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
  int fields;
  bool finite; /* it ends within as many steps as there are unknowns, but its residual may not fall for long before */
  /* Whether the correction to y is A^+ x and not x. May be NULL for no. */
  bool (*needs_adjoint)(const lq_problem *problem);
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

/* Tell the progress callback that @p done of the problem is, and that its worst residual has fallen by @p factor. */
lq_status lq_problem_progress(const lq_problem *problem, double done, double factor);

/* out = (the problem's matrix) in, with @p between as work space if it is squared. */
lq_status lq_problem_apply(const lq_problem *problem, bool exact, lq_field *out, const lq_field *in, lq_field *between,
                           const lq_products *products);

#endif
