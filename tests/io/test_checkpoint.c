/* A chain's checkpoints, and the error of its means. */
#include "tests/support/naive_files.h"
#include "tests/support/naive_gauge.h"

#include <math.h>
#include <zlib.h>

static const int size[4] = { 4, 2, 2, 4 };
static const lq_chain_options usual = { .struct_size = sizeof usual, .beta = 5.5, .seed = 3, .overrelax = 1 };

static lq_status cold_chain(lq_context *context, int format, const lq_chain_options *options, lq_chain **out) {
  const lq_gauge_options field = { sizeof field, format < 3 ? 64 : 32, (int[]){ 18, 12, 8 }[format % 3] };
  g_autoptr(lq_gauge) gauge = NULL;
  LQ_TRY(lq_gauge_new(context, size, &field, &gauge));
  return lq_chain_new(gauge, options, out);
}

/* All ranks save, and each continues alone. */
TEST(checkpoint, a_restored_chain_equals_an_unbroken_one) {
  g_auto(scratch) place = scratch_new();
  const char *path = place.path;
  g_autoptr(lq_context) lone = NULL;
  MUST(fixture_lone_context(0, 2, &lone));
  for (int format = 0; format < 6; format++) {
    g_autoptr(lq_chain) unbroken = NULL;
    g_autoptr(lq_chain) restored = NULL;
    g_autofree char *note = NULL;
    MUST(cold_chain(test_context(), format, &usual, &unbroken));
    MUST(cold_chain(lone, format, &usual, &restored));
    MUST(lq_chain_update(unbroken, 2));
    MUST(lq_chain_save(unbroken, path, "two\nlines"));
    MUST(lq_chain_restore(restored, path, &note));
    CU_ASSERT_STRING_EQUAL(note, "two\nlines");
    CU_ASSERT_EQUAL(lq_chain_updates(restored), 2);
    MUST(lq_chain_update(unbroken, 2));
    MUST(lq_chain_update(restored, 2));
    if (!unbroken || !restored) return; /* for the analyser, which cannot see that MUST has returned */
    g_autofree naive_gauge *want = fixture_gauge_gather(unbroken->gauge);
    AT_MOST(fixture_gauge_error(restored->gauge, want), 0, "format %d", format);
  }
}

TEST(checkpoint, tells_the_options_of_its_chain) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_chain) saved = NULL;
  lq_chain_options found = LQ_INIT(lq_chain_options);
  REFUSED(lq_chain_probe(test_context(), place.path, &found), LQ_ERR_INPUT, "No such file");
  MUST(cold_chain(test_context(), 0, &usual, &saved));
  MUST(lq_chain_update(saved, 2));
  MUST(lq_chain_save(saved, place.path, "note"));
  MUST(lq_chain_probe(test_context(), place.path, &found));
  CU_ASSERT(found.beta == usual.beta && found.seed == usual.seed && found.overrelax == usual.overrelax);
  CU_ASSERT_EQUAL(found.updates, 2);
}

TEST(checkpoint, another_chain_is_refused) {
  g_auto(scratch) place = scratch_new();
  const char *path = place.path;
  g_autoptr(lq_chain) saved = NULL;
  MUST(cold_chain(test_context(), 0, &usual, &saved));
  MUST(lq_chain_save(saved, path, NULL));
  static const char *const words[] = { "beta", "seed", "overrelax", "reals", "precision" };
  for (int i = 0; i < 5; i++) {
    lq_chain_options options = usual;
    options.beta += i == 0 ? 1e-9 : 0;
    options.seed += i == 1;
    options.overrelax += i == 2;
    g_autoptr(lq_chain) other = NULL;
    MUST(cold_chain(test_context(), i < 3 ? 0 : i - 1, &options, &other));
    REFUSED(lq_chain_restore(other, path, NULL), LQ_ERR_INPUT, words[i]);
  }
}

TEST(checkpoint, damage_is_found) {
  g_auto(scratch) place = scratch_new();
  const char *path = place.path;
  g_autoptr(lq_chain) chain = NULL;
  MUST(cold_chain(test_context(), 5, &usual, &chain));
  MUST(lq_chain_update(chain, 1));
  MUST(lq_chain_save(chain, path, "note"));
  g_autoptr(GString) file = scratch_get(path);
  MUST(lq_chain_update(chain, 1));
  if (!chain) return; /* for the analyser */
  g_autofree naive_gauge *before = fixture_gauge_gather(chain->gauge);
  for (size_t at = 0; at < file->len; at += at < 140 ? 7 : 2999) {
    file->str[at] ^= 1;
    scratch_put(path, file);
    file->str[at] ^= 1;
    REFUSED(lq_chain_restore(chain, path, NULL), LQ_ERR_INPUT, at < 128 ? "checkpoint" : "wrong checksum");
  }
  file->str[16 + 7] = 3;
  scratch_put(path, file);
  REFUSED(lq_chain_restore(chain, path, NULL), LQ_ERR_INPUT, "has version 3");
  file->str[16 + 7] = 1;
  scratch_put(path, g_string_append_c(file, '\n'));
  REFUSED(lq_chain_restore(chain, path, NULL), LQ_ERR_INPUT, "too long");
  const size_t lengths[] = { file->len - 2, 138, 100, 0 };
  for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
    scratch_put(path, g_string_truncate(file, lengths[i]));
    REFUSED(lq_chain_restore(chain, path, NULL), LQ_ERR_INPUT, "truncated");
  }
  CU_ASSERT_EQUAL(lq_chain_updates(chain), 2);
  AT_MOST(fixture_gauge_error(chain->gauge, before), 0, "the links after the refusals");
}

static void set_word(GString *file, size_t number, uint64_t value) {
  value = GUINT64_TO_BE(value);
  memcpy(file->str + 16 + 8 * number, &value, sizeof value);
}

TEST(checkpoint, links_that_are_not_finite) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_chain) chain = NULL;
  MUST(cold_chain(test_context(), 0, &usual, &chain));
  MUST(lq_chain_save(chain, place.path, NULL));
  if (!chain) return; /* for the analyser */
  g_autoptr(GString) sound = scratch_get(place.path);
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_UNIT, 0);
  links->links[4 * naive_volume(size) - 1].e[0] = NAN;
  MUST(fixture_gauge_plant(chain->gauge, links));
  REFUSED(lq_chain_save(chain, place.path, NULL), LQ_ERR_INPUT, "not finite");
  g_autoptr(GString) file = scratch_get(place.path);
  CU_ASSERT(g_string_equal(file, sound));

  /* Nor are they read, even under sums that fit. */
  g_autoptr(GString) data = naive_file_links(links, naive_styles[6]);
  g_autofree char *sums = naive_scidac_sums(data, 576);
  g_string_append_len(g_string_truncate(file, 136), data->str, (gssize)data->len);
  set_word(file, 13,
           g_ascii_strtoull(sums + 6, NULL, 16) << 32 | g_ascii_strtoull(strstr(sums, "<sumb>") + 6, NULL, 16));
  set_word(file, 14, crc32(0, (const Bytef *)file->str, 128));
  scratch_put(place.path, file);
  REFUSED(lq_chain_restore(chain, place.path, NULL), LQ_ERR_INPUT, "not finite");
}

/* x' = a x + noise has tau_int = (1 + a) / (2 (1 - a)), and its mean the error of the noise's over 1 - a. */
TEST(checkpoint, errors_account_for_autocorrelation) {
  enum { COUNT = 100000 };
  g_autofree double *values = g_new(double, COUNT);
  g_autoptr(GRand) random = g_rand_new_with_seed(21);
  lq_series_summary got = LQ_INIT(lq_series_summary);
  for (int memory = 0; memory < 2; memory++) {
    const double a = 0.8 * memory;
    double x = 0;
    for (int i = 0; i < COUNT; i++) values[i] = 3 + (x = a * x + g_rand_double_range(random, -1, 1));
    MUST(lq_series_summarize(values, COUNT, &got));
    AT_MOST(fabs(got.tau_int * 2 * (1 - a) / (1 + a) - 1), 0.12, "tau_int for a = %g", a);
    AT_MOST(fabs(got.error * (1 - a) * sqrt(3.0 * COUNT) - 1), 0.06, "the error for a = %g", a);
    AT_MOST(fabs(got.mean - 3), 4 * got.error, "the mean for a = %g", a);
  }
  MUST(lq_series_summarize(values, 1, &got));
  CU_ASSERT(got.mean == values[0] && isnan(got.error));
  MUST(lq_series_summarize((double[]){ 0.1, 0.1, 0.1 }, 3, &got));
  CU_ASSERT(got.mean == 0.1 && got.error == 0);
}
