#include "core/conformance/naive/local.h"

static const double complex gammas[4][16] = {
  { 0, 0, 0, I, 0, 0, I, 0, 0, -I, 0, 0, -I, 0, 0, 0 },
  { 0, 0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0 },
  { 0, 0, I, 0, 0, 0, 0, -I, -I, 0, 0, 0, 0, I, 0, 0 },
  { 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0 },
};

void naive_gamma(int mu, double complex out[16]) {
  if (mu < 4) {
    memcpy(out, gammas[mu], sizeof gammas[mu]);
    return;
  }
  double complex xy[16];
  double complex zt[16];
  naive_multiply(4, xy, gammas[0], gammas[1]);
  naive_multiply(4, zt, gammas[2], gammas[3]);
  naive_multiply(4, out, xy, zt);
}

static size_t matrix_length(const naive_local *local) { return (size_t)local->rows * (size_t)local->rows; }

naive_local *naive_local_zero(int rows, size_t sites) {
  naive_local *local = g_malloc0(sizeof(naive_local) + sites * (size_t)rows * (size_t)rows * sizeof(double complex));
  local->rows = rows;
  local->sites = sites;
  return local;
}

naive_local *naive_local_clover(const naive_gauge *gauge, double csw) {
  naive_local *clover = naive_local_zero(12, naive_volume(gauge->size));
  for (int mu = 0; mu < 4; mu++)
    for (int nu = mu + 1; nu < 4; nu++) {
      double complex spin[16];
      naive_multiply(4, spin, gammas[mu], gammas[nu]);
      for (size_t site = 0; site < clover->sites; site++) {
        const naive_matrix f = naive_field_strength(gauge, naive_point_of(gauge->size, site), mu, nu);
        double complex *entry = clover->entries + 144 * site;
        for (int i = 0; i < 12; i++)
          for (int j = 0; j < 12; j++) *entry++ -= csw / 2 * spin[i / 3 * 4 + j / 3] * f.e[i % 3 * 3 + j % 3];
      }
    }
  return clover;
}

naive_local *naive_local_product(const naive_local *a, const naive_local *b) {
  naive_local *out = naive_local_zero(a->rows, a->sites);
  for (size_t i = 0; i < a->sites * matrix_length(a); i += matrix_length(a))
    naive_multiply(a->rows, out->entries + i, a->entries + i, b->entries + i);
  return out;
}

naive_local *naive_local_inverse(const naive_local *local) {
  naive_local *out = naive_local_zero(local->rows, local->sites);
  for (size_t i = 0; i < local->sites * matrix_length(local); i += matrix_length(local))
    naive_invert(local->rows, out->entries + i, local->entries + i);
  return out;
}

naive_local *naive_local_scaled(const naive_local *local, double factor) {
  naive_local *out = naive_local_zero(local->rows, local->sites);
  for (size_t i = 0; i < local->sites * matrix_length(local); i++) out->entries[i] = factor * local->entries[i];
  return out;
}

void naive_local_shift(naive_local *local, double diagonal, double twist) {
  double complex g5[16];
  naive_gamma(4, g5);
  const int colours = local->sites > 1 ? 3 : 1;
  double complex *entry = local->entries;
  for (size_t site = 0; site < local->sites; site++)
    for (int i = 0; i < local->rows; i++)
      for (int j = 0; j < local->rows; j++, entry++) {
        const bool only_spins_differ = i % colours == j % colours && i / colours / 4 == j / colours / 4;
        if (i == j) *entry += diagonal;
        if (only_spins_differ) *entry += I * twist * g5[i / colours % 4 * 4 + j / colours % 4];
      }
}

void naive_local_couple(naive_local *local, int to, int from, int chirality, double complex factor) {
  double complex g5[16];
  naive_gamma(4, g5);
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      local->entries[(4 * to + i) * local->rows + 4 * from + j] += factor * ((i == j) + chirality * g5[4 * i + j]) / 2;
}

naive_field *naive_local_apply(const naive_local *local, const naive_field *in, bool dagger) {
  naive_field *out = naive_field_zero(in->size, in->shape);
  const size_t rows = (size_t)local->rows;
  const size_t spectators = local->sites > 1 ? 1 : (size_t)in->shape.colours;
  const size_t length = naive_field_length(in);
  for (size_t start = 0; start < length; start += rows * spectators) {
    const size_t site = local->sites > 1 ? start / naive_offset(in, 1, 0) : 0;
    const double complex *matrix = local->entries + site * rows * rows;
    for (size_t i = 0; i < rows; i++)
      for (size_t j = 0; j < rows; j++) {
        const double complex entry = dagger ? conj(matrix[j * rows + i]) : matrix[i * rows + j];
        for (size_t k = 0; k < spectators && entry != 0; k++)
          out->values[start + i * spectators + k] += entry * in->values[start + j * spectators + k];
      }
  }
  return out;
}
