/* HMC chains under test. */
#ifndef LQ_TESTS_SEAS_H
#define LQ_TESTS_SEAS_H

#include "core/hmc/hmc.h"
#include "tests/support/naive_gauge.h"
#include "tests/support/problem.h"

/* Two more actions, whose fifth dimension is as short as can be. */
enum { THIN_SHAMIR = PROBLEM_ACTIONS, THIN_MOBIUS };
lq_operator_options test_sea_action(int action);

typedef struct test_sea {
  int action; /* those, or a problem_action */
  int flavours;
  int stout_steps;     /* with a rho of TEST_RHO */
  double splitting[2]; /* up to the first 0 */
} test_sea;

#define TEST_RHO 0.11

/* A chain with these options and seas, on a new field of these links. A sea with no flavours ends the list. */
lq_status test_chain_new(lq_context *context, const naive_gauge *links, lq_hmc_options options, const test_sea *seas,
                         lq_gauge **gauge, lq_chain **chain);

#define SEAS(...) ((const test_sea[]){ __VA_ARGS__, { .flavours = 0 } })
#define PLAN(...) (&(const lq_hmc_plan){ sizeof(lq_hmc_plan), __VA_ARGS__ })

/* The error of a force, as a share of its size: by the central difference of @p value along a random direction. */
lq_status test_force_error(lq_gauge *gauge, const lq_gauge *force, lq_status (*value)(void *user, double *action),
                           void *user, double *error);

#endif
