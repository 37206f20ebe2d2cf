/* Conformance of the gauge and border tables. */
#include "core/check/checker.h"

#include <math.h>

static const lq_gauge_ops *gauge_ops(const lq_checker *c) { return lq_backend_table(c->backend, LQ_TABLE_GAUGE); }

static lq_status check_copy(lq_checker *c) {
  static const int formats[][2] = { { 64, 18 }, { 64, 8 }, { 32, 12 } };
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    if (!lq_check_has_format(c, formats[i][0], formats[i][1])) continue;
    lq_check_case(c, "to %d bits and %d reals, with a border", formats[i][0], formats[i][1]);
    const naive_gauge *links = lq_check_links(c, NAIVE_RANDOM, 1);
    const unsigned split = lq_backend_table(c->backend, LQ_TABLE_BORDER) ? 9 : 0;
    lq_buffer_desc desc = lq_array_describe(lq_check_lattice(c, split), LQ_BUFFER_GAUGE, LQ_SITES_ALL, 64);
    lq_array *from = NULL;
    lq_array *to = NULL;
    LQ_TRY(lq_check_array(c, &desc, (const double *)links->links, &from));
    desc.precision = formats[i][0];
    desc.link_reals = formats[i][1];
    memcpy(desc.border, desc.geometry.split, sizeof desc.border);
    LQ_TRY(lq_check_array(c, &desc, NULL, &to));
    LQ_TRY(gauge_ops(c)->copy(c->device, to->buffer, from->buffer));
    LQ_TRY(lq_check_gauge_is(c, &(lq_gauge){ .links = *to }, links, desc.precision));
    LQ_TRY(gauge_ops(c)->copy(c->device, to->buffer, NULL));
    LQ_TRY(lq_check_gauge_is(c, &(lq_gauge){ .links = *to }, lq_check_links(c, NAIVE_UNIT, 0), desc.precision));
  }
  return LQ_OK;
}

typedef struct link_case {
  const char *name;
  uint64_t needs;
  lq_operator_options options;
  int distance, precision, link_reals;
} link_case;

static const link_case link_cases[] = {
  { "fundamental", 0, { 0 }, 1, 64, 18 },
  { "fundamental", 0, { 0 }, 1, 32, 12 },
  { "fundamental", 0, { 0 }, 1, 16, 8 },
  { "antisymmetric", 0, { .representation = LQ_ANTISYMMETRIC }, 1, 64, 18 },
  { "adjoint", LQ_CAN_REPRESENTATIONS, { .representation = LQ_ADJOINT }, 1, 64, 18 },
  { "symmetric", LQ_CAN_REPRESENTATIONS, { .representation = LQ_SYMMETRIC }, 1, 64, 18 },
  { "staggered", LQ_CAN_STAGGERED, { .action = LQ_STAGGERED }, 3, 64, 18 },
};

static lq_status build_links(lq_checker *c, const link_case *which, const naive_gauge *links, lq_array **out,
                             double *error) {
  lq_link_recipe recipe = { .struct_size = sizeof recipe,
                            .representation = which->options.representation,
                            .distance = which->distance,
                            .staggered = which->options.action == LQ_STAGGERED };
  for (int mu = 0; mu < 4; mu++) {
    recipe.forward[mu] = recipe.staggered ? -1 : 1;
    recipe.backward[mu] = 1;
  }
  lq_gauge *gauge = NULL;
  LQ_TRY(lq_check_gauge(c, links, 64, 18, which->distance, &gauge));
  lq_buffer_desc desc =
    lq_array_describe(gauge->lattice, LQ_BUFFER_HOP_LINKS, (lq_sites)((which - link_cases) % 2), which->precision);
  desc.colours = naive_colours(recipe.representation);
  desc.link_reals = which->link_reals;
  LQ_TRY(lq_check_array(c, &desc, NULL, out));
  *error = NAN;
  return gauge_ops(c)->hop_links(c->device, (*out)->buffer, gauge->links.buffer, &recipe, error);
}

static lq_status array_is(lq_checker *c, const lq_array *array, const double *want) {
  double *got = NULL;
  LQ_TRY(lq_check_read(c, array, &got));
  return lq_check_values(got, want, lq_buffer_site_count(&array->desc) * lq_buffer_site_length(&array->desc),
                         array->desc.precision, "the result");
}

static lq_status check_one_link_case(lq_checker *c, const link_case *which) {
  lq_check_case(c, "%s links at distance %d, %d bits, %d reals", which->name, which->distance, which->precision,
                which->link_reals);
  naive_gauge *links = lq_check_links(c, NAIVE_RANDOM, 1);
  g_autoptr(naive_dirac) dirac = naive_dirac_new(links, &which->options);
  dirac->reach[0].distance = which->distance;
  lq_array *out = NULL;
  double error = 0;
  LQ_TRY(build_links(c, which, links, &out, &error));
  LQ_TRY(array_is(c, out, lq_check_link_values(c, dirac, &dirac->reach[0], out->desc.sites)));
  LQ_TRY(lq_check_within(error, which->precision, "by its own `error`, a link"));
  if (which->link_reals != 18) {
    links->links[77] = naive_sum(-1, links->links[77], 0, links->links[77]);
    LQ_TRY(build_links(c, which, links, &out, &error));
    LQ_TRY(lq_check_that(error > 0.1, "`error` is small for a link that compression cannot hold"));
  }
  links->links[77].e[1] = NAN;
  LQ_TRY(build_links(c, which, links, &out, &error));
  return lq_check_that(error > 1e30, "`error` is not huge for a link with NaN");
}

static lq_status check_hop_links(lq_checker *c) {
  for (const link_case *which = link_cases; which < link_cases + G_N_ELEMENTS(link_cases); which++)
    if (lq_check_can(c, which->needs) && lq_check_has_format(c, which->precision, which->link_reals))
      LQ_TRY(check_one_link_case(c, which));
  return LQ_OK;
}

static lq_status check_clover(lq_checker *c) {
  const naive_gauge *links = lq_check_links(c, NAIVE_RANDOM, 1);
  const naive_local *want = lq_check_keep(c, naive_local_clover(links, 1.3));
  lq_gauge *gauge = NULL;
  LQ_TRY(lq_check_gauge(c, links, 64, 18, 1, &gauge));
  for (lq_sites parity = LQ_SITES_EVEN; parity <= LQ_SITES_ODD; parity++) {
    lq_array *out = NULL;
    LQ_TRY(lq_check_clover(c, gauge->lattice, NULL, parity, 64, &out));
    LQ_TRY(gauge_ops(c)->clover(c->device, out->buffer, gauge->links.buffer, 1.3));
    LQ_TRY(array_is(c, out, lq_check_clover_values(c, want, parity)));
  }
  return LQ_OK;
}

/* The odd part of a clover term in 64 bits, and an empty buffer for a result. */
static lq_status clover_pair(lq_checker *c, double csw, int precision, naive_local **local, lq_array *pair[2]) {
  const lq_lattice *lattice = lq_check_lattice(c, 0);
  *local = lq_check_keep(c, naive_local_clover(lq_check_links(c, NAIVE_RANDOM, 1), csw));
  LQ_TRY(lq_check_clover(c, lattice, *local, LQ_SITES_ODD, 64, &pair[0]));
  return lq_check_clover(c, lattice, NULL, LQ_SITES_ODD, precision, &pair[1]);
}

static lq_status check_clover_copy(lq_checker *c) {
  for (int precision = 64; precision >= 16; precision /= 2) {
    if (!lq_check_has_format(c, precision, 18)) continue;
    lq_check_case(c, "to %d bits", precision);
    naive_local *local = NULL;
    lq_array *pair[2];
    LQ_TRY(clover_pair(c, 1, precision, &local, pair));
    LQ_TRY(gauge_ops(c)->clover_copy(c->device, pair[1]->buffer, pair[0]->buffer, -2, 0.5));
    naive_local *want = lq_check_keep(c, naive_local_scaled(local, -2));
    naive_local_shift(want, 0.5, 0);
    LQ_TRY(array_is(c, pair[1], lq_check_clover_values(c, want, LQ_SITES_ODD)));
  }
  return LQ_OK;
}

static lq_status check_one_inverse(lq_checker *c, double csw, double diagonal, double twist) {
  lq_check_case(c, "csw %g, diagonal %g, twist %g", csw, diagonal, twist);
  naive_local *local = NULL;
  lq_array *pair[2];
  double largest = NAN;
  LQ_TRY(clover_pair(c, csw, 64, &local, pair));
  LQ_TRY(gauge_ops(c)->clover_invert(c->device, pair[1]->buffer, pair[0]->buffer, diagonal, twist, &largest));
  if (diagonal == 0) return lq_check_that(largest > 1e30, "`largest` is not huge for a singular block");
  naive_local_shift(local, diagonal, 0);
  if (twist != 0) local = lq_check_keep(c, naive_local_product(local, local));
  naive_local_shift(local, twist * twist, 0);
  const double *want = lq_check_clover_values(c, lq_check_keep(c, naive_local_inverse(local)), LQ_SITES_ODD);
  double most = 0;
  for (size_t i = 0; i < 36 * local->sites; i++) most = fmax(most, fabs(want[i]));
  LQ_TRY(array_is(c, pair[1], want));
  return lq_check_that(largest > 0.99 * most && largest < 1.5 * most, "`largest` is not the largest entry's modulus");
}

static lq_status check_clover_invert(lq_checker *c) {
  LQ_TRY(check_one_inverse(c, 1.3, 4.1, 0));
  LQ_TRY(check_one_inverse(c, 1.3, -3, 0));
  if (lq_check_can(c, LQ_CAN_TWIST)) LQ_TRY(check_one_inverse(c, 1.3, 4.1, 0.7));
  return check_one_inverse(c, 0, 0, 0);
}

/* Every link of a box that sticks out of the block by @p radius is that of the periodic lattice. */
static lq_status box_is(lq_checker *c, const lq_gauge *gauge, const naive_gauge *links, const int radius[4],
                        int precision) {
  const lq_border_ops *ops = lq_backend_table(c->backend, LQ_TABLE_BORDER);
  lq_box box;
  for (int mu = 0; mu < 4; mu++) {
    box.first[mu] = -radius[mu];
    box.extent[mu] = lq_check_size[mu] + 2 * radius[mu];
  }
  const size_t sites = naive_volume(box.extent);
  const size_t first = sites / 3;
  naive_matrix *got = lq_check_keep(c, g_new0(naive_matrix, 4 * sites));
  naive_matrix *want = lq_check_keep(c, g_new(naive_matrix, 4 * sites));
  LQ_TRY(ops->read(c->device, gauge->links.buffer, &box, first, sites - first, (double *)(got + 4 * first)));
  LQ_TRY(ops->read(c->device, gauge->links.buffer, &box, 0, first, (double *)got));
  for (size_t i = 0; i < 4 * sites; i++) {
    naive_point point = naive_point_of(box.extent, i / 4);
    for (int mu = 0; mu < 4; mu++) point.x[mu] += box.first[mu];
    want[i] = naive_link(links, point, (int)(i % 4));
  }
  return lq_check_values(got, want, 72 * sites, precision, "a link");
}

static lq_status check_border_read(lq_checker *c) {
  const naive_gauge *links = lq_check_links(c, NAIVE_RANDOM, 1);
  lq_gauge *gauge = NULL;
  LQ_TRY(lq_check_gauge(c, links, 64, 18, 0, &gauge));
  return box_is(c, gauge, links, (int[]){ 1, 0, 2, 1 }, 64);
}

static lq_status check_one_border(lq_checker *c, int precision, int link_reals) {
  lq_check_case(c, "all directions split, with links of %d bits and %d reals in the channel", precision, link_reals);
  const lq_border_options options = { sizeof options, .radius = { 1, 2, 1, 3 }, .precision = precision,
                                      .link_reals = link_reals };
  naive_gauge *links = lq_check_links(c, NAIVE_RANDOM, 1);
  g_autoptr(lq_gauge) gauge = NULL;
  LQ_TRY(lq_gauge_create(lq_check_lattice(c, 15), 64, 18, &gauge));
  LQ_TRY(lq_gauge_import(gauge, (const double *)links->links));
  LQ_TRY(lq_gauge_set_border(gauge, &options));
  LQ_TRY(box_is(c, gauge, links, options.radius, precision));
  for (size_t site = 0; site < naive_volume(lq_check_size); site++)
    if (naive_covers(LQ_SITES_ODD, naive_point_of(lq_check_size, site)))
      links->links[4 * site + 2] = links->links[4 * site];
  LQ_TRY(lq_gauge_import(gauge, (const double *)links->links));
  LQ_TRY(lq_gauge_update_border(gauge, 2, LQ_SITES_ODD));
  return box_is(c, gauge, links, options.radius, precision);
}

static lq_status check_border(lq_checker *c) {
  LQ_TRY(check_one_border(c, 64, 18));
  return lq_check_has_format(c, 32, 12) ? check_one_border(c, 32, 12) : LQ_OK;
}

const lq_check lq_gauge_checks[] = {
  { "gauge.copy", LQ_NEEDS_BUFFERS, check_copy },
  { "gauge.hop_links", LQ_NEEDS_GAUGE, check_hop_links },
  { "gauge.clover", LQ_NEEDS_GAUGE, check_clover },
  { "gauge.clover_copy", LQ_NEEDS_BUFFERS, check_clover_copy },
  { "gauge.clover_invert", LQ_NEEDS_BUFFERS, check_clover_invert },
  { "border.read", "gauge.copy", check_border_read },
  { "border.bytes border.pack border.unpack", "border.read halo.channel_send", check_border },
  { NULL, NULL, NULL },
};
