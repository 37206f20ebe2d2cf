/* Other codes' layouts, against arrays that are filled here from each order's index formula. */
#include "core/clover.h"
#include "core/layout/layout.h"
#include "core/operator/operator.h"
#include "tests/fixture.h"

#include <math.h>

static const int size[4] = { 4, 2, 6, 6 };
static const double gap = 77; /* what lies between the values */

/* A site of this rank, in the symbols of docs/api.md. */
typedef struct site {
  naive_point global;
  size_t number; /* in the oracle's fields */
  long lexicographic, p, h, n, half;
} site;

static site site_at(const lq_geometry *geometry, long lexicographic) {
  site at = { .global = naive_point_of(geometry->local, (size_t)lexicographic), .lexicographic = lexicographic };
  for (int mu = 0; mu < 4; mu++) at.p += at.global.x[mu] += geometry->origin[mu];
  at.number = naive_site(geometry->global, at.global);
  at.half = (long)naive_volume(geometry->local) / 2;
  at.p %= 2;
  at.h = lexicographic / 2;
  at.n = at.p * at.half + at.h;
  return at;
}

/* An application's arrays, one after another, and the field that they should be equal to. */
typedef struct sample {
  long arrays, length;
  double *values;
  lq_gauge *gauge; /* one of these three */
  lq_field *field;
  lq_clover *clover;
  const void *want; /* the oracle's field of that kind */
} sample;

static sample sample_new(long arrays, long length, const void *want) {
  sample made = { .arrays = arrays, .length = length, .values = g_new(double, arrays *length), .want = want };
  for (long i = 0; i < arrays * length; i++) made.values[i] = gap;
  return made;
}

static void sample_clear(sample *self) {
  g_free(self->values);
  lq_gauge_free(self->gauge);
  lq_field_free(self->field);
  lq_clover_free(self->clover);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sample, sample_clear)

static double part(double complex z, long q) { return q ? cimag(z) : creal(z); }

static double complex block_entry(const naive_local *term, size_t number, long chirality, long i, long j) {
  return term->entries[144 * number + (size_t)(12 * (6 * chirality + i) + 6 * chirality + j)];
}

/* Read in the plugins' canonical order, which no layout has a part in. */
static double clover_error(const lq_clover *clover, const naive_local *want) {
  const lq_geometry *geometry = lq_clover_geometry(clover);
  const size_t half = naive_volume(geometry->local) / 2;
  g_autofree double *got = g_new(double, 144 * half);
  g_autofree double *expected = g_new(double, 144 * half);
  for (size_t p = 0; p < 2; p++) CU_ASSERT_EQUAL(lq_array_read(&clover->part[p], 0, half, got + 72 * half * p), LQ_OK);
  for (long block = 0; block < 4 * (long)half; block++) {
    const site at = site_at(geometry, block / 2);
    double *next = expected + 72 * at.n + 36 * (block % 2);
    for (int i = 0; i < 6; i++) *next++ = creal(block_entry(want, at.number, block % 2, i, i));
    for (int j = 0; j < 6; j++)
      for (int i = 2 * j + 2; i < 12; i++) *next++ = part(block_entry(want, at.number, block % 2, i / 2, j), i % 2);
  }
  return naive_difference(got, expected, 144 * half);
}

static double field_error(const sample *s) {
  return s->gauge   ? fixture_gauge_error(s->gauge, s->want)
         : s->field ? fixture_field_error(s->field, s->want)
                    : clover_error(s->clover, s->want);
}

static lq_status move_arrays(const sample *s, const lq_layout *layout, char *arrays, bool import) {
  void *pointers[4];
  for (long i = 0; i < s->arrays; i++) pointers[i] = arrays + i * s->length * layout->precision / 8;
  void *data = s->arrays > 1 ? (void *)pointers : arrays;
  if (s->gauge) return import ? lq_gauge_import_as(s->gauge, layout, data) : lq_gauge_export_as(s->gauge, layout, data);
  if (s->field) return import ? lq_field_import_as(s->field, layout, data) : lq_field_export_as(s->field, layout, data);
  return import ? lq_clover_import_as(s->clover, layout, data) : lq_clover_export_as(s->clover, layout, data);
}

/* Import or export @p values, through an array in the layout's precision and memory. */
static lq_status move_values(const sample *s, const lq_layout *layout, double *values, bool import) {
  const size_t count = (size_t)(s->arrays * s->length);
  const size_t bytes = count * (size_t)layout->precision / 8;
  g_autofree float *floats = g_new(float, count);
  for (size_t i = 0; i < count; i++) floats[i] = (float)values[i];
  void *host = layout->precision == 32 ? (void *)floats : values;
  g_autoptr(lq_device_memory) device = NULL;
  if (layout->memory == LQ_ON_DEVICE) LQ_TRY(lq_device_memory_new(test_context(), bytes, &device));
  if (device) LQ_TRY(lq_device_memory_write(device, 0, bytes, host));
  LQ_TRY(move_arrays(s, layout, device ? lq_device_memory_pointer(device) : host, import));
  if (device) LQ_TRY(lq_device_memory_read(device, 0, bytes, host));
  for (size_t i = 0; i < count && host == floats && !import; i++) values[i] = floats[i];
  return LQ_OK;
}

/* Import and export with the array in each memory, reordered by each processor. */
static void check_sample(const sample *s, lq_layout layout, double rounding, const char *name) {
  const size_t count = (size_t)(s->arrays * s->length);
  const bool has_device_arrays = lq_backend_table(&test_context()->backend, LQ_TABLE_LAYOUT) != NULL;
  g_autofree double *other = g_new(double, count);
  for (int way = 0; way < (has_device_arrays ? 4 : 1); way++) {
    layout.memory = way % 2 ? LQ_ON_DEVICE : LQ_ON_HOST;
    layout.reorder = way / 2 ? LQ_ON_DEVICE : LQ_ON_HOST;
    for (size_t i = 0; i < count; i++) other[i] = s->values[i] == gap ? gap : 0;
    MUST(move_values(s, &layout, other, true));
    MUST(move_values(s, &layout, s->values, true));
    AT_MOST(field_error(s), rounding, "importing %s, %d bits, way %d", name, layout.precision, way);
    MUST(move_values(s, &layout, other, false));
    double largest = 0;
    for (size_t i = 0; i < count; i++)
      largest = isnan(other[i]) ? INFINITY : fmax(largest, fabs(other[i] - s->values[i]));
    AT_MOST(largest, 4 * rounding, "exporting %s, %d bits, way %d", name, layout.precision, way); /* values reach 4 */
  }
}

static double rounding_of(int precision) { return precision == 64 ? 2e-15 : precision == 32 ? 2e-7 : 2e-5; }

/* ---- Links ---- */

enum { MILC_SITE = LQ_GAUGE_QDPJIT + 1, STRUCT_REALS = 82, MEMBER_REALS = 4 };

static long bqcd_half(const int local[4]) {
  return (local[0] / 2 + 2L) * (local[1] + 2) * (local[2] + 2) * (local[3] + 2);
}

static long link_offset(int order, const lq_geometry *geometry, site at, long mu, long real) {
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
    const site at = site_at(&geometry, link / 4);
    const int mu = (int)(link % 4);
    const double u = mu < 3 ? xi : phases && at.global.x[3] == size[3] - 1 ? -1 : 1;
    const double factor = staggered_sign(phases, at.global, mu) * (order == LQ_GAUGE_CPS ? xi : 1) / u;
    for (long real = 0; real < 18; real++)
      s.values[link_offset(order, &geometry, at, mu, real)] =
        factor * part(naive_link(links, at.global, mu).e[real / 2], real % 2);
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
  check_sample(&s, layout, rounding_of(MIN(precision, stored.precision)) * (stored.link_reals ? 5 : 1), name);
}

TEST(layout, links_in_every_order) {
  for (int order = 0; order <= MILC_SITE; order++)
    for (int precision = 32; precision <= 64; precision += 32)
      check_links(order, precision, (lq_gauge_options){ .precision = 64 }, LQ_PHASES_NONE);
}

TEST(layout, links_with_signs_and_anisotropy_folded_in) {
  check_links(MILC_SITE, 64, (lq_gauge_options){ .precision = 64 }, LQ_PHASES_MILC);
  check_links(LQ_GAUGE_CPS, 64, (lq_gauge_options){ .precision = 64 }, LQ_PHASES_STANDARD);
  check_links(LQ_GAUGE_QDP, 64, (lq_gauge_options){ .precision = 32, .link_reals = 12 }, LQ_PHASES_MILC);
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
static long spinor_offset(lq_spinor_order order, naive_shape shape, bool whole, site at, long five, long real) {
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
    const site at = site_at(geometry, i / reals / psi->shape.batch);
    const long vector = i / reals % psi->shape.batch;
    const long five = i % reals / spinor;
    const long real = i % spinor;
    if (!naive_covers(sites, at.global)) continue;
    const double complex *first = psi->values + naive_offset(psi, at.number, (int)vector) + five * spinor / 2;
    const double complex value =
      in_basis(layout->basis, first + real / 2 % psi->shape.colours, psi->shape.colours, real / 2 / psi->shape.colours);
    const long offset =
      order == LQ_SPINOR_LEXICOGRAPHIC
        ? ((sites == LQ_SITES_ALL ? at.lexicographic : at.h) * psi->shape.batch + vector) * reals + i % reals
        : vector * s->arrays * s->length / psi->shape.batch +
            spinor_offset(order, psi->shape, sites == LQ_SITES_ALL, at, five, real);
    s->values[offset] = part(value, real % 2) / (layout->kappa != 0 ? 2 * layout->kappa : 1);
  }
}

/* Of @p wish, only the precision, basis, kappa and separate_arrays count. */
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
  fill_spinors(&s, order, &layout);
  g_autofree char *name = g_strdup_printf("spinors in order %d, sites %d, basis %d", order, sites, wish.basis);
  check_sample(&s, layout, rounding_of(MIN(stored, wish.precision)), name);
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

/* ---- Clover fields ---- */

static const double kappa = 0.12, csw = 1.3;

static naive_local *clover_term(const naive_gauge *links, bool inverse) {
  g_autofree naive_local *term = naive_local_clover(links, 2 * kappa * csw);
  naive_local_shift(term, 1, 0);
  return inverse ? naive_local_inverse(term) : g_steal_pointer(&term);
}

/* A = 2 [H3, -H2^+; -H2, H1], and the block holds H's upper triangle. */
static void fill_bqcd_block(double *block, const naive_local *term, size_t number, long chirality) {
  static const int entries[21] = { 0, 11, 1, 2, 3, 4, 5, 12, 13, 14, 15, 22, 33, 23, 24, 25, 34, 35, 44, 55, 45 };
  for (int k = 0; k < 21; k++) {
    const int i = entries[k] / 10;
    const int j = entries[k] % 10;
    const double complex h = j < 3    ? block_entry(term, number, chirality, i + 3, j + 3)
                             : i >= 3 ? block_entry(term, number, chirality, i - 3, j - 3)
                                      : -block_entry(term, number, chirality, i + 3, j - 3);
    *block++ = creal(h) / 2;
    if (i != j) *block++ = cimag(h) / 2;
  }
}

static long clover_offset(lq_clover_order order, site at, long chirality, long i, long j, long q) {
  if (order == LQ_CLOVER_PACKED)
    return 72 * at.n + 36 * chirality + (i == j ? i : 6 + 2 * (j * (11 - j) / 2 + i - j - 1) + q);
  if (i == j) return 144 * at.half + (2 * (2 * i + chirality) + at.p) * at.half + at.h;
  return (2 * (2 * (15 * q + i * (i - 1) / 2 + j) + chirality) + at.p) * at.half + at.h;
}

/* Fills an empty sample, whose clover field holds unit matrices. */
static lq_status clover_sample(sample *s, lq_layout *layout, lq_clover_order order, const naive_local *term,
                               int stored) {
  lq_geometry geometry;
  LQ_TRY(lq_context_geometry(test_context(), size, &geometry));
  const long volume = (long)naive_volume(geometry.local);
  *s = sample_new(order == LQ_CLOVER_QDPJIT ? 2 : 1, 72 * volume, term);
  for (long block = 0; block < 2 * volume; block++) {
    const site at = site_at(&geometry, block / 2);
    if (order == LQ_CLOVER_BQCD) fill_bqcd_block(s->values + 72 * at.n + 36 * (block % 2), term, at.number, block % 2);
    for (long real = 0; real < 72 && order != LQ_CLOVER_BQCD; real++) {
      const long i = real / 12;
      const long j = real / 2 % 6;
      if (i > j || (i == j && real % 2 == 0))
        s->values[clover_offset(order, at, block % 2, i, j, real % 2)] =
          part(block_entry(term, at.number, block % 2, i, j), real % 2);
    }
  }
  LQ_TRY(lq_clover_new(test_context(), size, &(lq_clover_options){ sizeof(lq_clover_options), stored }, &s->clover));
  return lq_clover_layout(s->clover, order, layout);
}

TEST(layout, clover_in_every_order_and_precision) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 9);
  g_autofree naive_local *term = clover_term(links, false);
  for (lq_clover_order order = 0; order <= LQ_CLOVER_BQCD; order++)
    for (int stored = 16; stored <= 64; stored *= 2) {
      g_auto(sample) s = { 0 };
      lq_layout layout = LQ_INIT(lq_layout);
      MUST(clover_sample(&s, &layout, order, term, stored));
      g_autofree char *name = g_strdup_printf("a clover field of %d bits in order %d", stored, order);
      for (layout.precision = 32; layout.precision <= 64; layout.precision += 32)
        check_sample(&s, layout, rounding_of(MIN(stored, layout.precision)), name);
    }
}

TEST(layout, clover_is_computed_inverted_and_copied) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 9);
  g_autofree naive_local *term = clover_term(links, false);
  g_autofree naive_local *inverse = clover_term(links, true);
  g_autofree naive_local *unit = naive_local_product(term, inverse);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_clover) wide = NULL;
  g_autoptr(lq_clover) narrow = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_clover_new(test_context(), size, NULL, &wide));
  MUST(lq_clover_new(test_context(), size, &(lq_clover_options){ sizeof(lq_clover_options), 16 }, &narrow));
  AT_MOST(clover_error(wide, unit), 1e-14, "a new field");
  MUST(lq_clover_compute(wide, gauge, kappa * csw));
  AT_MOST(clover_error(wide, term), 1e-14, "the term");
  MUST(lq_clover_invert(wide, wide));
  AT_MOST(clover_error(wide, inverse), 1e-14, "its inverse");
  MUST(lq_clover_copy(narrow, wide));
  AT_MOST(clover_error(narrow, inverse), rounding_of(16), "its copy");
}

TEST(layout, a_solve_uses_the_callers_clover_term) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 11);
  g_autofree naive_field *source = naive_field_random(size, (naive_shape){ 1, 1, 1, 4, 3 }, 12);
  lq_operator_options options = { sizeof options, LQ_CLOVER, .mass = 1 / (2 * kappa) - 4, .csw = csw };
  const lq_solve_options solve = { sizeof solve, .tolerance = 1e-12 };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) ours = NULL;
  g_autoptr(lq_operator) theirs = NULL;
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(fixture_field_new(test_context(), source, LQ_SITES_ALL, 64, &b));
  MUST(lq_field_new_like(b, &x));
  MUST(lq_operator_new(gauge, &options, &ours));
  MUST(lq_solve(ours, x, b, &solve, NULL));
  g_autofree naive_field *want = fixture_field_gather(x);
  options.csw = 0;
  MUST(lq_operator_new(gauge, &options, &theirs));
  for (int i = 0; i < 6; i++) {
    g_autofree naive_local *term = clover_term(links, i % 2);
    g_auto(sample) s = { 0 };
    lq_layout layout = LQ_INIT(lq_layout);
    MUST(clover_sample(&s, &layout, i / 2, term, 64));
    MUST(move_values(&s, &layout, s.values, true));
    MUST(lq_operator_set_clover(theirs, s.clover, i % 2));
    MUST(fixture_gauge_import(gauge, links)); /* the term outlives a change of the links */
    MUST(lq_solve(theirs, x, b, &solve, NULL));
    AT_MOST(fixture_field_error(x, want), 1e-10, "order %d, inverse %d", i / 2, i % 2);
  }
  MUST(lq_operator_set_clover(theirs, NULL, false));
  MUST(lq_solve(theirs, x, b, &solve, NULL));
  CU_ASSERT(fixture_field_error(x, want) > 1e-3);
}

TEST(layout, refusals) {
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_clover) clover = NULL;
  g_autoptr(lq_operator) op = NULL;
  lq_layout good = LQ_INIT(lq_layout);
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  MUST(lq_clover_new(test_context(), size, NULL, &clover));
  MUST(lq_operator_new(gauge, NULL, &op));
  g_autofree double *zeros = g_new0(double, 72 * naive_volume(size));
  REFUSED(lq_gauge_export_as(gauge, &good, zeros), LQ_ERR_ARGUMENT, "parity_stride is 0");
  REFUSED(lq_gauge_layout(gauge, (lq_gauge_order)99, &good), LQ_ERR_ARGUMENT, "no order");
  MUST(lq_gauge_layout(gauge, LQ_GAUGE_MILC, &good));
  REFUSED(lq_gauge_export_as(gauge, &good, lq_context_rank(test_context()) == 0 ? NULL : zeros), LQ_ERR_ARGUMENT,
          "NULL");
  REFUSED(lq_gauge_export_as(gauge, &good, (char *)zeros + 4), LQ_ERR_ARGUMENT, "aligned");
  lq_layout bad[5] = { good, good, good, good, good };
  const char *const words[5] = { "precision", "kappa does not apply", "reaches", "reaches", "scale" };
  bad[0].precision = 16;
  bad[1].kappa = 0.1;
  bad[2].offset = -1;
  bad[3].site_stride = INT64_MAX;
  bad[4].scale = NAN;
  for (int i = 0; i < 5; i++) REFUSED(lq_gauge_export_as(gauge, &bad[i], zeros), LQ_ERR_ARGUMENT, words[i]);
  REFUSED(lq_layout_in_structs(&good, 580, 0), LQ_ERR_ARGUMENT, "multiples");
  REFUSED(lq_layout_in_structs(&good, 584, 16), LQ_ERR_ARGUMENT, "do not fit");
  REFUSED(lq_operator_set_clover(op, clover, false), LQ_ERR_ARGUMENT, "LQ_CLOVER");
  MUST(lq_clover_layout(clover, LQ_CLOVER_PACKED, &good));
  MUST(lq_clover_import_as(clover, &good, zeros));
  REFUSED(lq_clover_invert(clover, clover), LQ_ERR_ARGUMENT, "singular");
}
