/* Files whose links are not in SU(3) are refused for what they are, and those that only seem so are not. */
#include "tests/support/naive_files.h"

#include <math.h>

static const int size[4] = { 4, 2, 6, 12 };

typedef enum flaw {
  SQUEEZED,
  SMEARED,
  PHASES,
  TWIST,
  ANISOTROPY,
  SHARED_ERROR,
  ONE_LINK,
  LAST_PROJECTABLE = ONE_LINK,
  STAGGERED_FROM_X,
  STAGGERED_FROM_T,
  SMEARED_STAGGERED,
  SIGN_IN_Y,
  SIGN_IN_FIRST_SLICE,
  ALL_TIME_LINKS_NEGATED,
  TWIST_LIKE_A_SIGN,
  ZERO_TAIL,
  ZERO_LINK,
  ZERO_ROWS,
  OPEN_IN_ANOTHER_SLICE,
  OPEN_IN_Z,
  ALMOST_OPEN,
  OPEN_AND_ZERO_LINK,
  FLAWS
} flaw;

static const char *const names[FLAWS] = {
  [SQUEEZED] = "determinant is 1, but they are not unitary",
  [SMEARED] = "smearing",
  [PHASES] = "U(3), with a phase",
  [TWIST] = "576 links are outside SU(3)",
  [ANISOTROPY] = "anisotropy or a tadpole: in the mean 0.5, 0.5, 0.5 and 1 ",
  [SHARED_ERROR] = "times a factor",
  [ONE_LINK] = "1 links are outside SU(3)",
  [STAGGERED_FROM_X] = "staggered phases",
  [STAGGERED_FROM_T] = "staggered phases",
  [SMEARED_STAGGERED] = "staggered phases",
  [SIGN_IN_Y] = "the y links at y = 1 hold a sign",
  [SIGN_IN_FIRST_SLICE] = "the t links at t = 0 hold a sign",
  [ALL_TIME_LINKS_NEGATED] = "576 links have a negative determinant",
  [TWIST_LIKE_A_SIGN] = "the phase of a twisted boundary",
  [ZERO_TAIL] = "384 links are zero, from the slice t = 10 on",
  [ZERO_LINK] = "1 links are zero, from the slice t = 7 on",
  [ZERO_ROWS] = "zero",
  [OPEN_IN_ANOTHER_SLICE] = "zero",
  [OPEN_IN_Z] = "zero",
  [ALMOST_OPEN] = "47 links are zero",
  [OPEN_AND_ZERO_LINK] = "49 links are zero",
};

static double staggered_phase(const int x[4], int mu, int first) {
  int sum = 0;
  for (int nu = first; nu != mu; nu = (nu + 1) % 4) sum += x[nu];
  return sum % 2 ? -1 : 1;
}

/* What multiplies a row of a link. */
static double complex factor(flaw kind, const int x[4], int mu, int row) {
  const bool end = mu == 3 && x[3] == size[3] - 1;
  const bool chosen = mu == 1 && x[0] == 3 && x[1] == 1 && x[2] == 2 && x[3] == 7;
  const double complex factors[FLAWS] = {
    [SQUEEZED] = pow(1.001, row - 1),
    [SMEARED] = 0.9 + 0.01 * row * x[2],
    [PHASES] = cexp(0.1 * I * (1 + x[0] + mu)),
    [TWIST] = mu == 3 ? cexp(I * G_PI / size[3]) : 1,
    [ANISOTROPY] = mu == 3 ? 1 : 0.5,
    [SHARED_ERROR] = mu == 3 ? 1 + 2e-6 : 1,
    [ONE_LINK] = chosen && row == 2 ? 1 + 2e-5 : 1,
    [STAGGERED_FROM_X] = staggered_phase(x, mu, 0) * (end ? -1 : 1),
    [STAGGERED_FROM_T] = staggered_phase(x, mu, 3),
    [SMEARED_STAGGERED] = staggered_phase(x, mu, 3) * (0.9 + 0.01 * row),
    [SIGN_IN_Y] = mu == 1 && x[1] == 1 ? -1 : 1,
    [SIGN_IN_FIRST_SLICE] = mu == 3 && x[3] == 0 ? -1 : 1,
    [ALL_TIME_LINKS_NEGATED] = mu == 3 ? -1 : 1,
    [TWIST_LIKE_A_SIGN] = end ? cexp(0.9 * I) : 1,
    [ZERO_TAIL] = x[3] < 10,
    [ZERO_LINK] = !chosen,
    [ZERO_ROWS] = !chosen || row == 0,
    [OPEN_IN_ANOTHER_SLICE] = mu != 3 || x[3] != 5,
    [OPEN_IN_Z] = mu != 2 || x[2] != 5,
    [ALMOST_OPEN] = !end || x[0] + x[1] + x[2] == 0,
    [OPEN_AND_ZERO_LINK] = !end && !chosen,
  };
  return factors[kind];
}

static naive_gauge *flawed(const naive_gauge *sound, flaw kind) {
  naive_gauge *links = naive_gauge_copy(sound);
  for (size_t link = 0; link < 4 * naive_volume(size); link++) {
    const naive_point at = naive_point_of(size, link / 4);
    for (int row = 0; row < 3; row++) {
      const double complex by = factor(kind, at.x, (int)(link % 4), row);
      for (int column = 0; column < 3; column++) links->links[link].e[3 * row + column] *= by;
    }
  }
  return links;
}

static void check_flaw(const scratch *place, const naive_gauge *sound, flaw kind) {
  g_autofree naive_gauge *links = flawed(sound, kind);
  g_autoptr(GString) file = naive_file(links, (naive_style){ .format = LQ_FORMAT_NERSC, .precision = 64 });
  REFUSED(naive_read(place, file, READ_OPTIONS(), NULL, NULL), LQ_ERR_INPUT, names[kind]);

  g_autoptr(lq_gauge) stored = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  MUST(lq_gauge_read(test_context(), place->path, &READ_OPTIONS(.any_links = true), &stored, &info));
  AT_MOST(fixture_gauge_error(stored, links), 0, "as stored: %s", names[kind]);
  CU_ASSERT(!info.in_su3 && !info.open_time);

  g_autoptr(lq_gauge) projected = NULL;
  const lq_status status =
    lq_gauge_read(test_context(), place->path, &READ_OPTIONS(.reunitarize = true, .any_links = true), &projected, NULL);
  if (kind > LAST_PROJECTABLE) {
    REFUSED(status, LQ_ERR_INPUT, names[kind]);
    return;
  }
  MUST(status);
  AT_MOST(fixture_gauge_error(projected, sound), 1e-14, "projected: %s", names[kind]);
}

TEST(gauge_links, each_flaw_is_named) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *sound = naive_gauge_new(size, NAIVE_RANDOM, 1);
  for (flaw kind = 0; kind < FLAWS; kind++) check_flaw(&place, sound, kind);
}

TEST(gauge_links, rounding_a_time_sign_and_open_boundaries_need_no_option) {
  g_auto(scratch) place = scratch_new();
  for (int end = -1; end <= 1; end++) {
    g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 2);
    naive_gauge_spoil(links, 3e-7); /* more than programs leave that compute in 32 bits */
    for (size_t site = naive_volume(size) - 48; site < naive_volume(size); site++)
      for (int i = 0; i < 9; i++) links->links[4 * site + 3].e[i] *= end;
    naive_round(links, 32);
    g_autoptr(GString) file = naive_file(links, (naive_style){ .format = LQ_FORMAT_MILC, .precision = 32 });
    lq_file_info info = LQ_INIT(lq_file_info);
    MUST(naive_read(&place, file, READ_OPTIONS(), NULL, &info));
    CU_ASSERT(info.in_su3 && info.time_sign_stored == (end < 0) && info.open_time == (end == 0));
  }
}

TEST(gauge_links, the_time_sign_is_found_among_the_phases_of_smearing) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *sound = naive_gauge_new(size, NAIVE_RANDOM, 3);
  g_autofree naive_gauge *links = flawed(sound, PHASES);
  for (size_t site = naive_volume(size) - 48; site < naive_volume(size); site++)
    for (int i = 0; i < 9; i++) links->links[4 * site + 3].e[i] *= -cexp(-0.5 * I);
  g_autoptr(GString) file = naive_file(links, (naive_style){ .format = LQ_FORMAT_NERSC, .precision = 64 });
  g_autoptr(lq_gauge) projected = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  MUST(naive_read(&place, file, READ_OPTIONS(.reunitarize = true), &projected, &info));
  CU_ASSERT(info.time_sign_stored);
  AT_MOST(fixture_gauge_error(projected, sound), 1e-14, "the projected links");
}
