/* What a release wrote opens in every later one. tests/stored/ has tiny files of each version of our formats, written
 * by lattiq from the fields below. They are never rewritten: a new version adds its own. */
#include "core/gauge/chain.h"
#include "core/multigrid/multigrid.h"
#include "tests/support/naive_files.h"
#include "tests/support/naive_gauge.h"

#include <math.h>

static const int size[4] = { 2, 2, 2, 4 };

static char *stored(const char *name) {
  /* make names the top of the tree. By hand, tests run there or in a build folder there. */
  const char *top = g_getenv("srcdir")                                ? g_getenv("srcdir")
                    : g_file_test("tests/stored", G_FILE_TEST_IS_DIR) ? "."
                                                                      : "..";
  return g_build_filename(top, "tests", "stored", name, NULL);
}

/* Products of rotations in the three SU(2) subgroups, by a formula, so that no generator of random numbers is pinned.
 */
static naive_gauge *known_links(void) {
  naive_gauge *gauge = naive_gauge_new(size, NAIVE_UNIT, 0);
  for (size_t link = 0; link < 4 * naive_volume(size); link++)
    for (int i = 0; i < 3; i++) {
      const double angle = 3.0 * (double)link + i;
      const double complex a = cos(sin(angle)) * cexp(I * sin(2 * angle));
      const double complex b = sin(sin(angle)) * cexp(I * 5 * angle);
      for (int column = 0; column < 3; column++) {
        double complex *upper = &gauge->links[link].e[3 * i + column];
        double complex *lower = &gauge->links[link].e[3 * ((i + 1) % 3) + column];
        const double complex before = *upper;
        *upper = a * before + b * *lower;
        *lower = conj(a) * *lower - conj(b) * before;
      }
    }
  return gauge;
}

/* Whole numbers, which 32 bits hold exactly. */
static naive_field *known_vectors(naive_shape shape) {
  naive_field *field = naive_field_random(size, shape, 1);
  for (size_t i = 0; i < naive_field_length(field); i++)
    field->values[i] = (double)(i * i % 1009) - 504 + I * (double)(i % 997);
  return field;
}

TEST(stored, checkpoints_of_version_1) {
  static const struct {
    const char *name;
    int precision, reals;
  } files[] = { { "checkpoint-1-18-reals", 64, 18 },
                { "checkpoint-1-12-reals", 32, 12 },
                { "checkpoint-1-8-reals", 32, 8 } };
  const lq_chain_options options = { sizeof options, .beta = 5.7, .seed = 0x123456789, .overrelax = 3 };
  g_autoptr(lq_context) context = NULL;
  MUST(fixture_lone_context(0, 1, &context));
  g_autofree naive_gauge *links = known_links();
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *path = stored(files[i].name);
    g_autofree char *note = NULL;
    g_autoptr(lq_gauge) gauge = NULL;
    g_autoptr(lq_chain) chain = NULL;
    MUST(lq_gauge_new(context, size,
                      &(lq_gauge_options){ sizeof(lq_gauge_options), files[i].precision, files[i].reals }, &gauge));
    MUST(lq_chain_new(gauge, &options, &chain));
    MUST(lq_chain_restore(chain, path, &note));
    CU_ASSERT(lq_chain_updates(chain) == 77 && g_strcmp0(note, "a note\n") == 0);
    AT_MOST(fixture_gauge_error(gauge, links), files[i].precision == 64 ? 1e-14 : 2e-6, "%s", files[i].name);
  }
}

TEST(stored, a_propagator_of_version_1) {
  g_autofree char *path = stored("propagator-1");
  g_autofree naive_field *all =
    known_vectors((naive_shape){ .batch = 2, .flavours = 2, .ls = 2, .spins = 4, .colours = 3 });
  g_autofree naive_field *values = naive_field_only(all, LQ_SITES_ODD);
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_field) field = NULL;
  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  MUST(fixture_lone_context(0, 1, &context));
  MUST(lq_field_probe(context, path, &info));
  CU_ASSERT(info.sites == LQ_SITES_ODD && info.precision == 32 && info.vectors == 2);
  CU_ASSERT_STRING_EQUAL(info.description, "<m\xC3\xA9son> & \"it's\"");
  MUST(fixture_field_new(context, all, LQ_SITES_ALL, 64, &field));
  MUST(lq_field_read(field, path, 0));
  AT_MOST(fixture_field_error(field, values), 0, "the vectors");
}

TEST(stored, a_multigrid_set_up_of_version_1) {
  g_autofree char *path = stored("multigrid-1");
  g_autofree naive_gauge *links = known_links();
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) vectors = NULL;
  const lq_multigrid_options options = { sizeof options, .block = { { 2, 2, 2, 2 } }, .precision = 32 };
  MUST(fixture_lone_context(0, 1, &context));
  MUST(fixture_gauge_new(context, links, &gauge));
  MUST(lq_operator_new(gauge, &(lq_operator_options){ sizeof(lq_operator_options), .mass = 0.1 }, &op));
  MUST(lq_multigrid_load(op, path, &options));
  CU_ASSERT(lq_multigrid_is_current(op));

  /* Saved again, it has the same null vectors. */
  g_autoptr(lq_field) again = NULL;
  MUST(lq_operator_new_field(op, LQ_SITES_ALL, 64, 2, &vectors));
  MUST(lq_field_read(vectors, path, 0));
  MUST(lq_multigrid_vectors(op, __func__, &again));
  g_autofree naive_field *saved = fixture_field_gather(vectors);
  AT_MOST(fixture_field_error(again, saved), 1e-5, "the null vectors");
}

TEST(stored, eigenvectors_of_version_1) {
  g_autofree char *path = stored("modes-1");
  g_autofree naive_gauge *links = known_links();
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_modes) loaded = NULL;
  g_autoptr(lq_modes) found = NULL;
  const lq_operator_options action = { sizeof action, LQ_STAGGERED, .mass = 0.1, .periodic_time = true };
  MUST(fixture_lone_context(0, 1, &context));
  MUST(fixture_gauge_new(context, links, &gauge));
  MUST(lq_operator_new(gauge, &action, &op));
  MUST(lq_eigen_solve(op, &(lq_eigen_options){ sizeof(lq_eigen_options), .count = 3 }, &found, NULL));
  MUST(lq_modes_load(op, path, &loaded));
  CU_ASSERT_EQUAL_FATAL(lq_modes_count(loaded), 3);
  for (int k = 0; k < 3; k++) {
    AT_MOST(fabs(lq_modes_values(loaded)[k] - lq_modes_values(found)[k]), 1e-13, "value %d", k);
    AT_MOST(lq_modes_residuals(loaded)[k], 1e-8, "residual %d", k);
  }
}

/* Users keep fingerprints, and so does a run's folder. These links need no rounding, on any machine. */
TEST(stored, the_fingerprint) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new((const int[]){ 2, 4, 2, 12 }, NAIVE_UNIT, 0);
  for (size_t i = 0; i < 4 * naive_volume(links->size); i++)
    ((double *)links->links[i].e)[2 + i % 6] = (double)(i % 101) / 1024;
  g_autoptr(GString) file = naive_file(links, naive_styles[0]);
  lq_file_info info = LQ_INIT(lq_file_info);
  MUST(naive_read(&place, file, READ_OPTIONS(.any_links = true), NULL, &info));
  CU_ASSERT_EQUAL(info.fingerprint, 0x4CEA74441960A6F8U);
}
