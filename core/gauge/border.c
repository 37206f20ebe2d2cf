/* The border of a gauge field, and when it is up to date. */
#include "core/field/border.h"
#include "core/field/launch.h"
#include "core/gauge/measure.h"

#include "kernels/links.h"

static lq_status fetch(lq_gauge *gauge, int mu, lq_sites sites) {
  const lq_border_part part = { .first_slice = MAX(mu, 0),
                                .slices = mu == LQ_ALL_DIRECTIONS ? 4 : 1,
                                .sites = sites,
                                .precision = gauge->border.precision,
                                .link_reals = gauge->border.link_reals };
  return lq_array_fetch_border(gauge->lattice, &gauge->links, &part);
}

lq_status lq_gauge_refresh_border(lq_gauge *gauge, int mu, lq_sites parity) {
  LQ_TRY(fetch(gauge, mu, parity));
  gauge->border_version = gauge->version;
  return LQ_OK;
}

/* A border that one rank failed to pack or unpack must not pass for a fresh one, once the failure has been reported. */
static lq_status update(lq_gauge *gauge, int mu, lq_sites sites) {
  if (gauge->border.link_reals) LQ_TRY(lq_gauge_check_reals(gauge, gauge->border.link_reals));
  const lq_status status = lq_agree(gauge->lattice->context, fetch(gauge, mu, sites));
  if (status != LQ_OK) gauge->border_version = 0;
  /* An application's word that only a part has changed is not enough for the library's own work. */
  if (status == LQ_OK && mu == LQ_ALL_DIRECTIONS && sites == LQ_SITES_ALL) gauge->border_version = gauge->version;
  return status;
}

/* Store a border of this radius in the split directions. A new one is not filled. */
static lq_status resize(lq_gauge *gauge, const int radius[4]) {
  lq_backend *backend = gauge->links.backend;
  lq_buffer_desc desc = gauge->links.desc;
  for (int mu = 0; mu < 4; mu++) desc.border[mu] = desc.geometry.split[mu] ? radius[mu] : 0;
  if (memcmp(desc.border, gauge->links.desc.border, sizeof desc.border) == 0) return LQ_OK;
  g_auto(lq_array) resized = { 0 };
  LQ_TRY(lq_array_init(&resized, backend, &desc));
  LQ_TRY(lq_agree(backend->context, LQ_LAUNCH(copy_links, .out = &resized, .in = &gauge->links, .over.count = 4)));
  lq_array_take(&gauge->links, &resized);
  gauge->border_version = 0;
  return LQ_OK;
}

lq_status lq_gauge_need_border(lq_gauge *gauge, int depth) {
  LQ_TRY(lq_gauge_check_whole(gauge));
  int radius[4];
  for (int mu = 0; mu < 4; mu++) radius[mu] = MAX(depth, gauge->links.desc.border[mu]);
  LQ_TRY(resize(gauge, radius));
  return gauge->border_version == gauge->version ? LQ_OK : update(gauge, LQ_ALL_DIRECTIONS, LQ_SITES_ALL);
}

lq_status lq_gauge_set_border(lq_gauge *gauge, const lq_border_options *options) {
  LQ_REQUIRE(gauge);
  lq_border_options given;
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  if (given.precision != 0 && given.precision != 64 && given.precision != 32)
    return lq_fail(LQ_ERR_ARGUMENT, "the border's precision is %d; give 64 or 32", given.precision);
  if (given.link_reals != 0 && given.link_reals != 18 && given.link_reals != 12 && given.link_reals != 8)
    return lq_fail(LQ_ERR_ARGUMENT, "the border's links have %d reals; give 18, 12 or 8", given.link_reals);
  LQ_TRY(lq_border_check(&gauge->lattice->geometry, given.radius));
  LQ_TRY(lq_backend_need(gauge->links.backend,
                         lq_precision_capability(given.precision) | lq_link_capability(given.link_reals)));
  LQ_TRY(lq_gauge_check_whole(gauge));
  if (given.link_reals) LQ_TRY(lq_gauge_check_reals(gauge, given.link_reals));
  LQ_TRY(resize(gauge, given.radius));
  gauge->border = given;
  lq_gauge_changed(gauge); /* what was derived from the old border may have been rounded otherwise */
  return update(gauge, LQ_ALL_DIRECTIONS, LQ_SITES_ALL);
}

lq_status lq_gauge_update_border(lq_gauge *gauge, int mu, lq_sites sites) {
  LQ_REQUIRE(gauge);
  if (mu < LQ_ALL_DIRECTIONS || mu > 3)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the direction is %d; give 0 to 3, or LQ_ALL_DIRECTIONS", __func__, mu);
  if ((unsigned)sites > LQ_SITES_ALL)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: sites is %d; give LQ_SITES_EVEN, _ODD or _ALL", __func__, sites);
  return update(gauge, mu, sites);
}

lq_status lq_gauge_export_with_border(const lq_gauge *gauge, double *links) {
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(links);
  const lq_box box = lq_extended_block(&gauge->lattice->geometry, gauge->border.radius);
  return lq_agree(gauge->lattice->context, lq_array_read_box(&gauge->links, &box, links));
}
