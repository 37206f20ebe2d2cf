#include "core/gauge/gauge.h"

#include "core/field/launch.h"
#include "core/gauge/measure.h"

#include "kernels/links.h"

#include <math.h>

lq_status lq_gauge_create_unfilled(lq_lattice *lattice, int precision, int link_reals, lq_gauge **out) {
  lq_backend *backend = NULL;
  LQ_TRY(lq_context_worker(lattice->context, "holding gauge fields and building the clover term", &backend));
  LQ_TRY(lq_backend_need(backend, lq_precision_capability(precision) | lq_link_capability(link_reals)));
  g_autoptr(lq_gauge) gauge = NULL;
  LQ_TRY(LQ_NEW(lattice->context, gauge, 1));
  *gauge = (lq_gauge){ .references = 1, .lattice = lq_lattice_ref(lattice), .version = 1 };
  lq_buffer_desc desc = lq_array_describe(lattice, LQ_BUFFER_GAUGE, LQ_SITES_ALL, precision);
  desc.link_reals = link_reals;
  LQ_TRY(lq_array_init(&gauge->links, backend, &desc));
  *out = g_steal_pointer(&gauge);
  return LQ_OK;
}

lq_status lq_gauge_create(lq_lattice *lattice, int precision, int link_reals, lq_gauge **out) {
  g_autoptr(lq_gauge) gauge = NULL;
  LQ_TRY(lq_gauge_create_unfilled(lattice, precision, link_reals, &gauge));
  LQ_TRY(lq_agree(lattice->context, LQ_LAUNCH(copy_links, .out = &gauge->links, .over.count = 4)));
  *out = g_steal_pointer(&gauge);
  return LQ_OK;
}

lq_status lq_gauge_new(lq_context *context, const int size[4], const lq_gauge_options *options, lq_gauge **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(context);
  LQ_REQUIRE(size);
  lq_gauge_options given;
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  const int precision = given.precision ? given.precision : 64;
  const int reals = given.link_reals ? given.link_reals : 18;
  if (precision != 64 && precision != 32)
    return lq_fail(LQ_ERR_ARGUMENT, "a gauge field's precision is %d; give 64 or 32", precision);
  if (reals != 18 && reals != 12 && reals != 8)
    return lq_fail(LQ_ERR_ARGUMENT, "a link has %d reals; give 18, 12 or 8", reals);
  g_autoptr(lq_lattice) lattice = NULL;
  LQ_TRY(lq_lattice_get(context, size, &lattice));
  return lq_gauge_create(lattice, precision, reals, out);
}

lq_gauge *lq_gauge_ref(lq_gauge *gauge) {
  gauge->references++;
  return gauge;
}

lq_status lq_gauge_with_all_reals(lq_gauge *gauge, lq_gauge **out) {
  if (gauge->links.desc.link_reals < 18) return lq_gauge_create(gauge->lattice, 64, 18, out);
  *out = lq_gauge_ref(gauge);
  return LQ_OK;
}

void lq_gauge_free(lq_gauge *gauge) {
  if (!gauge || --gauge->references > 0) return;
  lq_array_clear(&gauge->links);
  lq_lattice_unref(gauge->lattice);
  g_free(gauge);
}

const lq_geometry *lq_gauge_geometry(const lq_gauge *gauge) { return gauge ? &gauge->lattice->geometry : NULL; }

lq_status lq_gauge_settle(lq_gauge *gauge, uint64_t version, lq_status status) {
  status = lq_agree(gauge->lattice->context, status);
  if (status != LQ_OK) lq_gauge_tear(gauge, version);
  return status;
}

lq_status lq_gauge_check_whole(const lq_gauge *gauge) {
  if (gauge->torn_version != gauge->version) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "a call failed while it was changing this field's links, and left them half changed; "
                                  "import, copy or restore them again");
}

lq_status lq_gauge_copy(lq_gauge *to, const lq_gauge *from) {
  LQ_REQUIRE(to);
  LQ_REQUIRE(from);
  if (to->lattice != from->lattice)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the fields differ in size or context; make them alike", __func__);
  LQ_TRY(lq_gauge_check_whole(from));
  LQ_TRY(lq_gauge_check_reals(from, to->links.desc.link_reals));
  return lq_gauge_replaced(to, LQ_LAUNCH(copy_links, .out = &to->links, .in = &from->links, .over.count = 4));
}

static lq_status check_finite(const double *links, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!isfinite(links[i]))
      return lq_fail(LQ_ERR_INPUT,
                     "the link of direction %zu at a rank's site %zu is not finite; check where it came from",
                     i / 18 % 4, i / 72);
  return LQ_OK;
}

lq_status lq_gauge_import(lq_gauge *gauge, const double *links) {
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(links);
  LQ_TRY(lq_agree(gauge->lattice->context, check_finite(links, 72 * lq_local_volume(&gauge->lattice->geometry))));
  g_autoptr(lq_gauge) full = NULL;
  LQ_TRY(lq_gauge_with_all_reals(gauge, &full));
  LQ_TRY(lq_gauge_replaced(full, lq_array_write(&full->links, 0, lq_buffer_site_count(&full->links.desc), links)));
  return full == gauge ? LQ_OK : lq_gauge_copy(gauge, full);
}

lq_status lq_gauge_export(const lq_gauge *gauge, double *links) {
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(links);
  return lq_agree(gauge->lattice->context,
                  lq_array_read(&gauge->links, 0, lq_buffer_site_count(&gauge->links.desc), links));
}
