#include "core/conformance/naive/observables.h"

#include <math.h>

static double trace_of_product(naive_matrix a, naive_matrix b) { return creal(naive_trace(naive_product(a, b))); }

static void add_planes(const naive_gauge *gauge, naive_point x, naive_observables *sums) {
  naive_matrix f[4][4];
  for (int mu = 0; mu < 4; mu++)
    for (int nu = mu + 1; nu < 4; nu++) {
      sums->plaquette[nu == 3] +=
        creal(naive_trace(naive_path(gauge, x, (int[]){ mu + 1, nu + 1, -mu - 1, -nu - 1, 0 })));
      f[mu][nu] = naive_traceless(naive_field_strength(gauge, x, mu, nu));
      sums->energy_charge[0] -= trace_of_product(f[mu][nu], f[mu][nu]);
    }
  sums->energy_charge[1] -=
    trace_of_product(f[0][1], f[2][3]) - trace_of_product(f[0][2], f[1][3]) + trace_of_product(f[0][3], f[1][2]);
}

naive_matrix naive_time_line(const naive_gauge *gauge, naive_point start) {
  naive_matrix line = naive_unit();
  for (int t = 0; t < gauge->size[3]; t++) line = naive_product(line, naive_link(gauge, naive_step(start, 3, t), 3));
  return line;
}

naive_observables naive_measure(const naive_gauge *gauge) {
  naive_observables sums = { .unitarity = 0 };
  for (size_t site = 0; site < naive_volume(gauge->size); site++) {
    const naive_point x = naive_point_of(gauge->size, site);
    add_planes(gauge, x, &sums);
    for (int mu = 0; mu < 4; mu++) {
      const naive_matrix u = naive_link(gauge, x, mu);
      const naive_matrix defect = naive_sum(1, naive_product(u, naive_dagger(u)), -1, naive_unit());
      sums.det_trace[0] += naive_det(u);
      sums.det_trace[1] += naive_trace(u);
      for (int i = 0; i < 9; i++) sums.unitarity = fmax(sums.unitarity, cabs(defect.e[i]));
    }
    if (x.x[3] == 0) sums.polyakov += naive_trace(naive_time_line(gauge, x));
  }
  return sums;
}

naive_gauge *naive_flow_generators(const naive_gauge *gauge, double plaquettes, double rectangles) {
  naive_gauge *z = naive_gauge_copy(gauge);
  for (size_t i = 0; i < 4 * naive_volume(gauge->size); i++) {
    const naive_point x = naive_point_of(gauge->size, i / 4);
    const int m = (int)(i % 4) + 1;
    naive_matrix sum = { { 0 } };
    for (int n = -4; n <= 4; n++) {
      if (n == 0 || abs(n) == m) continue;
      sum = naive_sum(1, sum, -plaquettes, naive_path(gauge, x, (int[]){ m, n, -m, -n, 0 }));
      const int loops[3][7] = { { m, n, n, -m, -n, -n }, { m, m, n, -m, -m, -n }, { m, n, -m, -m, -n, m } };
      for (int k = 0; k < 3 && rectangles != 0; k++)
        sum = naive_sum(1, sum, -rectangles, naive_path(gauge, x, loops[k]));
    }
    z->links[i] = naive_traceless(sum);
  }
  return z;
}
