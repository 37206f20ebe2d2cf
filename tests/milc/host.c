#include "tests/milc/host.h"

#include <stdio.h>
#include <unistd.h>

int host_size[4];
const int host_usual_size[4] = { 4, 6, 4, 6 };
const double host_first_weights[6] = { 1.0 / 8, 0, -1.0 / 16, 1.0 / 64, -1.0 / 384, 0 };
const double host_second_weights[6] = { 1, -1.0 / 24, -1.0 / 16, 1.0 / 64, -1.0 / 384, -1.0 / 8 };

static int grid[4];

host_job host_start(const int size[4]) {
  const int ranks = lq_context_rank_count(test_context());
  if (ranks != 1 && ranks != 2 && ranks != 4) return false;
  memcpy(grid, (const int[]){ 1, ranks == 4 ? 2 : 1, 1, ranks > 1 ? 2 : 1 }, sizeof grid);
  memcpy(host_size, size, sizeof host_size);
  qudaInit((QudaInitArgs_t){ QUDA_SUMMARIZE, { host_size, grid, 0 } });
  return true;
}

/* What qudaFinalize() prints. */
static char *finalize(void) {
  char *text = g_malloc0(BUFSIZ);
  FILE *log = tmpfile();
  const int kept = dup(STDERR_FILENO);
  g_assert(log && kept >= 0);
  dup2(fileno(log), STDERR_FILENO);
  qudaFinalize();
  dup2(kept, STDERR_FILENO);
  close(kept);
  CU_ASSERT(pread(fileno(log), text, BUFSIZ - 1, 0) >= 0);
  fclose(log);
  return text;
}

void host_stop(const host_job *job) {
  if (*job) g_free(finalize());
}

void host_check_summary(const char *call, int count, int rebuilds) {
  g_autofree char *text = finalize();
  g_autofree char *pattern = g_strdup_printf("lattiq: %s +%d +%d ", call, count, rebuilds);
  const bool found = g_regex_match_simple(pattern, text, 0, 0);
  AT_MOST(lq_context_rank(test_context()) == 0 && !found, 0, "'%s' is not in\n%s", pattern, text);
}

size_t host_sites(void) { return naive_volume(host_size) / naive_volume(grid); }

/* Where this rank's array has a site of the whole lattice, or -1. */
static long place_of(size_t site) {
  const naive_point point = naive_point_of(host_size, site);
  long rank = 0;
  long number = 0;
  for (int mu = 3; mu >= 0; mu--) {
    const int extent = host_size[mu] / grid[mu];
    rank = rank * grid[mu] + point.x[mu] / extent;
    number = number * extent + point.x[mu] % extent;
  }
  if (rank != lq_context_rank(test_context())) return -1;
  return (number + (naive_covers(LQ_SITES_ODD, point) ? (long)host_sites() : 0)) / 2;
}

void *host_array(int precision, const void *values, size_t reals) {
  void *array = g_malloc(host_sites() * reals * 4 * (size_t)precision);
  for (size_t site = 0; site < naive_volume(host_size); site++) {
    const long place = place_of(site);
    for (size_t i = 0; i < reals && place >= 0; i++) {
      const double value = ((const double *)values)[site * reals + i];
      if (precision == 1) ((float *)array)[(size_t)place * reals + i] = (float)value;
      if (precision == 2) ((double *)array)[(size_t)place * reals + i] = value;
    }
  }
  return array;
}

void host_gather(void *values, size_t reals, int precision, const void *array) {
  double *all = memset(values, 0, naive_volume(host_size) * reals * sizeof *all);
  for (size_t site = 0; site < naive_volume(host_size); site++) {
    const long place = place_of(site);
    for (size_t i = 0; i < reals && place >= 0; i++) {
      const size_t at = (size_t)place * reals + i;
      all[site * reals + i] = precision == 1 ? ((const float *)array)[at] : ((const double *)array)[at];
    }
  }
  MUST(lq_reduce(test_context(), all, naive_volume(host_size) * reals, LQ_REDUCE_SUM));
}

naive_field *host_random_vector(int spins, unsigned seed) {
  return naive_field_random(host_size, (naive_shape){ 1, 1, 1, spins, 3 }, seed);
}

naive_field *host_vector_gather(int precision, const void *array, int spins) {
  naive_field *field = host_random_vector(spins, 0);
  host_gather(field->values, 6 * (size_t)spins, precision, array);
  return field;
}

double host_links_error(int precision, const void *array, const naive_gauge *want) {
  g_autofree naive_gauge *got = naive_gauge_copy(want);
  host_gather(got->links, 72, precision, array);
  return naive_difference((const double *)got->links, (const double *)want->links, 72 * naive_volume(host_size));
}

typedef struct momentum {
  double complex p01, p02, p12;
  double diagonal[3], pad;
} momentum;

void *host_momenta(int precision, const naive_gauge *momenta) {
  g_autofree momentum *all = g_new0(momentum, 4 * naive_volume(host_size));
  for (size_t i = 0; i < 4 * naive_volume(host_size); i++) {
    const double complex *p = momenta->links[i].e;
    all[i] = (momentum){ p[1], p[2], p[5], { cimag(p[0]), cimag(p[4]), cimag(p[8]) }, 0 };
  }
  return host_array(precision, all, 40);
}

naive_gauge *host_momenta_gather(int precision, const void *array) {
  g_autofree momentum *all = g_new0(momentum, 4 * naive_volume(host_size));
  naive_gauge *momenta = naive_gauge_new(host_size, NAIVE_UNIT, 0);
  bool padded = true;
  host_gather(all, 40, precision, array);
  for (size_t i = 0; i < 4 * naive_volume(host_size); i++) {
    const momentum p = all[i];
    momenta->links[i] = (naive_matrix){ { I * p.diagonal[0], p.p01, p.p02, -conj(p.p01), I * p.diagonal[1], p.p12,
                                          -conj(p.p02), -conj(p.p12), I * p.diagonal[2] } };
    padded &= p.pad == 0;
  }
  CU_ASSERT(padded);
  return momenta;
}

naive_gauge *host_random_momenta(unsigned seed) {
  naive_gauge *momenta = naive_gauge_new(host_size, NAIVE_RANDOM, seed);
  for (size_t i = 0; i < 4 * naive_volume(host_size); i++) momenta->links[i] = naive_traceless(momenta->links[i]);
  return momenta;
}

naive_gauge *host_signed(const naive_gauge *links) {
  naive_gauge *copy = naive_gauge_copy(links);
  for (size_t i = 0; i < 4 * naive_volume(host_size); i++) {
    const naive_point at = naive_point_of(host_size, i / 4);
    const int flips[4] = { at.x[3], at.x[3] + at.x[0], at.x[3] + at.x[0] + at.x[1], at.x[3] == host_size[3] - 1 };
    copy->links[i] = naive_sum(flips[i % 4] % 2 ? -1 : 1, links->links[i], 0, naive_unit());
  }
  return copy;
}

void host_turn(naive_gauge *links, int mu, int at, double complex phase) {
  for (size_t site = 0; site < naive_volume(host_size); site++) {
    naive_matrix *link = &links->links[4 * site + (size_t)mu];
    if (at < 0 || naive_point_of(host_size, site).x[mu] == at) *link = naive_sum(phase, *link, 0, naive_unit());
  }
}

naive_gauge *host_fat_links(const naive_gauge *thin, const double weights[6]) {
  return naive_fat_links(thin, (const double[]){ weights[0], weights[2], weights[3], weights[4], weights[5] });
}

naive_field *host_hop(const naive_gauge *fat, const naive_gauge *naik, const naive_field *in) {
  naive_field *out = naive_field_zero(host_size, in->shape);
  for (size_t site = 0; site < naive_volume(host_size); site++)
    for (int term = 0; term < (naik ? 16 : 8); term++) {
      const naive_gauge *links = term < 8 ? fat : naik;
      const int mu = term / 2 % 4;
      const int sign = term % 2 ? -1 : 1;
      const naive_point here = naive_point_of(host_size, site);
      const naive_point there = naive_step(here, mu, sign * (term < 8 ? 1 : 3));
      const naive_matrix u = sign > 0 ? naive_link(links, here, mu) : naive_dagger(naive_link(links, there, mu));
      for (size_t i = 0; i < 9; i++)
        out->values[3 * site + i / 3] += sign * u.e[i] * in->values[3 * naive_site(host_size, there) + i % 3];
    }
  return out;
}
