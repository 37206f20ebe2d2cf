/* Gauge borders, against links that are a function of plain global coordinates. */
#include "core/gauge/gauge.h"
#include "tests/support/harness.h"

#include <complex.h>
#include <math.h>

/* On 2 and 4 ranks some local extents are odd. */
static const int size[4] = { 4, 2, 6, 6 };

/* An SU(3) matrix that differs at every site, direction and epoch: a product of rotations in the three planes. */
static void link_at(double complex u[9], const int x[4], int mu, int epoch) {
  double seed = mu + 4 * epoch;
  for (int nu = 0; nu < 4; nu++) seed = 7 * seed + x[nu];
  for (int i = 0; i < 9; i++) u[i] = i % 4 == 0;
  for (long plane = 0; plane < 3; plane++) {
    const double angle = 0.37 * seed + (double)plane;
    const double complex a = cos(angle) * cexp(I * 1.3 * angle);
    const double complex b = sin(angle) * cexp(I * 2.9 * angle);
    for (long column = 0; column < 3; column++) {
      double complex *upper = &u[3 * plane + column];
      double complex *lower = &u[3 * ((plane + 1) % 3) + column];
      const double complex turned = a * *upper + b * *lower;
      *lower = conj(a) * *lower - conj(b) * *upper;
      *upper = turned;
    }
  }
}

/* Inside the block, and in the border for the direction `mu` at `sites`, links are of this epoch. The rest are of 0. */
typedef struct history {
  int epoch, mu;
  lq_sites sites;
} history;

static double *expected_links(const lq_geometry *geometry, const int radius[4], history age, size_t *length) {
  int sites = 1;
  for (int mu = 0; mu < 4; mu++) sites *= geometry->local[mu] + 2 * radius[mu];
  *length = 72 * (size_t)sites;
  double complex *links = g_new(double complex, *length / 2);
  for (long site = 0; site < sites; site++) {
    int x[4];
    bool inside = true;
    for (int mu = 0, rest = (int)site; mu < 4; rest /= geometry->local[mu] + 2 * radius[mu], mu++) {
      const int local = rest % (geometry->local[mu] + 2 * radius[mu]) - radius[mu];
      inside = inside && (!geometry->split[mu] || (local >= 0 && local < geometry->local[mu]));
      x[mu] = (geometry->origin[mu] + local + 8 * geometry->global[mu]) % geometry->global[mu];
    }
    const bool chosen = age.sites == LQ_SITES_ALL || (x[0] + x[1] + x[2] + x[3]) % 2 == (int)age.sites;
    for (int mu = 0; mu < 4; mu++)
      link_at(links + 9 * (4 * site + mu), x, mu,
              inside || (chosen && (age.mu == mu || age.mu == LQ_ALL_DIRECTIONS)) ? age.epoch : 0);
  }
  return (double *)links;
}

static const history first_links = { 0, LQ_ALL_DIRECTIONS, LQ_SITES_ALL };

static lq_status import_epoch(lq_gauge *gauge, int epoch) {
  size_t length = 0;
  g_autofree double *links =
    expected_links(lq_gauge_geometry(gauge), (int[4]){ 0 }, (history){ .epoch = epoch }, &length);
  return lq_gauge_import(gauge, links);
}

static double border_error(const lq_gauge *gauge, history age) {
  size_t length = 0;
  g_autofree double *want = expected_links(lq_gauge_geometry(gauge), gauge->border.radius, age, &length);
  g_autofree double *got = g_new(double, length);
  if (lq_gauge_export_with_border(gauge, got) != LQ_OK) return INFINITY;
  double largest = 0;
  for (size_t i = 0; i < length; i++) largest = isnan(got[i]) ? INFINITY : fmax(largest, fabs(got[i] - want[i]));
  return largest;
}

static lq_status new_gauge(const char *comm, unsigned self_halo, int precision, int reals, lq_gauge **out) {
  lq_context_options options = LQ_INIT(lq_context_options);
  options.comm = comm;
  options.self_halo = self_halo;
  g_autoptr(lq_context) context = NULL;
  LQ_TRY(lq_context_new(&options, &context));
  const lq_gauge_options format = { sizeof format, precision, reals };
  LQ_TRY(lq_gauge_new(context, size, &format, out));
  return import_epoch(*out, 0);
}

TEST(border, holds_the_neighbours_links_and_corners) {
  const struct {
    unsigned self_halo;
    lq_border_options options;
  } cases[] = { { 15, { .radius = { 1, 1, 1, 1 } } },
                { 15, { .radius = { 2, 5, 0, 1 } } }, /* further than two blocks in y */
                { 5, { .radius = { 1, 1, 2, 3 } } },
                { 0, { .radius = { 0, 1, 1, 2 } } } };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(lq_gauge) gauge = NULL;
    lq_border_options options = cases[i].options;
    options.struct_size = sizeof options;
    MUST(new_gauge(NULL, cases[i].self_halo, 64, 18, &gauge));
    MUST(lq_gauge_set_border(gauge, &options));
    AT_MOST(border_error(gauge, first_links), 0, "case %zu", i);
    MUST(import_epoch(gauge, 1));
    MUST(lq_gauge_need_border(gauge, 1));
    AT_MOST(border_error(gauge, (history){ 1, LQ_ALL_DIRECTIONS, LQ_SITES_ALL }), 0, "case %zu after a change", i);
  }
}

TEST(border, refreshes_one_direction_and_parity) {
  const lq_border_options options = { .struct_size = sizeof options, .radius = { 1, 1, 1, 1 } };
  const history parts[] = {
    { 1, 0, LQ_SITES_EVEN }, { 1, 3, LQ_SITES_ODD }, { 1, 2, LQ_SITES_ALL }, { 1, LQ_ALL_DIRECTIONS, LQ_SITES_ODD }
  };
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(new_gauge(NULL, 15, 64, 18, &gauge));
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    MUST(import_epoch(gauge, 0));
    MUST(lq_gauge_set_border(gauge, &options));
    MUST(import_epoch(gauge, 1));
    MUST(lq_gauge_update_border(gauge, parts[i].mu, parts[i].sites));
    AT_MOST(border_error(gauge, parts[i]), 0, "direction %d, sites %d", parts[i].mu, parts[i].sites);
  }
  const int exchanges = gauge->lattice->exchange_count;
  for (int set = 0; set < 8; set++) MUST(lq_gauge_refresh_border(gauge, set / 2, set % 2));
  AT_MOST(border_error(gauge, (history){ 1, LQ_ALL_DIRECTIONS, LQ_SITES_ALL }), 0, "all eight parts");
  CU_ASSERT_EQUAL(gauge->lattice->exchange_count, exchanges);
}

TEST(border, links_travel_in_every_format) {
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(new_gauge(NULL, 9, 64, 18, &gauge));
  for (int precision = 32; precision <= 64; precision += 32)
    for (int i = 0; i < 3; i++) {
      const lq_border_options options = { sizeof options, { 1, 0, 0, 1 }, precision, (int[]){ 18, 12, 8 }[i] };
      MUST(lq_gauge_set_border(gauge, &options));
      const double error = border_error(gauge, first_links);
      AT_MOST(error, precision == 64 ? 2e-14 : 2e-6, "%d reals of %d bits", options.link_reals, precision);
      CU_ASSERT((error == 0) == (precision == 64 && options.link_reals == 18));
    }
}

TEST(border, compressed_links_arrive_as_stored) {
  const lq_border_options options = { .struct_size = sizeof options, .radius = { 1, 1, 1, 1 } };
  g_autoptr(lq_gauge) split = NULL;
  g_autoptr(lq_gauge) whole = NULL;
  MUST(new_gauge("single", 15, 32, 8, &split));
  MUST(new_gauge("single", 0, 32, 8, &whole));
  MUST(lq_gauge_set_border(split, &options));
  MUST(lq_gauge_set_border(whole, &options));
  size_t length = 0;
  g_autofree double *want = expected_links(lq_gauge_geometry(whole), options.radius, first_links, &length);
  g_autofree double *got = g_new(double, length);
  MUST(lq_gauge_export_with_border(whole, want));
  MUST(lq_gauge_export_with_border(split, got));
  CU_ASSERT(memcmp(got, want, length * sizeof *got) == 0);
}

TEST(border, refuses_bad_options) {
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(new_gauge(NULL, 8, 64, 18, &gauge));
  const size_t bytes = sizeof(lq_border_options);
  REFUSED(lq_gauge_set_border(gauge, &(lq_border_options){ bytes, .radius = { 0, -1 } }), LQ_ERR_ARGUMENT, "in y");
  REFUSED(lq_gauge_set_border(gauge, &(lq_border_options){ bytes, .radius = { 99, 99, 99, 99 } }), LQ_ERR_GEOMETRY,
          "limit");
  REFUSED(lq_gauge_set_border(gauge, &(lq_border_options){ bytes, .precision = 16 }), LQ_ERR_ARGUMENT, "64 or 32");
  REFUSED(lq_gauge_set_border(gauge, &(lq_border_options){ bytes, .link_reals = 9 }), LQ_ERR_ARGUMENT, "18, 12 or 8");
  REFUSED(lq_gauge_update_border(gauge, 4, LQ_SITES_ALL), LQ_ERR_ARGUMENT, "direction");
}
