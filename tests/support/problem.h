/* Operators under test. A problem is an action on some links with the oracle's answers, and a rig is the library's
 * side of one. */
#ifndef LQ_TESTS_PROBLEM_H
#define LQ_TESTS_PROBLEM_H

#include "tests/support/fixture.h"

typedef enum problem_action {
  WILSON,
  CLOVER,
  TWISTED_MASS,
  TWISTED_CLOVER,
  ANGLES, /* Wilson with four boundary angles */
  ADJOINT,
  SYMMETRIC,
  ANTISYMMETRIC,
  GPARITY_X,
  GPARITY_XYZ, /* with boundary angles */
  SHAMIR,
  MOBIUS,
  ZMOBIUS,
  MOBIUS_GPARITY,
  STAGGERED,
  ASQTAD,
  HISQ,
  PROBLEM_ACTIONS
} problem_action;

/* Unequal extents expose swapped directions. Each further size costs the cuda backend a compile of every kernel. */
extern const int problem_size[4];
extern const int problem_solver_size[4];

lq_operator_options problem_options(problem_action action);

/* The even-odd operator on either parity, M, and the bare hop. The first three are the values of lq_sites. */
enum { FORM_EVEN, FORM_ODD, FORM_FULL, FORM_HOP, FORMS };

typedef struct problem {
  char *name;
  lq_operator_options options;
  naive_gauge *links;
  naive_dirac *dirac;
  naive_field *in; /* random */
  naive_field *answer[FORMS][2];
} problem;

/* The oracle is slow, so problems last for the whole program. */
problem *problem_get(problem_action action, const int size[4], naive_links kind, int batch);
problem *problem_with(const char *name, lq_operator_options options, const int size[4], naive_links kind, int batch);
const naive_field *problem_answer(problem *self, int form, bool dagger);

/* How the library is to run a problem. Zero is each member's default. */
typedef struct rig_options {
  int link_reals, halo_precision;
  unsigned self_halo;
  lq_progress_fn progress; /* its `user` is the rig's log */
} rig_options;

typedef struct rig {
  problem *problem;
  char *name;
  GString *log;
  lq_context *context;
  lq_gauge *gauge;
  lq_operator *op;
} rig;

/* Fills a zeroed rig, which must be cleared even after a failure. */
lq_status rig_init(rig *self, problem *task, rig_options options);
void rig_clear(rig *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rig, rig_clear)

/* Apply one form to the problem's input in this precision, and expect the oracle's answer within @p tolerance. */
void rig_check(rig *self, int form, bool dagger, int precision, double tolerance);

/* Solve for @p source, and give the solution as the oracle sees it, even after LQ_ERR_CONVERGENCE. */
lq_status rig_solve(rig *self, const naive_field *source, lq_solve_options options, lq_solve_result *result,
                    naive_field **solution);

/* The worst vector's |source - M solution| / |source|, by the oracle. */
double rig_residual(const rig *self, const naive_field *source, const naive_field *solution);

#endif
