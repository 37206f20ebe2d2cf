/* The restrictor and the prolongator against plain Gram-Schmidt, and coarse operators against R M P. */
#include "core/multigrid/coarse.h"
#include "tests/support/problem.h"
#include "tests/support/scratch.h"

#include <math.h>

enum { BATCH = 3 };

typedef struct step {
  int block[4];
  int vectors;
} step;

/* ---- The oracle's transfer ---- */

typedef struct naive_transfer {
  naive_field *basis;
  int size[4];
  size_t *home; /* for each number of one vector: 2 (the coarse site) + the coarse spin */
} naive_transfer;

static void naive_transfer_clear(naive_transfer *t) {
  g_free(t->basis);
  g_free(t->home);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(naive_transfer, naive_transfer_clear)

static double complex *entry(const naive_field *field, size_t number, int vector) {
  const size_t length = naive_vector_length(field->shape);
  return (double complex *)&field->values[(number / length * field->shape.batch + vector) * length + number % length];
}

static size_t numbers(const naive_field *field) { return naive_field_length(field) / field->shape.batch; }

static void naive_take_out(const naive_transfer *t, int earlier, int j) {
  g_autofree double complex *overlap = g_new0(double complex, 2 * naive_volume(t->size));
  for (size_t i = 0; i < numbers(t->basis); i++)
    overlap[t->home[i]] += conj(*entry(t->basis, i, earlier)) * *entry(t->basis, i, j);
  for (size_t i = 0; i < numbers(t->basis); i++)
    if (earlier < j)
      *entry(t->basis, i, j) -= overlap[t->home[i]] * *entry(t->basis, i, earlier);
    else
      *entry(t->basis, i, j) /= sqrt(creal(overlap[t->home[i]]));
}

static naive_transfer naive_transfer_new(const lq_field *vectors, const int block[4]) {
  naive_transfer t = { .basis = fixture_field_gather(vectors) };
  const naive_shape shape = t.basis->shape;
  const size_t length = naive_vector_length(shape);
  for (int mu = 0; mu < 4; mu++) t.size[mu] = t.basis->size[mu] / block[mu];
  t.home = g_new(size_t, numbers(t.basis));
  for (size_t i = 0; i < numbers(t.basis); i++) {
    naive_point point = naive_point_of(t.basis->size, i / length);
    const size_t spin = shape.spins == 1 ? naive_covers(LQ_SITES_ODD, point) : i % length >= length / 2;
    for (int mu = 0; mu < 4; mu++) point.x[mu] /= block[mu];
    t.home[i] = 2 * naive_site(t.size, point) + spin;
  }
  for (int j = 0; j < shape.batch; j++)
    for (int earlier = 0; earlier <= j; earlier++) naive_take_out(&t, earlier, j);
  return t;
}

/* Adds R fine to coarse, or P coarse to fine. */
static void naive_aggregate(const naive_transfer *t, naive_field *coarse, naive_field *fine, bool restricts) {
  const int n = t->basis->shape.batch;
  for (size_t i = 0; i < numbers(fine); i++)
    for (int j = 0; j < n; j++)
      for (int v = 0; v < fine->shape.batch; v++) {
        double complex *theirs = entry(coarse, t->home[i] * n + j, v);
        if (restricts)
          *theirs += conj(*entry(t->basis, i, j)) * *entry(fine, i, v);
        else
          *entry(fine, i, v) += *entry(t->basis, i, j) * *theirs;
      }
}

/* ---- One level ---- */

typedef struct level {
  const char *name;
  int precision; /* of the null vectors; the fields have at least 32 bits */
  lq_operator *op;
  lq_coarse_operator *finer, *coarse;
  lq_field *vectors;
  lq_transfer *transfer;
} level;

static void level_clear(level *l) {
  lq_coarse_operator_free(l->finer);
  lq_coarse_operator_free(l->coarse);
  lq_field_free(l->vectors);
  lq_transfer_free(l->transfer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(level, level_clear)

static naive_field *random_like(const lq_field *field, unsigned seed) {
  const lq_field_shape *s = &field->shape;
  return naive_field_random(lq_field_geometry(field)->global, (naive_shape){ s->batch, 1, 1, s->spins, s->colours },
                            seed);
}

static lq_status fill(lq_field *field, unsigned seed) {
  g_autofree naive_field *values = random_like(field, seed);
  return fixture_field_import(field, values);
}

static lq_status new_fine(const level *l, lq_sites sites, lq_field **out) {
  lq_field_shape shape = l->vectors->shape;
  shape.sites = sites;
  shape.batch = BATCH;
  return lq_field_create(l->vectors->lattice, l->vectors->backend, &shape, out);
}

static lq_status new_coarse(const level *l, lq_sites sites, lq_field **out) {
  return lq_transfer_new_field(l->transfer, sites, MAX(l->precision, 32), BATCH, out);
}

static void expect(const level *l, const lq_field *got, const naive_field *want, const char *what) {
  AT_MOST(fixture_field_error(got, want), 2 * naive_tolerance(l->precision), "%s, %d spins, %d vectors in %d bits: %s",
          l->name, l->vectors->shape.spins, l->vectors->shape.batch, l->precision, what);
}

static void expect_same(const level *l, const lq_field *got, const lq_field *want, const char *what) {
  g_autofree naive_field *values = fixture_field_gather(want);
  expect(l, got, values, what);
}

static void check_sites(const level *l, const naive_transfer *t, lq_sites sites) {
  g_autoptr(lq_field) fine = NULL;
  g_autoptr(lq_field) coarse = NULL;
  MUST(new_fine(l, sites, &fine));
  MUST(new_coarse(l, LQ_SITES_ALL, &coarse));
  MUST(fill(fine, 2));
  MUST(fill(coarse, 3)); /* which R must overwrite */
  g_autofree naive_field *psi = fixture_field_gather(fine);
  g_autofree naive_field *phi = fixture_field_gather(coarse);
  g_autofree naive_field *down = naive_field_zero(phi->size, phi->shape);
  g_autofree naive_field *up = naive_field_zero(psi->size, psi->shape);
  naive_aggregate(t, down, psi, true);
  naive_aggregate(t, phi, up, false);
  MUST(lq_transfer_restrict(l->transfer, coarse, fine));
  expect(l, coarse, down, "R");
  g_autofree naive_field *restricted = fixture_field_gather(coarse);
  MUST(fixture_field_import(coarse, phi));
  MUST(lq_transfer_prolong(l->transfer, fine, coarse));
  expect(l, fine, up, "P");
  g_autofree naive_field *prolonged = fixture_field_gather(fine);
  const double size = sqrt(creal(naive_field_dot(psi, psi, 0) * naive_field_dot(phi, phi, 0)));
  AT_MOST(cabs(naive_field_dot(phi, restricted, 0) - naive_field_dot(prolonged, psi, 0)) / size,
          naive_tolerance(MAX(l->precision, 32)) / 10, "%s: R is the adjoint of P", l->name);
  if (sites != LQ_SITES_ALL) return;
  MUST(lq_transfer_restrict(l->transfer, coarse, fine));
  expect(l, coarse, phi, "R P = 1");
}

static void check_transfer(const level *l) {
  g_auto(naive_transfer) t = naive_transfer_new(l->vectors, lq_transfer_block(l->transfer));
  const bool parities = lq_geometry_has_parities(lq_field_geometry(l->vectors));
  for (int sites = parities ? LQ_SITES_EVEN : LQ_SITES_ALL; sites <= LQ_SITES_ALL; sites++)
    check_sites(l, &t, (lq_sites)sites);
  g_autoptr(lq_field) coarse = NULL;
  g_autoptr(lq_field) back = NULL;
  MUST(lq_transfer_new_field(l->transfer, LQ_SITES_ALL, MAX(l->precision, 32), l->vectors->shape.batch, &coarse));
  MUST(lq_field_new_like(l->vectors, &back));
  MUST(lq_transfer_restrict(l->transfer, coarse, l->vectors));
  MUST(lq_transfer_prolong(l->transfer, back, coarse));
  expect_same(l, back, l->vectors, "P R B = B");
}

static void check_galerkin(level *l) {
  g_autoptr(lq_field) phi = NULL;
  g_autoptr(lq_field) got = NULL;
  g_autoptr(lq_field) fine = NULL;
  g_autoptr(lq_field) applied = NULL;
  MUST(l->finer ? lq_coarse_operator_coarsen(l->finer, l->transfer, &l->coarse)
                : lq_coarse_operator_new(l->op, l->transfer, &l->coarse));
  MUST(new_coarse(l, LQ_SITES_ALL, &phi));
  MUST(new_coarse(l, LQ_SITES_ALL, &got));
  MUST(new_fine(l, LQ_SITES_ALL, &fine));
  MUST(new_fine(l, LQ_SITES_ALL, &applied));
  MUST(fill(phi, 4));
  MUST(lq_coarse_operator_apply(l->coarse, got, phi));
  MUST(lq_transfer_prolong(l->transfer, fine, phi));
  MUST(l->finer ? lq_coarse_operator_apply(l->finer, applied, fine) : lq_operator_apply(l->op, applied, fine, false));
  MUST(lq_transfer_restrict(l->transfer, phi, applied));
  expect_same(l, got, phi, "R M P");
}

/* With b = M x, the reduced right-hand side is the scaled operator times x, and x is found again from its part. */
static void check_scaled(const level *l) {
  const lq_sites sites = lq_geometry_has_parities(&l->transfer->coarse->geometry) ? LQ_SITES_EVEN : LQ_SITES_ALL;
  g_autoptr(lq_field) x = NULL;
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) part = NULL;
  g_autoptr(lq_field) image = NULL;
  if (!l->coarse) return;
  MUST(new_coarse(l, LQ_SITES_ALL, &x));
  MUST(new_coarse(l, LQ_SITES_ALL, &b));
  MUST(new_coarse(l, sites, &part));
  MUST(new_coarse(l, sites, &image));
  MUST(fill(x, 5));
  MUST(lq_field_copy(part, x));
  MUST(lq_coarse_operator_apply(l->coarse, b, x));
  MUST(lq_coarse_operator_apply_scaled(l->coarse, image, part));
  MUST(lq_coarse_system_reduce(l->coarse, b));
  expect_same(l, image, b, "the scaled operator");
  MUST(lq_coarse_system_expand(l->coarse, b, part));
  expect_same(l, b, x, "the expanded solution");
}

enum { TRANSFER = 1, GALERKIN = 2, SCALED = 4, ALL = 7 };

static void check_levels(problem_action action, const int size[4], const step *steps, int count, int precision,
                         unsigned self_halo, unsigned checks) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_get(action, size, NAIVE_SMOOTH, 1), (rig_options){ .self_halo = self_halo }));
  g_auto(level) l = { .name = r.name, .precision = precision, .op = r.op };
  for (const step *s = steps; s < steps + count; s++) {
    const int bits = MAX(precision, 32);
    lq_transfer_options options = { sizeof options, .precision = precision };
    memcpy(options.block, s->block, sizeof options.block);
    g_clear_pointer(&l.vectors, lq_field_free);
    MUST(l.transfer ? lq_transfer_new_field(l.transfer, LQ_SITES_ALL, bits, s->vectors, &l.vectors)
                    : lq_operator_new_field(r.op, LQ_SITES_ALL, bits, s->vectors, &l.vectors));
    for (int mu = 0; mu < 4; mu++)
      if (lq_field_geometry(l.vectors)->local[mu] % s->block[mu] != 0) SKIP("a block does not divide the ranks' sites");
    g_clear_pointer(&l.transfer, lq_transfer_free);
    lq_coarse_operator_free(l.finer);
    l.finer = g_steal_pointer(&l.coarse);
    MUST(fill(l.vectors, 1));
    MUST(lq_transfer_new(l.vectors, &options, &l.transfer));
    CU_ASSERT(memcmp(lq_transfer_block(l.transfer), s->block, sizeof s->block) == 0);
    if (checks & TRANSFER) check_transfer(&l);
    if (checks & GALERKIN) check_galerkin(&l);
    if (checks & SCALED) check_scaled(&l);
  }
}

static const int usual_size[4] = { 8, 4, 4, 8 };
static const step usual_steps[] = { { { 2, 2, 1, 2 }, 6 }, { { 2, 1, 2, 1 }, 5 }, { { 1, 2, 1, 2 }, 4 } };

TEST(transfer, four_levels_in_64_bits) { check_levels(TWISTED_CLOVER, usual_size, usual_steps, 3, 64, 0, ALL); }
TEST(transfer, three_levels_in_32_bits) { check_levels(CLOVER, usual_size, usual_steps, 2, 32, 0, ALL); }
TEST(transfer, null_vectors_in_16_bits) { check_levels(ANGLES, usual_size, usual_steps, 2, 16, 0, ALL); }
TEST(transfer, halos) { check_levels(TWISTED_MASS, usual_size, usual_steps, 3, 32, 15, GALERKIN | SCALED); }
TEST(transfer, staggered) {
  check_levels(STAGGERED, usual_size, (const step[]){ { { 2, 2, 2, 2 }, 7 }, { { 2, 1, 1, 2 }, 6 } }, 2, 64, 0,
               TRANSFER | GALERKIN);
}

TEST(transfer_shapes, odd_blocks_and_odd_coarse_extents) {
  static const int size[4] = { 6, 6, 2, 6 };
  check_levels(WILSON, size, (const step[]){ { { 3, 3, 1, 3 }, 7 } }, 1, 64, 0, ALL);
  check_levels(CLOVER, size, (const step[]){ { { 2, 3, 2, 1 }, 5 }, { { 3, 1, 1, 3 }, 3 } }, 2, 32, 11, ALL);
}

TEST(transfer_shapes, long_links) {
  check_levels(ASQTAD, (const int[]){ 6, 4, 4, 12 }, (const step[]){ { { 3, 4, 4, 3 }, 6 } }, 1, 64, 8,
               TRANSFER | GALERKIN);
}

TEST(transfer_shapes, another_representation) {
  check_levels(ADJOINT, (const int[]){ 4, 2, 2, 4 }, (const step[]){ { { 2, 2, 2, 2 }, 6 } }, 1, 32, 0, ALL);
}

TEST(transfer_counts, up_to_96_vectors_and_colours) {
  static const int counts[] = { 24, 32, 64, 96 };
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
    const step steps[] = { { { 4, 2, 2, 2 }, counts[i] }, { { 1, 1, 1, 2 }, i == 0 ? 32 : 6 } };
    check_levels(WILSON, (const int[]){ 4, 2, 2, 8 }, steps, 2, i == 0 ? 16 : 32, 0, i < 2 ? ALL : TRANSFER | GALERKIN);
  }
}

TEST(transfer, refusals) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_get(WILSON, usual_size, NAIVE_SMOOTH, 1), (rig_options){ 0 }));
  g_auto(level) l = { .precision = 64 };
  g_autoptr(lq_field) coarse = NULL;
  lq_transfer_options options = { sizeof options, .block = { 3, 2, 2, 2 } };
  MUST(lq_operator_new_field(r.op, LQ_SITES_ALL, 64, 7, &l.vectors));
  REFUSED(lq_transfer_new(l.vectors, &options, &l.transfer), LQ_ERR_GEOMETRY, "does not divide");
  memcpy(options.block, (const int[]){ 1, 1, 1, 1 }, sizeof options.block);
  REFUSED(lq_transfer_new(l.vectors, &options, &l.transfer), LQ_ERR_GEOMETRY, "only 6");
  REFUSED(lq_transfer_new(l.vectors, NULL, &l.transfer), LQ_ERR_ARGUMENT, "lost rank");
  CU_ASSERT(fixture_logged(r.log, "blocks of"));
  MUST(fill(l.vectors, 1));
  MUST(lq_transfer_new(l.vectors, NULL, &l.transfer));
  MUST(new_coarse(&l, LQ_SITES_ALL, &coarse));
  REFUSED(lq_transfer_restrict(l.transfer, coarse, l.vectors), LQ_ERR_ARGUMENT, "batch");
  REFUSED(lq_transfer_prolong(l.transfer, coarse, coarse), LQ_ERR_ARGUMENT, "fine field");
  g_auto(scratch) place = scratch_new();
  const lq_layout layout = LQ_INIT(lq_layout);
  REFUSED(lq_field_write(coarse, place.path, NULL), LQ_ERR_UNSUPPORTED, "coarse");
  REFUSED(lq_field_export_as(coarse, &layout, place.path), LQ_ERR_UNSUPPORTED, "coarse");
  g_clear_pointer(&l.transfer, lq_transfer_free);
  MUST(lq_field_copy_vectors(l.vectors, 5, l.vectors, 2, 1));
  REFUSED(lq_transfer_new(l.vectors, NULL, &l.transfer), LQ_ERR_ARGUMENT, "lost rank");
}
