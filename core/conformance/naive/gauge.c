#include "core/conformance/naive/gauge.h"

#include <math.h>

static naive_matrix draw_link(GRand *random, naive_links kind) {
  if (kind == NAIVE_UNIT) return naive_unit();
  if (kind != NAIVE_DIAGONAL) return naive_random_su3(random, kind == NAIVE_SMOOTH ? 0.2 : 1e3);
  const double a = g_rand_double_range(random, -G_PI, G_PI);
  const double b = g_rand_double_range(random, -G_PI, G_PI);
  return (naive_matrix){ { cexp(I * a), 0, 0, 0, cexp(I * b), 0, 0, 0, cexp(-I * (a + b)) } };
}

static size_t gauge_bytes(const int size[4]) {
  return sizeof(naive_gauge) + 4 * naive_volume(size) * sizeof(naive_matrix);
}

naive_gauge *naive_gauge_new(const int size[4], naive_links kind, unsigned seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  naive_gauge *gauge = g_malloc(gauge_bytes(size));
  memcpy(gauge->size, size, sizeof gauge->size);
  for (size_t i = 0; i < 4 * naive_volume(size); i++) gauge->links[i] = draw_link(random, kind);
  return gauge;
}

naive_gauge *naive_gauge_copy(const naive_gauge *gauge) {
  return memcpy(g_malloc(gauge_bytes(gauge->size)), gauge, gauge_bytes(gauge->size));
}

void naive_gauge_spoil(naive_gauge *gauge, double size) {
  g_autoptr(GRand) random = g_rand_new_with_seed(99);
  double *reals = (double *)gauge->links;
  for (size_t i = 0; i < 72 * naive_volume(gauge->size); i++) reals[i] += g_rand_double_range(random, -size, size);
}

void naive_gauge_open(naive_gauge *gauge) {
  for (size_t site = 0; site < naive_volume(gauge->size); site++)
    if (naive_point_of(gauge->size, site).x[3] == gauge->size[3] - 1)
      gauge->links[4 * site + 3] = (naive_matrix){ { 0 } };
}

naive_matrix naive_link(const naive_gauge *gauge, naive_point point, int mu) {
  return gauge->links[4 * naive_site(gauge->size, point) + (size_t)mu];
}

double *naive_gauge_block(const naive_gauge *gauge, const lq_geometry *geometry) {
  g_autoptr(GArray) sites = naive_block_sites(geometry, LQ_SITES_ALL);
  double *block = g_new(double, 72 * (size_t)sites->len);
  for (size_t i = 0; i < sites->len; i++)
    memcpy(block + 72 * i, &gauge->links[4 * g_array_index(sites, size_t, i)], 4 * sizeof(naive_matrix));
  return block;
}

naive_matrix naive_path(const naive_gauge *gauge, naive_point start, const int *steps) {
  naive_matrix product = naive_unit();
  for (const int *step = steps; *step; step++) {
    const int mu = abs(*step) - 1;
    const naive_point end = naive_step(start, mu, *step > 0 ? 1 : -1);
    const naive_matrix link = *step > 0 ? naive_link(gauge, start, mu) : naive_dagger(naive_link(gauge, end, mu));
    product = step == steps ? link : naive_product(product, link);
    start = end;
  }
  return product;
}

naive_matrix naive_field_strength(const naive_gauge *gauge, naive_point point, int mu, int nu) {
  const int turn[4] = { mu + 1, nu + 1, -mu - 1, -nu - 1 };
  naive_matrix leaves = { { 0 } };
  for (int k = 0; k < 4; k++) {
    const int steps[] = { turn[k], turn[(k + 1) % 4], turn[(k + 2) % 4], turn[(k + 3) % 4], 0 };
    leaves = naive_sum(1, leaves, 1, naive_path(gauge, point, steps));
  }
  return naive_sum(1.0 / 8, leaves, -1.0 / 8, naive_dagger(leaves));
}

int naive_colours(lq_representation representation) {
  return representation == LQ_ADJOINT ? 8 : representation == LQ_SYMMETRIC ? 6 : 3;
}

#define R M_SQRT1_2
#define S (M_SQRT1_2 / 1.7320508075688772935)
static const naive_matrix bases[4][8] = {
  [LQ_ADJOINT] = { { { 0, R, 0, R, 0, 0, 0, 0, 0 } },
                   { { 0, 0, R, 0, 0, 0, R, 0, 0 } },
                   { { 0, 0, 0, 0, 0, R, 0, R, 0 } },
                   { { 0, CMPLX(0, -R), 0, CMPLX(0, R), 0, 0, 0, 0, 0 } },
                   { { 0, 0, CMPLX(0, -R), 0, 0, 0, CMPLX(0, R), 0, 0 } },
                   { { 0, 0, 0, 0, 0, CMPLX(0, -R), 0, CMPLX(0, R), 0 } },
                   { { R, 0, 0, 0, -R, 0, 0, 0, 0 } },
                   { { S, 0, 0, 0, S, 0, 0, 0, -2 * S } } },
  [LQ_SYMMETRIC] = { { { 0, R, 0, R, 0, 0, 0, 0, 0 } },
                     { { 0, 0, R, 0, 0, 0, R, 0, 0 } },
                     { { 0, 0, 0, 0, 0, R, 0, R, 0 } },
                     { { 1, 0, 0, 0, 0, 0, 0, 0, 0 } },
                     { { 0, 0, 0, 0, 1, 0, 0, 0, 0 } },
                     { { 0, 0, 0, 0, 0, 0, 0, 0, 1 } } },
  [LQ_ANTISYMMETRIC] = { { { 0, R, 0, -R, 0, 0, 0, 0, 0 } },
                         { { 0, 0, R, 0, 0, 0, -R, 0, 0 } },
                         { { 0, 0, 0, 0, 0, R, 0, -R, 0 } } },
};
#undef R
#undef S

void naive_represent(lq_representation representation, naive_matrix link, double complex *out) {
  if (representation == LQ_FUNDAMENTAL) {
    memcpy(out, link.e, sizeof link.e);
    return;
  }
  const int n = naive_colours(representation);
  naive_matrix right = naive_dagger(link);
  for (int i = 0; i < 9 && representation != LQ_ADJOINT; i++) right.e[i] = conj(right.e[i]);
  for (int b = 0; b < n; b++) {
    const naive_matrix moved = naive_product(naive_product(link, bases[representation][b]), right);
    for (int a = 0; a < n; a++) {
      out[a * n + b] = 0;
      for (int i = 0; i < 9; i++) out[a * n + b] += conj(bases[representation][a].e[i]) * moved.e[i];
    }
  }
}

static naive_matrix fat_link(const naive_gauge *gauge, naive_point x, int m, const double weight[5]) {
  naive_matrix sum = naive_sum(0, naive_unit(), weight[0], naive_path(gauge, x, (int[]){ m, 0 }));
  for (int a = -4; a <= 4; a++) {
    if (a == 0 || abs(a) == m) continue;
    sum = naive_sum(1, sum, weight[1], naive_path(gauge, x, (int[]){ a, m, -a, 0 }));
    sum = naive_sum(1, sum, weight[4], naive_path(gauge, x, (int[]){ a, a, m, -a, -a, 0 }));
    for (int b = -4; b <= 4; b++) {
      if (b == 0 || abs(b) == m || abs(b) == abs(a) || (weight[2] == 0 && weight[3] == 0)) continue;
      sum = naive_sum(1, sum, weight[2], naive_path(gauge, x, (int[]){ a, b, m, -b, -a, 0 }));
      const int last = 10 - m - abs(a) - abs(b);
      for (int c = -last; c <= last; c += 2 * last)
        sum = naive_sum(1, sum, weight[3], naive_path(gauge, x, (int[]){ a, b, c, m, -c, -b, -a, 0 }));
    }
  }
  return sum;
}

naive_gauge *naive_fat_links(const naive_gauge *gauge, const double weight[5]) {
  naive_gauge *fat = naive_gauge_copy(gauge);
  for (size_t i = 0; i < 4 * naive_volume(gauge->size); i++)
    fat->links[i] = fat_link(gauge, naive_point_of(gauge->size, i / 4), (int)(i % 4) + 1, weight);
  return fat;
}

naive_gauge *naive_long_links(const naive_gauge *gauge, double weight) {
  naive_gauge *straight = naive_gauge_copy(gauge);
  for (size_t i = 0; i < 4 * naive_volume(gauge->size); i++) {
    const int m = (int)(i % 4) + 1;
    const naive_matrix three = naive_path(gauge, naive_point_of(gauge->size, i / 4), (int[]){ m, m, m, 0 });
    straight->links[i] = naive_sum(0, naive_unit(), weight, three);
  }
  return straight;
}

/* Newton's iteration for the polar factor, which converges quadratically from any regular matrix. */
void naive_project_u3(naive_gauge *gauge) {
  for (size_t i = 0; i < 4 * naive_volume(gauge->size); i++) {
    naive_matrix *w = &gauge->links[i];
    double change = 1;
    for (int step = 0; step < 100 && change > 1e-10; step++) {
      const naive_matrix before = *w;
      naive_matrix inverse;
      naive_invert(3, inverse.e, before.e);
      *w = naive_sum(0.5, before, 0.5, naive_dagger(inverse));
      change = naive_difference((const double *)w->e, (const double *)before.e, 18);
    }
  }
}
