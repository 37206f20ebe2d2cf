/* Point-source propagators on unit links, against their closed forms as sums over momenta. */
#include "tests/support/problem.h"

#include <math.h>

/* The propagator of one momentum, on the source in spin 0, is scalar + sum_mu vector[mu] g_mu. */
typedef struct mode {
  double complex scalar, vector[4];
} mode;

/* The physical domain-wall propagator (D^-1 - 1) / (1 - m), where W has the eigenvalue @p w. D is the overlap operator
 * (1 + m) / 2 + (1 - m) / 2 X eps(|X|) / |X|, with X = (b + c) W / (2 + (b - c) W) and the polar approximation eps. */
static double complex domain_wall(const lq_operator_options *o, double complex w) {
  const double complex x = o->action == LQ_MOBIUS ? (o->b + o->c) * w / (2 + (o->b - o->c) * w) : w / (2 + w);
  double complex plus = 1;
  double complex minus = 1;
  for (size_t s = 0; s < (size_t)o->ls; s++) {
    const double complex omega = o->omega ? CMPLX(o->omega[2 * s], o->omega[2 * s + 1]) : 1;
    plus *= omega + cabs(x);
    minus *= omega - cabs(x);
  }
  const double complex overlap = (1 + o->mass) / 2 + (1 - o->mass) / 2 * x / cabs(x) * (plus - minus) / (plus + minus);
  return (1 / overlap - 1) / (1 - o->mass);
}

static double derivative(const lq_operator_options *o, double p) {
  if (o->action != LQ_ASQTAD && o->action != LQ_HISQ) return sin(p);
  const double u = o->u0 != 0 ? 1 / (o->u0 * o->u0) : 1;
  const double fat = o->action == LQ_HISQ ? (9 + o->naik_epsilon) / 8 : (5 + 3 * u + u * u * u) / 8;
  return fat * sin(p) - u * (1 + o->naik_epsilon) / 24 * sin(3 * p);
}

static mode free_mode(const lq_operator_options *o, const double p[4], bool staggered) {
  double w = o->ls ? -o->m5 : o->mass;
  double length2 = 0;
  for (int mu = 0; mu < 4; mu++) {
    w += staggered ? 0 : 1 - cos(p[mu]);
    length2 += pow(derivative(o, p[mu]), 2);
  }
  /* Spin 0 has g5 = 1. */
  double complex scalar = (w - I * o->mu) / (w * w + length2 + o->mu * o->mu);
  double complex slope = -I / (w * w + length2 + o->mu * o->mu);
  if (o->ls) {
    const double complex up = domain_wall(o, w + I * sqrt(length2));
    const double complex down = domain_wall(o, w - I * sqrt(length2));
    scalar = (up + down) / 2;
    slope = (up - down) / (2 * sqrt(length2));
  }
  mode result = { .scalar = scalar };
  for (int mu = 0; mu < 4; mu++) result.vector[mu] = slope * derivative(o, p[mu]);
  return result;
}

/* Add the plane wave of one momentum to colour 0 of the first flavour, or with G-parity in x, of both. */
static void add_wave(naive_field *field, const double p[4], const mode *wave) {
  double complex spinor[4] = { wave->scalar };
  for (int mu = 0; mu < 4; mu++) {
    double complex gamma[16];
    naive_gamma(mu, gamma);
    for (size_t i = 0; i < 4; i++) spinor[i] += wave->vector[mu] * gamma[4 * i];
  }
  const size_t count = naive_volume(field->size) * (size_t)field->shape.flavours;
  for (size_t i = 0; i < count; i++) {
    const size_t flavour = i % (size_t)field->shape.flavours;
    const naive_point point = naive_point_of(field->size, i / (size_t)field->shape.flavours);
    double angle = p[0] * (double)flavour * field->size[0];
    double complex staggered = wave->scalar;
    for (int mu = 0, sign = 1; mu < 4; sign *= point.x[mu++] % 2 ? -1 : 1) {
      angle += p[mu] * point.x[mu];
      staggered += sign * wave->vector[mu];
    }
    const double complex phase = CMPLX(cos(angle), sin(angle)) / (double)count;
    for (size_t spin = 0; spin < (size_t)field->shape.spins; spin++)
      field->values[(i * (size_t)field->shape.spins + spin) * (size_t)field->shape.colours] +=
        phase * (field->shape.spins == 1 ? staggered : spinor[spin]);
  }
}

/* G-parity in x is one antiperiodic lattice of twice the length. */
static naive_field *closed_form(const lq_operator_options *o, const int size[4], naive_shape shape) {
  naive_field *field = naive_field_zero(size, shape);
  const int whole[4] = { size[0] * shape.flavours, size[1], size[2], size[3] };
  for (size_t k = 0; k < naive_volume(whole); k++) {
    double p[4];
    for (int mu = 0; mu < 4; mu++) {
      const bool antiperiodic = mu == 3 ? !o->periodic_time : o->gparity >> mu & 1;
      p[mu] = (G_PI * (2 * naive_point_of(whole, k).x[mu] + antiperiodic) + o->boundary_angle[mu]) / whole[mu];
    }
    const mode wave = free_mode(o, p, shape.spins == 1);
    add_wave(field, p, &wave);
  }
  return field;
}

static void check_free_field(problem_action action) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_get(action, problem_solver_size, NAIVE_UNIT, 1), (rig_options){ 0 }));
  naive_shape shape = r.problem->dirac->shape;
  shape.ls = 1;
  g_autofree naive_field *point = naive_field_zero(problem_solver_size, shape);
  point->values[0] = 1;
  lq_solve_options options = LQ_INIT(lq_solve_options);
  options.tolerance = 1e-12;
  g_autoptr(lq_field) physical = NULL;
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  const bool five = r.problem->options.ls > 0;
  MUST(fixture_field_new(r.context, point, LQ_SITES_ALL, 64, &physical));
  MUST(lq_operator_new_field(r.op, LQ_SITES_ALL, 64, 1, &b));
  MUST(lq_field_new_like(b, &x));
  MUST(five ? lq_operator_embed_source(r.op, b, physical) : lq_field_copy(b, physical));
  MUST(lq_solve(r.op, x, b, &options, NULL));
  MUST(five ? lq_operator_extract_solution(r.op, physical, x, false) : lq_field_copy(physical, x));
  g_autofree naive_field *want = closed_form(&r.problem->options, problem_solver_size, shape);
  AT_MOST(fixture_field_error(physical, want), 1e-10, "%s", r.name);
}

TEST(free_wilson, plain) { check_free_field(WILSON); }
TEST(free_wilson, clover) { check_free_field(CLOVER); }
TEST(free_wilson, boundary_angles) { check_free_field(ANGLES); }
TEST(free_twisted, twisted_mass) { check_free_field(TWISTED_MASS); }
TEST(free_twisted, gparity) { check_free_field(GPARITY_X); }
TEST(free_representations, adjoint) { check_free_field(ADJOINT); }
TEST(free_representations, symmetric) { check_free_field(SYMMETRIC); }
TEST(free_domain_wall, shamir) { check_free_field(SHAMIR); }
TEST(free_domain_wall, mobius) { check_free_field(MOBIUS); }
TEST(free_zmobius, complex_coefficients) { check_free_field(ZMOBIUS); }
TEST(free_staggered, one_link) { check_free_field(STAGGERED); }
TEST(free_staggered, asqtad) { check_free_field(ASQTAD); }
TEST(free_staggered, hisq) { check_free_field(HISQ); }
