/* Every action against the oracle for each of the 16 choices of split directions, and with narrow halos. */
#include "tests/support/problem.h"

static void check_split(unsigned self_halo) {
  for (problem_action action = 0; action < PROBLEM_ACTIONS; action++) {
    g_auto(rig) r = { 0 };
    MUST(rig_init(&r, problem_get(action, problem_size, NAIVE_RANDOM, 1), (rig_options){ .self_halo = self_halo }));
    for (int mu = 0; mu < 4; mu++) CU_ASSERT(lq_gauge_geometry(r.gauge)->split[mu] >= (int)(self_halo >> mu & 1));
    rig_check(&r, FORM_FULL, __builtin_parity(self_halo), 64, naive_tolerance(64));
  }
}

TEST(split_none, all_actions) { check_split(0); }
TEST(split_x, all_actions) { check_split(1); }
TEST(split_y, all_actions) { check_split(2); }
TEST(split_xy, all_actions) { check_split(3); }
TEST(split_z, all_actions) { check_split(4); }
TEST(split_xz, all_actions) { check_split(5); }
TEST(split_yz, all_actions) { check_split(6); }
TEST(split_xyz, all_actions) { check_split(7); }
TEST(split_t, all_actions) { check_split(8); }
TEST(split_xt, all_actions) { check_split(9); }
TEST(split_yt, all_actions) { check_split(10); }
TEST(split_xyt, all_actions) { check_split(11); }
TEST(split_zt, all_actions) { check_split(12); }
TEST(split_xzt, all_actions) { check_split(13); }
TEST(split_yzt, all_actions) { check_split(14); }
TEST(split_xyzt, all_actions) { check_split(15); }

/* A halo has at least half the bits of its field, so 16 here means 32 for a field of 64. */
static void check_narrow_halos(problem_action action, const int size[4], int batch) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_get(action, size, NAIVE_RANDOM, batch),
                (rig_options){ .self_halo = 15, .halo_precision = 16 }));
  rig_check(&r, FORM_ODD, false, 64, naive_tolerance(32));
  rig_check(&r, FORM_ODD, true, 32, naive_tolerance(16));
  rig_check(&r, FORM_HOP, false, 16, naive_tolerance(16));
}

TEST(narrow_halos, gparity) { check_narrow_halos(GPARITY_XYZ, problem_size, 1); }
TEST(narrow_halos, mobius_gparity) { check_narrow_halos(MOBIUS_GPARITY, problem_solver_size, 3); }
TEST(narrow_halos_other, adjoint) { check_narrow_halos(ADJOINT, problem_solver_size, 2); }
TEST(narrow_halos_other, asqtad) { check_narrow_halos(ASQTAD, problem_solver_size, 3); }

/* Each site belongs to one region, and a hop on the other region leaves it alone. */
TEST(split_zt, regions_share_out_the_sites) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_get(WILSON, problem_size, NAIVE_RANDOM, 1), (rig_options){ .self_halo = 12 }));
  const naive_field *want = problem_answer(r.problem, FORM_HOP, false);
  g_autoptr(lq_field) in = NULL;
  g_autoptr(lq_field) interior = NULL;
  g_autoptr(lq_field) boundary = NULL;
  MUST(fixture_field_new(r.context, r.problem->in, LQ_SITES_EVEN, 64, &in));
  MUST(lq_operator_new_field(r.op, LQ_SITES_ODD, 64, 1, &interior));
  MUST(lq_field_new_like(interior, &boundary));
  MUST(lq_operator_hop(r.op, interior, in, false, LQ_REGION_INTERIOR));
  MUST(lq_operator_hop(r.op, boundary, in, false, LQ_REGION_BOUNDARY));
  MUST(lq_field_axpby(boundary, (double[]){ 1, 0 }, interior, (double[]){ 1, 0 }));
  AT_MOST(fixture_field_error(boundary, want), naive_tolerance(64), "the sum of the two regions");
  MUST(lq_operator_hop(r.op, interior, in, false, LQ_REGION_BOUNDARY));
  AT_MOST(fixture_field_error(interior, want), naive_tolerance(64), "one region after the other");
}
