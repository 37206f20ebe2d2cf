/* What a roster needs to know of one gauge file. */
#include "core/gauge/measure.h"

#include <math.h>

enum { LINK_REALS = 18, SITE_REALS = 4 * LINK_REALS };

/* Each link's weight follows from its place on the whole lattice: the multiples of the golden ratio, modulo 1. */
static void add_site(const lq_geometry *geometry, size_t site, const double *links, double sums[2]) {
  const int *local = geometry->local;
  uint64_t place = 0;
  for (int mu = 0; mu < 4; site /= local[mu++])
    place = place * geometry->global[mu] + geometry->origin[mu] + site % local[mu];
  for (long mu = 0; mu < 4; mu++) {
    const double weight = 0x1p-64 * (double)((4 * place + mu) * 0x9e3779b97f4a7c15U) - 0.5;
    const double *link = links + mu * LINK_REALS;
    for (int part = 0; part < 2; part++) sums[part] += weight * (link[part] + link[8 + part] + link[16 + part]);
  }
}

/* The host holds only a few megabytes of the links at a time. */
static lq_status sign(const lq_gauge *gauge, double sites, double signature[2]) {
  lq_context *context = gauge->lattice->context;
  const size_t volume = lq_local_volume(&gauge->lattice->geometry);
  const size_t step = MIN(volume, lq_staging_sites(SITE_REALS));
  g_autofree double *links = NULL;
  LQ_TRY(LQ_NEW(context, links, step * SITE_REALS));
  for (size_t first = 0; first < volume; first += step) {
    const size_t count = MIN(step, volume - first);
    LQ_TRY(lq_defer(context, lq_array_read(&gauge->links, first, count, links)));
    for (size_t i = 0; i < count; i++)
      add_site(&gauge->lattice->geometry, first + i, links + i * SITE_REALS, signature);
  }
  LQ_TRY(lq_reduce(context, signature, 2, LQ_REDUCE_SUM));
  for (int part = 0; part < 2; part++) signature[part] /= 4 * sites;
  return LQ_OK;
}

lq_status lq_member_describe(lq_gauge *gauge, const char *path, const lq_file_info *info, lq_member *member) {
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(path);
  LQ_REQUIRE(info);
  LQ_REQUIRE(member);
  lq_file_info known;
  LQ_TRY(LQ_READ_STRUCT(&known, info));
  const int *size = lq_gauge_geometry(gauge)->global;
  lq_member ours = { .struct_size = sizeof ours,
                     .path = path,
                     .fingerprint = known.fingerprint,
                     .label = *known.label ? info->label : "",
                     .sequence = known.has_sequence ? known.sequence : 0,
                     .beta = isfinite(known.beta) ? known.beta : 0,
                     .sites = (double)size[0] * size[1] * size[2] * size[3] };
  LQ_TRY(lq_gauge_plaquette(gauge, &ours.plaquette, NULL, NULL));
  LQ_TRY(sign(gauge, ours.sites, ours.signature));
  return LQ_WRITE_STRUCT(member, &ours);
}
