/* A staggered operator with an application's own fat and long links. */
#include "tests/support/problem.h"

static const int size[4] = { 4, 4, 4, 8 };

static lq_status give_links(const rig *r, const naive_gauge *fat, const naive_gauge *naik) {
  g_autoptr(lq_gauge) near = NULL;
  g_autoptr(lq_gauge) far = NULL;
  LQ_TRY(fixture_gauge_new(r->context, fat, &near));
  LQ_TRY(fixture_gauge_new(r->context, naik, &far));
  return lq_operator_set_links(r->op, near, far);
}

TEST(given_links, replace_the_operators_own_until_they_are_taken_back) {
  problem *own = problem_get(ASQTAD, size, NAIVE_SMOOTH, 1);
  g_autofree naive_gauge *fat = naive_gauge_new(size, NAIVE_RANDOM, 1);
  g_autofree naive_gauge *naik = naive_gauge_new(size, NAIVE_RANDOM, 2);
  naive_gauge_spoil(fat, 0.3);
  naive_gauge_spoil(naik, 0.1);
  naive_dirac theirs = *own->dirac;
  theirs.reach[0].links = (double complex *)fat->links;
  theirs.reach[1].links = (double complex *)naik->links;
  g_autofree naive_field *want = naive_dirac_apply(&theirs, own->in, LQ_SITES_ALL, false);
  problem given = { .name = own->name, .in = own->in, .answer[FORM_FULL][0] = want };

  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, own, (rig_options){ 0 }));
  rig_check(&r, FORM_FULL, false, 32, naive_tolerance(32));
  MUST(give_links(&r, fat, naik));
  r.problem = &given;
  rig_check(&r, FORM_FULL, false, 32, naive_tolerance(32));
  MUST(fixture_gauge_import(r.gauge, own->links));
  rig_check(&r, FORM_FULL, false, 64, naive_tolerance(64));

  REFUSED(lq_operator_set_links(r.op, r.gauge, NULL), LQ_ERR_ARGUMENT, "both or neither");
  MUST(lq_operator_set_links(r.op, NULL, NULL));
  r.problem = own;
  rig_check(&r, FORM_FULL, false, 64, naive_tolerance(64));
}

TEST(given_links, need_an_action_with_long_links) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_get(STAGGERED, size, NAIVE_SMOOTH, 1), (rig_options){ 0 }));
  REFUSED(lq_operator_set_links(r.op, r.gauge, r.gauge), LQ_ERR_ARGUMENT, "asqtad or HISQ");
}
