#include "core/conformance/naive/lattice.h"

#include <math.h>

size_t naive_volume(const int size[4]) { return (size_t)size[0] * (size_t)size[1] * (size_t)size[2] * (size_t)size[3]; }

size_t naive_site(const int size[4], naive_point point) {
  size_t site = 0;
  for (int mu = 3; mu >= 0; mu--) {
    int x = point.x[mu];
    while (x < 0) x += size[mu];
    while (x >= size[mu]) x -= size[mu];
    site = site * (size_t)size[mu] + (size_t)x;
  }
  return site;
}

naive_point naive_point_of(const int size[4], size_t site) {
  naive_point point;
  for (int mu = 0; mu < 4; mu++) {
    point.x[mu] = (int)(site % (size_t)size[mu]);
    site /= (size_t)size[mu];
  }
  return point;
}

naive_point naive_step(naive_point point, int mu, int distance) {
  point.x[mu] += distance;
  return point;
}

bool naive_covers(lq_sites sites, naive_point point) {
  return sites == LQ_SITES_ALL || ((point.x[0] + point.x[1] + point.x[2] + point.x[3]) & 1) == (int)sites;
}

GArray *naive_block_sites(const lq_geometry *geometry, lq_sites sites) {
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(size_t));
  for (size_t local = 0; local < naive_volume(geometry->local); local++) {
    naive_point point = naive_point_of(geometry->local, local);
    for (int mu = 0; mu < 4; mu++) point.x[mu] += geometry->origin[mu];
    const size_t site = naive_site(geometry->global, point);
    if (naive_covers(sites, point)) g_array_append_val(numbers, site);
  }
  return numbers;
}

void naive_multiply(int n, double complex *out, const double complex *a, const double complex *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double complex sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      out[i * n + j] = sum;
    }
}

void naive_adjoint(int n, double complex *out, const double complex *in) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) out[i * n + j] = conj(in[j * n + i]);
}

/* Gauss-Jordan elimination with partial pivoting, on the rows of (in | 1). */
void naive_invert(int n, double complex *out, const double complex *in) {
  const int width = 2 * n;
  g_autofree double complex *m = g_new0(double complex, (size_t)n *(size_t)width);
  for (int i = 0; i < n * n; i++) m[i / n * width + i % n] = in[i];
  for (int i = 0; i < n; i++) m[i * width + n + i] = 1;
  for (int k = 0; k < n; k++) {
    int pivot = k;
    for (int i = k + 1; i < n; i++)
      if (cabs(m[i * width + k]) > cabs(m[pivot * width + k])) pivot = i;
    const double complex scale = 1 / m[pivot * width + k];
    for (int j = 0; j < width; j++) {
      const double complex entry = scale * m[pivot * width + j];
      m[pivot * width + j] = m[k * width + j];
      m[k * width + j] = entry;
    }
    for (int i = 0; i < n; i++) {
      const double complex factor = m[i * width + k];
      for (int j = 0; j < width && i != k && factor != 0; j++) m[i * width + j] -= factor * m[k * width + j];
    }
  }
  for (int i = 0; i < n * n; i++) out[i] = m[i / n * width + n + i % n];
}

double naive_difference(const double *got, const double *want, size_t length) {
  double difference = 0;
  double largest = 0;
  for (size_t i = 0; i < length; i++) {
    const double here = fabs(got[i] - want[i]);
    if (isnan(here)) return INFINITY;
    if (here > difference) difference = here;
    if (fabs(want[i]) > largest) largest = fabs(want[i]);
  }
  return largest > 0 ? difference / largest : difference;
}
