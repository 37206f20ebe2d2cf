/* Other codes' layouts of links and spinors, against arrays that are filled here from each order's index formula. */
#include "core/operator/operator.h"
#include "tests/support/sample.h"

#include <math.h>

static const int size[4] = { 4, 2, 6, 6 };
/* ---- Links ---- */

enum { MILC_SITE = -1, STRUCT_REALS = 82, MEMBER_REALS = 4 };

static long bqcd_half(const int local[4]) {
  return (local[0] / 2 + 2L) * (local[1] + 2) * (local[2] + 2) * (local[3] + 2);
}

static long link_offset(int order, const lq_geometry *geometry, sample_site at, long mu, long real) {
  const long r = real / 6;
  const long c = real / 2 % 3;
  const long q = real % 2;
  const long array = mu * 36 * at.half;
  switch (order) {
  case LQ_GAUGE_QDP:
    return array + 18 * at.n + 6 * r + 2 * c + q;
  case LQ_GAUGE_MILC:
    return 18 * (4 * at.n + mu) + 6 * r + 2 * c + q;
  case MILC_SITE:
    return at.n * STRUCT_REALS + MEMBER_REALS + 18 * mu + 6 * r + 2 * c + q;
  case LQ_GAUGE_CPS:
    return 18 * (4 * at.n + mu) + 6 * c + 2 * r + q;
  case LQ_GAUGE_BQCD:
    return 18 * ((2 * mu + at.p) * bqcd_half(geometry->local) + at.h) + 6 * c + 2 * r + q;
  case LQ_GAUGE_QDPJIT:
    return array + (2 * (9 * q + 3 * r + c) + at.p) * at.half + at.h;
  default:
    return 18 * (4 * at.lexicographic + mu) + 6 * r + 2 * c + q;
  }
}

static double staggered_sign(lq_phases phases, naive_point point, int mu) {
  const int *x = point.x;
  const int standard[4] = { 0, x[0], x[0] + x[1], x[0] + x[1] + x[2] };
  const int milc[4] = { x[3], x[3] + x[0], x[3] + x[0] + x[1], 0 };
  return phases != LQ_PHASES_NONE && (phases == LQ_PHASES_MILC ? milc : standard)[mu] % 2 ? -1 : 1;
}

/* With @p phases, the time sign and an anisotropy are folded in too. */
static void check_links(int order, int precision, lq_gauge_options stored, lq_phases phases) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 3);
  lq_geometry geometry;
  MUST(lq_context_geometry(test_context(), size, &geometry));
  const long volume = (long)naive_volume(geometry.local);
  const long arrays = order == LQ_GAUGE_QDP || order == LQ_GAUGE_QDPJIT ? 4 : 1;
  const long length =
    order == LQ_GAUGE_BQCD ? 144 * bqcd_half(geometry.local) : volume * (order == MILC_SITE ? STRUCT_REALS : 72);
  const double xi = phases ? 2.5 : 1;
  g_auto(sample) s = sample_new(arrays, length / arrays, links);
  for (long link = 0; link < 4 * volume; link++) {
    const sample_site at = sample_site_at(&geometry, link / 4);
    const int mu = (int)(link % 4);
    const double u = mu < 3 ? xi : phases && at.global.x[3] == size[3] - 1 ? -1 : 1;
    const double factor = staggered_sign(phases, at.global, mu) * (order == LQ_GAUGE_CPS ? xi : 1) / u;
    for (long real = 0; real < 18; real++)
      s.values[link_offset(order, &geometry, at, mu, real)] =
        factor * sample_part(naive_link(links, at.global, mu).e[real / 2], real % 2);
  }
  lq_layout layout = LQ_INIT(lq_layout);
  stored.struct_size = sizeof stored;
  MUST(lq_gauge_new(test_context(), size, &stored, &s.gauge));
  MUST(lq_gauge_need_border(s.gauge, 1));
  MUST(lq_gauge_layout(s.gauge, order == MILC_SITE ? LQ_GAUGE_MILC : (lq_gauge_order)order, &layout));
  layout.precision = precision;
  layout.staggered_phases = phases;
  layout.time_sign = phases != LQ_PHASES_NONE;
  layout.anisotropy = xi;
  const size_t real = (size_t)precision / 8;
  if (order == MILC_SITE) MUST(lq_layout_in_structs(&layout, STRUCT_REALS * real, MEMBER_REALS * real));
  g_autofree char *name = g_strdup_printf("links in order %d with phases %d", order, phases);
  sample_check(&s, layout, sample_rounding(MIN(precision, stored.precision)) * (stored.link_reals ? 5 : 1), name);
}

TEST(layout, links_in_every_order) {
  for (int order = MILC_SITE; order <= LQ_GAUGE_QDPJIT; order++)
    for (int precision = 32; precision <= 64; precision += 32)
      check_links(order, precision, (lq_gauge_options){ .precision = 64 }, LQ_PHASES_NONE);
}

TEST(layout, links_with_signs_and_anisotropy_folded_in) {
  check_links(MILC_SITE, 64, (lq_gauge_options){ .precision = 64 }, LQ_PHASES_MILC);
  check_links(LQ_GAUGE_CPS, 64, (lq_gauge_options){ .precision = 64 }, LQ_PHASES_STANDARD);
  check_links(LQ_GAUGE_QDP, 64, (lq_gauge_options){ .precision = 32, .link_reals = 12 }, LQ_PHASES_MILC);
}

static void check_momenta(int precision, long site_reals, long first) {
  g_autofree naive_gauge *momenta = naive_gauge_new(size, NAIVE_RANDOM, 3);
  for (size_t i = 0; i < 4 * naive_volume(size); i++) momenta->links[i] = naive_traceless(momenta->links[i]);
  lq_geometry geometry;
  MUST(lq_context_geometry(test_context(), size, &geometry));
  const long volume = (long)naive_volume(geometry.local);
  g_auto(sample) s = sample_new(1, volume * site_reals, momenta);
  for (long link = 0; link < 4 * volume; link++) {
    const sample_site at = sample_site_at(&geometry, link / 4);
    const naive_matrix p = naive_link(momenta, at.global, (int)(link % 4));
    const double complex pairs[5] = { p.e[1], p.e[2], p.e[5], CMPLX(cimag(p.e[0]), cimag(p.e[4])), cimag(p.e[8]) };
    memcpy(s.values + at.n * site_reals + first + 10 * (link % 4), pairs, sizeof pairs);
  }
  lq_layout layout = LQ_INIT(lq_layout);
  MUST(lq_gauge_new(test_context(), size, NULL, &s.gauge));
  MUST(lq_gauge_layout(s.gauge, LQ_GAUGE_MILC_MOMENTA, &layout));
  layout.precision = precision;
  if (first) MUST(lq_layout_in_structs(&layout, (size_t)(site_reals * precision / 8), (size_t)(first * precision / 8)));
  sample_check(&s, layout, sample_rounding(precision), "momenta");
}

TEST(layout, momenta_have_ten_reals) {
  check_momenta(64, 40, 0);
  check_momenta(32, 47, 3);
}

/* Four pointers into one array of sites. A backend with its own memory copies that array to reorder it. */
TEST(layout, separate_arrays_may_interleave) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 3);
  g_autoptr(lq_gauge) gauge = NULL;
  lq_layout layout = LQ_INIT(lq_layout);
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_gauge_layout(gauge, LQ_GAUGE_LEXICOGRAPHIC, &layout));
  layout.separate_arrays = true;
  const size_t length = 72 * naive_volume(lq_gauge_geometry(gauge)->local);
  g_autofree double *want = naive_gauge_block(links, lq_gauge_geometry(gauge));
  g_autofree double *got = g_new0(double, length);
  double *arrays[4] = { got, got + 18, got + 36, got + 54 };
  MUST(lq_gauge_export_as(gauge, &layout, (void *)arrays));
  AT_MOST(naive_difference(got, want, length), 0, "the arrays");
}

/* ---- Spinors ---- */

/* Spin s of the spinor whose DeGrand-Rossi spins lie @p stride apart. */
static double complex in_basis(lq_basis basis, const double complex *psi, long stride, long s) {
  if (basis == LQ_BASIS_DEGRAND_ROSSI) return psi[s * stride];
  const double complex p[4] = { psi[0], psi[stride], psi[2 * stride], psi[3 * stride] };
  const double complex ukqcd[4] = { p[1] + p[3], -p[0] - p[2], p[1] - p[3], p[2] - p[0] };
  const double complex chiral[4] = { -p[3], p[2], p[1], -p[0] };
  return basis == LQ_BASIS_UKQCD ? ukqcd[s] / sqrt(2) : chiral[s];
}

/* Within one vector, where `five` counts the flavours and the fifth dimension. */
static long spinor_offset(lq_spinor_order order, naive_shape shape, bool whole, sample_site at, long five, long real) {
  const long spins = shape.spins;
  const long colours = shape.colours;
  const long s = real / 2 / colours;
  const long c = real / 2 % colours;
  const long q = real % 2;
  const long p = !whole ? 0 : order == LQ_SPINOR_CPS ? 1 - at.p : at.p;
  const long n = (p * shape.flavours * shape.ls + five) * at.half + at.h;
  if (order == LQ_SPINOR_QDPJIT)
    return five * 4 * at.half * spins * colours + (2 * ((q * colours + c) * spins + s) + (whole ? at.p : 1)) * at.half +
           at.h;
  return order == LQ_SPINOR_COLOUR_SPIN ? 2 * ((n * colours + c) * spins + s) + q
                                        : 2 * ((n * spins + s) * colours + c) + q;
}

static void fill_spinors(sample *s, lq_spinor_order order, const lq_layout *layout) {
  const naive_field *psi = s->want;
  const lq_geometry *geometry = lq_field_geometry(s->field);
  const lq_sites sites = lq_field_get_shape(s->field)->sites;
  const long spinor = 2L * psi->shape.spins * psi->shape.colours;
  const long reals = 2 * (long)naive_vector_length(psi->shape);
  for (long i = 0; i < (long)naive_volume(geometry->local) * psi->shape.batch * reals; i++) {
    const sample_site at = sample_site_at(geometry, i / reals / psi->shape.batch);
    const long vector = i / reals % psi->shape.batch;
    const long five = i % reals / spinor;
    const long real = i % spinor;
    if (!naive_covers(sites, at.global)) continue;
    const double complex *first = psi->values + naive_offset(psi, at.number, (int)vector) + five * spinor / 2;
    const double complex value =
      in_basis(layout->basis, first + real / 2 % psi->shape.colours, psi->shape.colours, real / 2 / psi->shape.colours);
    sample_site placed = at;
    if (layout->five_dimensional_parity)
      placed.p = (at.global.x[0] + at.global.x[1] + at.global.x[2] + at.global.x[3] + five % psi->shape.ls) % 2;
    const long offset =
      order == LQ_SPINOR_LEXICOGRAPHIC
        ? ((sites == LQ_SITES_ALL ? at.lexicographic : at.h) * psi->shape.batch + vector) * reals + i % reals
        : vector * s->arrays * s->length / psi->shape.batch +
            spinor_offset(order, psi->shape, sites == LQ_SITES_ALL, placed, five, real);
    s->values[offset] = sample_part(value, real % 2) / (layout->kappa != 0 ? 2 * layout->kappa : 1);
  }
}

/* Of @p wish, only the precision, basis, kappa, separate_arrays and five_dimensional_parity count. */
static void check_spinors(lq_spinor_order order, naive_shape shape, lq_sites sites, int stored, lq_layout wish) {
  g_autofree naive_field *psi = naive_field_random(size, shape, 5);
  lq_field *field = NULL;
  MUST(fixture_field_new(test_context(), psi, sites, stored, &field));
  const long arrays = wish.separate_arrays ? shape.batch : 1;
  const long length = (long)lq_field_length(field) * (order == LQ_SPINOR_QDPJIT && sites != LQ_SITES_ALL ? 2 : 1);
  g_auto(sample) s = sample_new(arrays, length / arrays, psi);
  s.field = field;
  lq_layout layout = LQ_INIT(lq_layout);
  MUST(lq_field_layout(field, order, &layout));
  layout.precision = wish.precision;
  layout.basis = wish.basis;
  layout.kappa = wish.kappa;
  layout.separate_arrays = wish.separate_arrays;
  layout.five_dimensional_parity = wish.five_dimensional_parity;
  fill_spinors(&s, order, &layout);
  g_autofree char *name = g_strdup_printf("spinors in order %d, sites %d, basis %d", order, sites, wish.basis);
  sample_check(&s, layout, sample_rounding(MIN(stored, wish.precision)), name);
}

TEST(layout, spinors_in_every_order) {
  const naive_shape wilson = { 1, 1, 1, 4, 3 };
  for (lq_spinor_order order = 0; order <= LQ_SPINOR_QDPJIT; order++) {
    for (lq_sites sites = 0; sites <= LQ_SITES_ALL; sites++)
      check_spinors(order, wilson, sites, 64,
                    (lq_layout){ .precision = 64, .basis = (order + sites) % 3, .kappa = order % 2 * 0.19 });
    check_spinors(order, (naive_shape){ 1, 1, 1, 1, 3 }, LQ_SITES_ALL, 32, (lq_layout){ .precision = 32 });
    check_spinors(order, (naive_shape){ 2, 2, 2, 4, 3 }, LQ_SITES_ALL, 64, (lq_layout){ .precision = 64 });
  }
  check_spinors(LQ_SPINOR_CPS, (naive_shape){ 3, 1, 1, 4, 3 }, LQ_SITES_ALL, 16,
                (lq_layout){ .precision = 32, .basis = LQ_BASIS_CHIRAL, .separate_arrays = true });
}

/* An odd Ls, so that s and the number of a slice differ in parity. */
TEST(layout, domain_wall_spinors_by_five_dimensional_parity) {
  lq_layout layout = { sizeof layout, .precision = 64, .five_dimensional_parity = true };
  for (lq_spinor_order order = 0; order <= LQ_SPINOR_QDPJIT; order++)
    check_spinors(order, (naive_shape){ 2, 2, 3, 4, 3 }, LQ_SITES_ALL, 64, layout);
  g_autoptr(lq_field) even = NULL;
  MUST(lq_field_new(test_context(), size, &(lq_field_shape){ sizeof(lq_field_shape), LQ_SITES_EVEN, .ls = 2 }, &even));
  MUST(lq_field_layout(even, LQ_SPINOR_SPIN_COLOUR, &layout));
  layout.five_dimensional_parity = true;
  g_autofree double *values = g_new0(double, lq_field_length(even));
  REFUSED(lq_field_import_as(even, &layout, values), LQ_ERR_ARGUMENT, "all sites");
}

/* In UKQCD's basis g_t is diag(1, 1, -1, -1), and in the chiral one g5 is diag(-1, -1, 1, 1). */
TEST(layout, bases_diagonalise_their_gamma_matrix) {
  for (lq_basis basis = LQ_BASIS_UKQCD; basis <= LQ_BASIS_CHIRAL; basis++) {
    const double complex psi[4] = { 1, 2 * I, -3, 5 + I };
    double complex gamma[16];
    double complex product[4] = { 0 };
    naive_gamma(basis == LQ_BASIS_UKQCD ? 3 : 4, gamma);
    for (int i = 0; i < 16; i++) product[i / 4] += gamma[i] * psi[i % 4];
    for (int s = 0; s < 4; s++) {
      const double sign = (s < 2) == (basis == LQ_BASIS_UKQCD) ? 1 : -1;
      AT_MOST(cabs(in_basis(basis, product, 1, s) - sign * in_basis(basis, psi, 1, s)), 2e-15, "basis %d", basis);
    }
  }
}

/* MILC's own operator, m + D / 2 with its signs in the links, is ours between an import and an export. */
TEST(layout, staggered_spinors_follow_milc_phases) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 7);
  g_autofree naive_field *in = naive_field_random(size, (naive_shape){ 1, 1, 1, 1, 3 }, 8);
  g_autofree naive_field *want = naive_field_sum(0.3, in, 0, in);
  for (size_t i = 0; i < 4 * naive_volume(size); i++) {
    const naive_point here = naive_point_of(size, i / 4);
    const int mu = (int)(i % 4);
    const size_t next = naive_site(size, naive_step(here, mu, 1));
    for (size_t entry = 0; entry < 9; entry++) {
      const double complex u = staggered_sign(LQ_PHASES_MILC, here, mu) * links->links[i].e[entry] / 2;
      want->values[i / 4 * 3 + entry / 3] += u * in->values[3 * next + entry % 3];
      want->values[3 * next + entry % 3] -= conj(u) * in->values[i / 4 * 3 + entry / 3];
    }
  }
  const lq_operator_options options = { sizeof options, LQ_STAGGERED, .mass = 0.3, .periodic_time = true };
  lq_layout layout = LQ_INIT(lq_layout);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) x = NULL;
  g_autoptr(lq_field) y = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_operator_new(gauge, &options, &op));
  MUST(lq_operator_new_field(op, LQ_SITES_ALL, 64, 1, &x));
  MUST(lq_field_new_like(x, &y));
  MUST(lq_field_layout(x, LQ_SPINOR_LEXICOGRAPHIC, &layout));
  layout.staggered_phases = LQ_PHASES_MILC;
  g_autofree double *values = naive_field_block(in, lq_field_geometry(x), LQ_SITES_ALL);
  g_autofree double *expected = naive_field_block(want, lq_field_geometry(x), LQ_SITES_ALL);
  MUST(lq_field_import_as(x, &layout, values));
  MUST(lq_operator_apply(op, y, x, false));
  MUST(lq_field_export_as(y, &layout, values));
  AT_MOST(naive_difference(values, expected, lq_field_length(y)), 1e-14, "MILC's operator");
}

TEST(layout, refusals) {
  g_autoptr(lq_gauge) gauge = NULL;
  lq_layout good = LQ_INIT(lq_layout);
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  g_autofree double *zeros = g_new0(double, 72 * naive_volume(size));
  REFUSED(lq_gauge_export_as(gauge, &good, zeros), LQ_ERR_ARGUMENT, "parity_stride is 0");
  REFUSED(lq_gauge_layout(gauge, (lq_gauge_order)99, &good), LQ_ERR_ARGUMENT, "no order");
  MUST(lq_gauge_layout(gauge, LQ_GAUGE_MILC, &good));
  REFUSED(lq_gauge_export_as(gauge, &good, lq_context_rank(test_context()) == 0 ? NULL : zeros), LQ_ERR_ARGUMENT,
          "NULL");
  REFUSED(lq_gauge_export_as(gauge, &good, (char *)zeros + 4), LQ_ERR_ARGUMENT, "aligned");
  lq_layout bad[8] = { good, good, good, good, good, good, good, good };
  const char *const words[8] = { "precision", "kappa does not apply", "reaches", "reaches",
                                 "scale",     "site_stride is 71",    "overlap", "overlap" };
  bad[0].precision = 16;
  bad[1].kappa = 0.1;
  bad[2].offset = -1;
  bad[3].site_stride = INT64_MAX;
  bad[4].scale = NAN;
  bad[5].site_stride = 71;
  bad[6].column_stride = bad[6].row_stride;
  bad[7].offset = bad[7].parity_stride;
  bad[7].parity_stride = 72 - bad[7].parity_stride;
  for (int i = 0; i < 8; i++) {
    REFUSED(lq_gauge_export_as(gauge, &bad[i], zeros), LQ_ERR_ARGUMENT, words[i]);
    REFUSED(lq_gauge_import_as(gauge, &bad[i], zeros), LQ_ERR_ARGUMENT, words[i]);
  }
  REFUSED(lq_layout_in_structs(&good, 580, 0), LQ_ERR_ARGUMENT, "multiples");
  REFUSED(lq_layout_in_structs(&good, 584, 16), LQ_ERR_ARGUMENT, "do not fit");
  MUST(lq_gauge_plaquette(gauge, NULL, NULL, NULL)); /* a refused layout has harmed no link */
  MUST(lq_gauge_layout(gauge, LQ_GAUGE_QDP, &good));
  double *arrays[4] = { zeros, zeros + 2 * good.parity_stride, zeros + 4 * good.parity_stride, zeros + 18 };
  REFUSED(lq_gauge_export_as(gauge, &good, (void *)arrays), LQ_ERR_ARGUMENT, "arrays overlap");
}

TEST(layout, only_the_cuda_backend_has_a_cuda_device) {
  const bool is_cuda = strcmp(lq_context_backend(test_context()), "cuda") == 0;
  CU_ASSERT_EQUAL(lq_context_cuda_device(test_context()) >= 0, is_cuda);
  CU_ASSERT_EQUAL(lq_context_cuda_device(NULL), -1);
  MUST(lq_context_wait_for_device(test_context()));
  REFUSED(lq_context_wait_for_device(NULL), LQ_ERR_ARGUMENT, "context");
}
