/* The border of a gauge field. The directions are exchanged one after another, each with the borders of those before
 * it, which carries the corners along. */
#include "core/exchange.h"
#include "core/gauge/measure.h"

/* Backends number the links of a block with its border in 32 bits. */
enum { MOST_EXTENDED_SITES = 1 << 28 };

static lq_status border_table(const lq_gauge *gauge, const lq_border_ops **out) {
  return lq_backend_need_table(gauge->links.backend, LQ_TABLE_BORDER, "a gauge field's border", (const void **)out);
}

static lq_box extended_block(const lq_geometry *geometry, const int radius[4]) {
  lq_box box;
  for (int mu = 0; mu < 4; mu++) {
    box.first[mu] = -radius[mu];
    box.extent[mu] = geometry->local[mu] + 2 * radius[mu];
  }
  return box;
}

static double box_volume(const lq_box *box) {
  return (double)box->extent[0] * box->extent[1] * box->extent[2] * box->extent[3];
}

/* Choose the layers of step->direction that lie beyond the first @p done. Those further than a block away come from
 * the neighbour's own border. */
static void choose_layers(lq_border_step *step, const lq_buffer_desc *desc, int done) {
  const int direction = step->direction;
  const int local = desc->geometry.local[direction];
  const int layers = MIN(local, desc->border[direction] - done);
  int filled[4] = { 0 };
  memcpy(filled, desc->border, (size_t)direction * sizeof *filled);
  lq_box box = extended_block(&desc->geometry, filled);
  box.extent[direction] = layers;
  step->send[0] = step->send[1] = step->receive[0] = step->receive[1] = box;
  step->send[0].first[direction] = local - done - layers;
  step->receive[1].first[direction] = -done - layers;
  step->send[1].first[direction] = done;
  step->receive[0].first[direction] = local + done;
}

static lq_status run_step(lq_gauge *gauge, const lq_border_step *step) {
  lq_backend *backend = gauge->links.backend;
  const lq_border_ops *ops = NULL;
  LQ_TRY(border_table(gauge, &ops));
  size_t bytes[8] = { 0 };
  bytes[2L * step->direction] = bytes[2L * step->direction + 1] = ops->bytes(backend->device, step);
  lq_exchange *exchange = NULL;
  LQ_TRY(lq_exchange_find(gauge->lattice, backend, bytes, &exchange));
  LQ_TRY(lq_defer(backend->context, ops->pack(backend->device, exchange->channel, gauge->links.buffer, step)));
  LQ_TRY(lq_exchange_start(exchange));
  LQ_TRY(lq_exchange_finish(exchange));
  return lq_defer(backend->context, ops->unpack(backend->device, gauge->links.buffer, exchange->channel, step));
}

static lq_status fetch(lq_gauge *gauge, int mu, lq_sites sites) {
  const lq_buffer_desc *desc = &gauge->links.desc;
  lq_border_step step = { .struct_size = sizeof step,
                          .first_mu = MAX(mu, 0),
                          .mu_count = mu == LQ_ALL_DIRECTIONS ? 4 : 1,
                          .sites = sites,
                          .precision = gauge->border.precision ? gauge->border.precision : desc->precision,
                          .link_reals = gauge->border.link_reals ? gauge->border.link_reals : desc->link_reals };
  for (step.direction = 0; step.direction < 4; step.direction++)
    for (int done = 0; done < desc->border[step.direction]; done += desc->geometry.local[step.direction]) {
      choose_layers(&step, desc, done);
      LQ_TRY(run_step(gauge, &step));
    }
  return LQ_OK;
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

static lq_status check_radius(const lq_geometry *geometry, const int radius[4]) {
  for (int mu = 0; mu < 4; mu++)
    if (radius[mu] < 0 || radius[mu] > LQ_MAX_EXTENT)
      return lq_fail(LQ_ERR_ARGUMENT, "the border's radius in %c is %d; give 0 to %d", "xyzt"[mu], radius[mu],
                     LQ_MAX_EXTENT);
  const lq_box box = extended_block(geometry, radius);
  if (box_volume(&box) <= MOST_EXTENDED_SITES) return LQ_OK;
  return lq_fail(LQ_ERR_GEOMETRY,
                 "a block with its border has %.0f sites, and the limit is %d; use a smaller radius or more ranks",
                 box_volume(&box), MOST_EXTENDED_SITES);
}

/* Store a border of this radius in the split directions. A new one is not filled. */
static lq_status resize(lq_gauge *gauge, const int radius[4]) {
  lq_backend *backend = gauge->links.backend;
  lq_buffer_desc desc = gauge->links.desc;
  for (int mu = 0; mu < 4; mu++) desc.border[mu] = desc.geometry.split[mu] ? radius[mu] : 0;
  if (memcmp(desc.border, gauge->links.desc.border, sizeof desc.border) == 0) return LQ_OK;
  LQ_TRY(check_radius(&desc.geometry, desc.border));
  g_auto(lq_array) resized = { 0 };
  LQ_TRY(lq_array_init(&resized, backend, &desc));
  LQ_TRY(lq_agree(backend->context, gauge->ops->copy(backend->device, resized.buffer, gauge->links.buffer)));
  lq_array_clear(&gauge->links);
  gauge->links = resized;
  resized.buffer = NULL;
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
  LQ_TRY(check_radius(&gauge->lattice->geometry, given.radius));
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

static lq_status read_extended(const lq_gauge *gauge, double *links) {
  const lq_border_ops *ops = NULL;
  LQ_TRY(border_table(gauge, &ops));
  const lq_box box = extended_block(&gauge->lattice->geometry, gauge->border.radius);
  const size_t sites = (size_t)box_volume(&box);
  const size_t length = lq_buffer_site_length(&gauge->links.desc);
  const size_t step = lq_staging_sites(length);
  for (size_t first = 0; first < sites; first += step)
    LQ_TRY(ops->read(gauge->links.backend->device, gauge->links.buffer, &box, first, MIN(step, sites - first),
                     links + first * length));
  return LQ_OK;
}

lq_status lq_gauge_export_with_border(const lq_gauge *gauge, double *links) {
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(links);
  return lq_agree(gauge->lattice->context, read_extended(gauge, links));
}
