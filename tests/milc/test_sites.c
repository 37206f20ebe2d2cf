/* The calls on MILC's site structs. */
#include "core/conformance/naive/observables.h"
#include "tests/milc/host.h"

#include <math.h>

enum { LINK_OFFSET = 24, FILLING = 0x5a };

/* Structs with other bytes before, between and after the links and the momenta. */
typedef struct lattice {
  int precision, signs;
  naive_gauge *links, *momenta; /* without signs */
  QudaMILCSiteArg_t sites;
} lattice;

static size_t bytes_of(const lattice *l, size_t reals) { return reals * 4 * (size_t)l->precision; }
static char *member_at(const lattice *l, size_t site, size_t offset) {
  return (char *)l->sites.site + site * l->sites.size + offset;
}

static naive_gauge *as_stored(const lattice *l, const naive_gauge *links) {
  return l->signs ? host_signed(links) : naive_gauge_copy(links);
}

static lattice lattice_new(int precision, int signs, double spoilt) {
  lattice l = { precision, signs, naive_gauge_new(host_size, NAIVE_SMOOTH, 1), host_random_momenta(2), { 0 } };
  naive_gauge_spoil(l.links, spoilt);
  l.sites.link_offset = LINK_OFFSET;
  l.sites.mom_offset = LINK_OFFSET + bytes_of(&l, 72) + 8;
  l.sites.size = l.sites.mom_offset + bytes_of(&l, 40) + 16;
  l.sites.site = memset(qudaAllocatePinned(host_sites() * l.sites.size), FILLING, host_sites() * l.sites.size);
  CU_ASSERT((uintptr_t)l.sites.site % 64 == 0);
  g_autofree naive_gauge *stored = as_stored(&l, l.links);
  g_autofree char *links = host_links(precision, stored);
  g_autofree char *momenta = host_momenta(precision, l.momenta);
  for (size_t site = 0; site < host_sites(); site++) {
    memcpy(member_at(&l, site, LINK_OFFSET), links + site * bytes_of(&l, 72), bytes_of(&l, 72));
    memcpy(member_at(&l, site, l.sites.mom_offset), momenta + site * bytes_of(&l, 40), bytes_of(&l, 40));
  }
  return l;
}

static void lattice_clear(lattice *l) {
  g_free(l->links);
  g_free(l->momenta);
  qudaFreePinned(l->sites.site);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lattice, lattice_clear)

/* The structs hold the oracle's links and momenta, and their other bytes as they were. */
static void check_structs(const lattice *l, const char *what) {
  g_autofree char *links = g_malloc(host_sites() * bytes_of(l, 72));
  g_autofree char *momenta = g_malloc(host_sites() * bytes_of(l, 40));
  bool untouched = true;
  for (size_t site = 0; site < host_sites(); site++) {
    memcpy(links + site * bytes_of(l, 72), member_at(l, site, LINK_OFFSET), bytes_of(l, 72));
    memcpy(momenta + site * bytes_of(l, 40), member_at(l, site, l->sites.mom_offset), bytes_of(l, 40));
    for (size_t at = 0; at < l->sites.size; at++)
      if (at - LINK_OFFSET >= bytes_of(l, 72) && at - l->sites.mom_offset >= bytes_of(l, 40))
        untouched &= *member_at(l, site, at) == FILLING;
  }
  CU_ASSERT(untouched);
  const double tolerance = naive_tolerance(32 * l->precision);
  g_autofree naive_gauge *stored = as_stored(l, l->links);
  g_autofree naive_gauge *got = host_momenta_gather(l->precision, momenta);
  AT_MOST(host_links_error(l->precision, links, stored), tolerance, "the links after %s", what);
  AT_MOST(naive_difference((double *)got->links, (double *)l->momenta->links, 72 * naive_volume(host_size)), tolerance,
          "the momenta after %s", what);
}

/* The weighted loops that start with a link. */
static naive_matrix loops_from(const naive_gauge *links, naive_point x, int m, const double weights[3]) {
  naive_matrix sum = { { 0 } };
  for (int a = -4; a <= 4; a++) {
    if (a == 0 || abs(a) == m) continue;
    sum = naive_sum(1, sum, weights[0], naive_path(links, x, (int[]){ m, a, -m, -a, 0 }));
    sum = naive_sum(1, sum, weights[1], naive_path(links, x, (int[]){ m, a, a, -m, -a, -a, 0 }));
    sum = naive_sum(1, sum, weights[1], naive_path(links, x, (int[]){ m, m, a, -m, -m, -a, 0 }));
    sum = naive_sum(1, sum, weights[1], naive_path(links, x, (int[]){ m, a, -m, -m, -a, m, 0 }));
    for (int b = -4; b <= 4 && weights[2] != 0; b++)
      if (b != 0 && abs(b) != m && abs(b) != abs(a))
        sum = naive_sum(1, sum, weights[2], naive_path(links, x, (int[]){ m, a, b, -m, -a, -b, 0 }));
  }
  return sum;
}

static void check_dynamics(int precision, int signs, int kinds) {
  const double given[3] = { 1, -0.11, -0.04 };
  const double step = 0.07;
  const size_t count = 4 * naive_volume(host_size);
  g_auto(lattice) l = lattice_new(precision, signs, 0);
  double weights[3] = { 0 };
  double action = 0;
  memcpy(weights, given, (size_t)kinds * sizeof *weights);
  qudaMomLoad(precision, &l.sites);
  qudaGaugeForcePhased(precision, kinds, given, step, &l.sites, signs);
  for (size_t i = 0; i < count; i++) {
    naive_matrix *p = &l.momenta->links[i];
    *p = naive_sum(1, *p, -step,
                   naive_traceless(loops_from(l.links, naive_point_of(host_size, i / 4), (int)(i % 4) + 1, weights)));
    action += -creal(naive_trace(naive_product(*p, *p))) / 2 - 4;
  }
  check_structs(&l, "the force");
  AT_MOST(fabs(qudaMomAction(precision, &l.sites) / action - 1), naive_tolerance(32 * precision),
          "the momenta's action");

  qudaUpdateUPhasedPipeline(precision, step, &l.sites, signs, 1);
  for (size_t i = 0; i < count; i++)
    l.links->links[i] =
      naive_product(naive_exponential(naive_sum(step, l.momenta->links[i], 0, naive_unit())), l.links->links[i]);
  check_structs(&l, "the update");
}

TEST(milc, the_gauge_force_and_the_update) {
  HOST_JOB();
  check_dynamics(2, 1, 3);
  check_dynamics(1, 0, 2);
}

TEST(milc, links_return_to_su3_with_their_signs) {
  HOST_JOB();
  g_auto(lattice) l = lattice_new(2, 1, 1e-6);
  qudaUnitarizeSU3Phased(2, 1e-4, &l.sites, 1);
  for (size_t i = 0; i < 4 * naive_volume(host_size); i++) l.links->links[i] = naive_special(l.links->links[i]);
  check_structs(&l, "the projection");
}

TEST(milc, measurements_apart_and_together) {
  HOST_JOB();
  enum { LOOPS = 2, RESULTS = 5 + 2 * LOOPS };
  int *paths[LOOPS] = { (int[]){ 3, 0, 4, 7 }, (int[]){ 6, 2, 3, 1, 5, 4 } };
  const int steps[LOOPS][7] = { { 4, 1, -4, -1 }, { -2, 3, 4, 2, -3, -4 } };
  const int lengths[LOOPS] = { 4, 6 };
  const double weights[LOOPS] = { 0.5, -3 };
  const double volume = (double)naive_volume(host_size);
  g_auto(lattice) l = lattice_new(2, 1, 0);
  const naive_observables sums = naive_measure(l.links);
  const double complex loop = sums.polyakov * host_size[3] / volume;
  double want[RESULTS] = { (sums.plaquette[0] + sums.plaquette[1]) / (18 * volume), sums.plaquette[0] / (9 * volume),
                           sums.plaquette[1] / (9 * volume), creal(loop), cimag(loop) };
  for (size_t site = 0; site < naive_volume(host_size); site++)
    for (int i = 0; i < LOOPS; i++) {
      const double complex trace = naive_trace(naive_path(l.links, naive_point_of(host_size, site), steps[i]));
      want[5 + 2 * i] += weights[i] * creal(trace) / volume;
      want[6 + 2 * i] += weights[i] * cimag(trace) / volume;
    }
  double apart[RESULTS];
  double together[RESULTS];
  qudaPlaquettePhased(2, apart, &l.sites, 1);
  qudaPolyakovLoopPhased(2, apart + 3, 3, &l.sites, 1);
  qudaGaugeLoopTracePhased(2, apart + 5, paths, lengths, weights, LOOPS, 6, 1 / volume, &l.sites, 1);
  qudaGaugeMeasurementsPhased(2, together, together + 3, 3, together + 5, paths, lengths, weights, LOOPS, 6, 1 / volume,
                              &l.sites, 1);
  AT_MOST(naive_difference(apart, want, RESULTS), naive_tolerance(64), "apart");
  AT_MOST(naive_difference(together, want, RESULTS), naive_tolerance(64), "together");
  check_structs(&l, "the measurements");
}
