/* Ordering an ensemble's files, leaving out copies, and telling two ensembles from one. */
#include "tests/support/harness.h"

#include <math.h>

static lq_roster *roster_of(const lq_member *members, int count) {
  g_autofree lq_member *sized = g_new(lq_member, count);
  g_autofree const lq_member **list = g_new(const lq_member *, count);
  for (int i = 0; i < count; i++) {
    sized[i] = members[i];
    sized[i].struct_size = sizeof *sized;
    list[i] = &sized[i];
  }
  lq_roster *roster = NULL;
  CU_ASSERT_EQUAL(lq_roster_new(list, count, &roster), LQ_OK);
  return roster;
}

/* @p wanted has the members' indices in their order, with a bar between streams. */
static void check_order(const char *wanted, const lq_member *members, int count, int line) {
  g_autoptr(lq_roster) roster = roster_of(members, count);
  g_autoptr(GString) found = g_string_new(NULL);
  const int *stream = lq_roster_streams(roster);
  for (int i = 0; i < lq_roster_count(roster); i++)
    g_string_append_printf(found, "%s%d", i > 0 && stream[i] != stream[i - 1] ? "|" : "", lq_roster_order(roster)[i]);
  test_at_most(strcmp(found->str, wanted) != 0, 0, __FILE__, line, "the order is %s, and not %s", found->str, wanted);
}

#define ORDERED(wanted, ...)                                                                                           \
  check_order(wanted, (const lq_member[]){ __VA_ARGS__ }, G_N_ELEMENTS(((const lq_member[]){ __VA_ARGS__ })), __LINE__)
#define NAMED(name, links)                                                                                             \
  { .path = (name), .fingerprint = (links) }
#define STATED(name, links, number)                                                                                    \
  { .path = (name), .fingerprint = (links), .sequence = (number) }
#define SEEDED(name, links, number, seed)                                                                              \
  { .path = (name), .fingerprint = (links), .sequence = (number), .label = "quenched Wilson beta 6 seed " #seed }
#define MEASURED(name, links, p, re)                                                                                   \
  {                                                                                                                    \
    .path = (name), .fingerprint = (links), .sites = 256, .plaquette = (p), .signature = {(re), 0.001 }                \
  }

TEST(roster, names_give_the_order) {
  ORDERED("201", NAMED("config.10", 1), NAMED("config.100", 2), NAMED("config.2", 3));
  ORDERED("120", NAMED("l48b5.7_30.f32", 1), NAMED("l48b5.7_4.f32", 2), NAMED("l48b5.7_10.f32", 3));
  ORDERED("10", NAMED("c.10.milc", 1), NAMED("c.9.nersc", 2));
  ORDERED("012", NAMED("zebra", 1), NAMED("apple", 2), NAMED("mango", 3));
  ORDERED("201", NAMED("run/10/cfg", 1), NAMED("run/100/cfg", 2), NAMED("run/2/cfg", 3));
}

TEST(roster, headers_come_before_names) {
  ORDERED("120", STATED("c.1", 1, 30), STATED("c.2", 2, 10), STATED("c.3", 3, 20));
  ORDERED("201", STATED("apple", 1, 5), STATED("mango", 2, 6), STATED("zebra", 3, 4));
  ORDERED("201", STATED("c.10", 1, 1), STATED("c.11", 2, 1), STATED("c.9", 3, 1));
  ORDERED("102", STATED("c.10.lime", 1, 10), NAMED("c.9.milc", 2), STATED("c.11.lime", 3, 11));
}

TEST(roster, streams_keep_their_own_order) {
  ORDERED("31|20", NAMED("b/c.2", 1), NAMED("a/c.2", 2), NAMED("b/c.1", 3), NAMED("a/c.1", 4));
  ORDERED("20|31", NAMED("a.10", 1), NAMED("b.15", 2), NAMED("a.2", 3), NAMED("b.3", 4));
  ORDERED("02|13", SEEDED("c.1", 1, 1, 7), SEEDED("c.2", 2, 2, 8), SEEDED("c.3", 3, 3, 7), SEEDED("c.4", 4, 4, 8));
  ORDERED("024|135", NAMED("c_1_s1", 1), NAMED("c_1_s2", 2), NAMED("c_2_s1", 3), NAMED("c_2_s2", 4), NAMED("c_3_s1", 5),
          NAMED("c_3_s2", 6));
  ORDERED("01|23", NAMED("c.1", 1), NAMED("c.2", 2), NAMED("c.1", 3), NAMED("c.2", 4));
}

#define RUN(name, links, number, seed, warmup)                                                                         \
  {                                                                                                                    \
    .path = (name), .fingerprint = (links), .sequence = (number),                                                      \
    .label = "quenched Wilson beta 6 seed " #seed " warmup " #warmup                                                   \
  }

TEST(roster, one_chain_is_one_stream) {
  ORDERED("1032", RUN("b/c.10", 1, 10, 7, 21), RUN("a/c.10", 2, 10, 7, 20), RUN("b/c.20", 3, 20, 7, 21),
          RUN("a/c.20", 4, 20, 7, 20));
  ORDERED("120", RUN("a/c.1", 1, 1, 7, 50), RUN("b/c.1", 2, 1, 7, 5), RUN("b/c.2", 3, 2, 7, 5));
  ORDERED("10", RUN("a/c.0", 1, 0, 7, 50), RUN("b/c.0", 2, 0, 7, 5));
  ORDERED("01|23", RUN("a/c.1", 1, 1, 7, 5), RUN("a/c.2", 2, 2, 7, 5), RUN("b/c.1", 3, 1, 77, 5),
          RUN("b/c.2", 4, 2, 77, 5));
  /* The same update in two folders, and a file that has lost its label. */
  ORDERED("013", RUN("a/c.1", 1, 1, 7, 5), RUN("a/c.2", 2, 2, 7, 5), RUN("b/c.1", 2, 1, 7, 6),
          RUN("b/c.2", 3, 2, 7, 6));
  ORDERED("021", RUN("a/c.1.lime", 1, 1, 7, 5), NAMED("a/c.3.milc", 2), RUN("b/c.1", 3, 1, 7, 6));
  /* Labels with no warm-up: a run that was resumed, one in two folders, and equal links that are no rejection. */
  ORDERED("102", SEEDED("c.2", 1, 2, 7), SEEDED("c.1", 2, 1, 7), RUN("c.3", 3, 3, 7, 5));
  ORDERED("2301", SEEDED("a/c.3", 1, 3, 7), SEEDED("a/c.4", 2, 4, 7), SEEDED("b/c.1", 3, 1, 7),
          SEEDED("b/c.2", 4, 2, 7));
  ORDERED("01", SEEDED("a/c.1", 1, 1, 7), SEEDED("a/c.2", 2, 2, 7), SEEDED("b/c.3", 2, 3, 7));
  g_autoptr(lq_roster) parts = roster_of((const lq_member[]){ SEEDED("a/c.1", 1, 1, 7), SEEDED("b/c.2", 2, 2, 7) }, 2);
  MUST(lq_roster_check(parts));
  g_autoptr(lq_roster) runs = roster_of((const lq_member[]){ SEEDED("a/c.1", 1, 1, 7), SEEDED("b/c.1", 2, 1, 7) }, 2);
  REFUSED(lq_roster_check(runs), LQ_ERR_INPUT, "one seed");
  ORDERED("02|13", RUN("a/c.1", 1, 1, 7, 5), RUN("b/c.1", 2, 1, 7, 6), RUN("a/c.2", 3, 2, 7, 5),
          RUN("b/c.2", 4, 2, 7, 6));
}

TEST(roster, copies_count_once) {
  ORDERED("01", NAMED("c.1", 1), NAMED("c.2", 2), NAMED("c.1", 1), NAMED("c.1", 1));
  ORDERED("12", NAMED("backup/c.2", 2), NAMED("run/c.1", 1), NAMED("run/c.2", 2));
  ORDERED("12", NAMED("copy7.milc", 2), STATED("c.1", 1, 1), STATED("c.2", 2, 2));
  ORDERED("01", STATED("c.1", 1, 1), STATED("c.2", 2, 2), STATED("c.3", 2, 2));
  ORDERED("0", NAMED("copy1.lime", 1), NAMED("copy2.nersc", 1));
  ORDERED("0", MEASURED("a32.lime", 1, 0.6, 0.01), MEASURED("a64.lime", 2, 0.6 + 2e-9, 0.01 - 1e-9));
  ORDERED("01", MEASURED("c.1", 1, 0.6, 0.01), MEASURED("c.2", 2, 0.6, 0.0101));
  g_autoptr(lq_roster) roster = roster_of((const lq_member[]){ NAMED("a", 1), NAMED("b", 2), NAMED("c", 1) }, 3);
  CU_ASSERT(lq_roster_original(roster, 2) == 0 && lq_roster_original(roster, 1) == 1);
  CU_ASSERT_EQUAL(lq_roster_original(roster, 3), -1);
}

TEST(roster, a_rejected_trajectory_counts_twice) {
  ORDERED("102", NAMED("c.2", 1), NAMED("c.1", 1), NAMED("c.3", 2));
  ORDERED("01", STATED("apple", 1, 1), STATED("mango", 1, 2));
  ORDERED("012", STATED("c.1", 1, 1), STATED("c.2", 1, 1), STATED("c.3", 2, 1));
  ORDERED("12", NAMED("a/c.1", 1), NAMED("b/c.1", 1), NAMED("b/c.2", 1), NAMED("b/c.2", 1));
}

/* Plaquettes as the heat bath gives them, with each a part `memory` of the last. */
typedef struct chain {
  const char *name;
  int count;
  double plaquette, slope, memory, beta;
} chain;

static lq_status check_chains(GRand *random, double sites, const chain chains[2]) {
  const int count = chains[0].count + chains[1].count;
  g_autofree lq_member *members = g_new(lq_member, count);
  g_auto(GStrv) paths = g_new0(char *, count + 1);
  double x = 0;
  for (int i = 0; i < count; i++) {
    const chain *c = &chains[i >= chains[0].count];
    const double memory = i == 0 ? 0 : c->memory;
    const double normal = sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
    x = memory * x + sqrt(1 - memory * memory) * normal;
    paths[i] = g_strdup_printf("%s.%d", c->name, i);
    members[i] = (lq_member){ .path = paths[i],
                              .fingerprint = i,
                              .beta = c->beta,
                              .sites = sites,
                              .plaquette = c->plaquette + x * sqrt(c->slope / (6 * sites)),
                              .signature = { i, 0 } };
  }
  g_autoptr(lq_roster) roster = roster_of(members, count);
  return lq_roster_check(roster);
}

TEST(roster, one_ensemble_passes) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  const int counts[] = { 1, 2, 3, 5, 25, 400, 1000 };
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
    for (int draw = 0; draw < (counts[i] > 100 ? 4 : 100); draw++) {
      MUST(check_chains(random, 2048, (const chain[2]){ { "c", counts[i], 0.498, 0.3, draw % 2 * 0.95, 0 } }));
    }
}

TEST(roster, two_ensembles_are_refused_in_any_proportion) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  const int counts[][2] = { { 1, 1 }, { 1, 2 }, { 2, 1 }, { 5, 5 }, { 1, 300 }, { 300, 1 }, { 150, 150 } };
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
    const chain chains[2] = { { "c", counts[i][0], 0.56, 0.15, 0, 0 }, { "c", counts[i][1], 0.64, 0.075, 0, 0 } };
    REFUSED(check_chains(random, 1024, chains), LQ_ERR_INPUT, "plaquette");
  }
  const chain near[2] = { { "a", 2, 0.5937, 0.11, 0, 6 }, { "b", 2, 0.5938, 0.11, 0, 6.001 } };
  REFUSED(check_chains(random, 1024, near), LQ_ERR_INPUT, "beta 6.001");
}

TEST(roster, a_warm_up_is_refused) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  const chain chains[2] = { { "c", 2, 0.68, 0.06, 0, 6 }, { "c", 20, 0.594, 0.11, 0, 6 } };
  REFUSED(check_chains(random, 1024, chains), LQ_ERR_INPUT, "warm-up");
}

TEST(roster, bad_arguments_are_refused) {
  lq_roster *roster = NULL;
  const lq_member nameless = LQ_INIT(lq_member);
  REFUSED(lq_roster_new((const lq_member *[]){ &nameless }, 1, &roster), LQ_ERR_ARGUMENT, "path");
  REFUSED(lq_roster_new((const lq_member *[]){ NULL }, 1, &roster), LQ_ERR_ARGUMENT, "NULL");
  REFUSED(lq_roster_new((const lq_member *[]){ &nameless }, 0, &roster), LQ_ERR_ARGUMENT, "at least one");
  REFUSED(lq_roster_check(NULL), LQ_ERR_ARGUMENT, "NULL");
  CU_ASSERT(!roster && lq_roster_count(NULL) == 0 && !lq_roster_order(NULL) && !lq_roster_streams(NULL));
}
