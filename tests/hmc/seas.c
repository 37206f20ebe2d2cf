#include "tests/hmc/seas.h"

#include <math.h>

lq_operator_options test_sea_action(int action) {
  if (action < THIN_SHAMIR) return problem_options((problem_action)action);
  lq_operator_options options = problem_options(action == THIN_SHAMIR ? SHAMIR : MOBIUS);
  options.ls = 2;
  return options;
}

lq_status test_chain_new(lq_context *context, const naive_gauge *links, lq_hmc_options options, const test_sea *seas,
                         lq_gauge **gauge, lq_chain **chain) {
  lq_operator_options actions[LQ_MAX_SEAS];
  lq_sea given[LQ_MAX_SEAS];
  const lq_sea *list[LQ_MAX_SEAS];
  lq_hmc_plan plan = options.plan ? *options.plan : LQ_INIT(lq_hmc_plan);
  for (int i = 0; seas && seas[i].flavours; i++) {
    actions[i] = test_sea_action(seas[i].action);
    given[i] = (lq_sea){ sizeof(lq_sea), &actions[i], seas[i].flavours, seas[i].stout_steps,
                         seas[i].stout_steps ? TEST_RHO : 0 };
    list[options.sea_count++] = &given[i];
    for (int k = 0; k < 2 && seas[i].splitting[k] != 0; k++) plan.splitting[i][plan.splits[i]++] = seas[i].splitting[k];
  }
  options.struct_size = sizeof options;
  options.seas = list;
  options.plan = &plan;
  LQ_TRY(fixture_gauge_new(context, links, gauge));
  return lq_hmc_new(*gauge, &options, chain);
}

lq_status test_force_error(lq_gauge *gauge, const lq_gauge *force, lq_status (*value)(void *user, double *action),
                           void *user, double *error) {
  const double step = 1e-4;
  g_autoptr(lq_gauge) direction = NULL;
  LQ_TRY(lq_matrices_need(gauge->lattice, &direction));
  LQ_TRY(lq_momenta_draw(direction, 5, 0));
  g_autofree naive_gauge *start = fixture_gauge_gather(gauge);
  g_autofree naive_gauge *moved = naive_gauge_copy(start);
  g_autofree naive_gauge *x = fixture_gauge_gather(direction);
  g_autofree naive_gauge *f = fixture_gauge_gather(force);
  const size_t links = 4 * naive_volume(start->size);
  double slope = 0;
  double size = 0;
  for (size_t i = 0; i < links; i++) {
    slope += 2 * creal(naive_trace(naive_product(x->links[i], f->links[i])));
    size -= creal(naive_trace(naive_product(f->links[i], f->links[i])));
  }
  for (int sign = -1; sign <= 1; sign += 2) {
    double action = 0;
    for (size_t i = 0; i < links; i++)
      moved->links[i] =
        naive_product(naive_exponential(naive_sum(sign * step, x->links[i], 0, x->links[i])), start->links[i]);
    LQ_TRY(fixture_gauge_import(gauge, moved));
    LQ_TRY(value(user, &action));
    slope -= sign * action / (2 * step);
  }
  *error = fabs(slope) / sqrt(size);
  return fixture_gauge_import(gauge, start);
}
