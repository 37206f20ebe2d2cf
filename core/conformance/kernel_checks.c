/* Conformance of the kernel table. Its `run` is given kernels of the library that between them have every kind of
 * argument and of range. */
#include "core/conformance/checker.h"
#include "core/conformance/naive/observables.h"
#include "core/field/border.h"
#include "core/gauge/run.h"
#include "core/operator/operator.h"

#include "kernels/clover_term.h"
#include "kernels/probe.h"
#include "kernels/slices.h"

#include <math.h>

static lq_status check_memory(lq_checker *c) {
  enum { DOUBLES = 20000, PART = 123 };
  const lq_kernel_ops *ops = c->backend->kernels;
  const double *values = lq_check_random(c, DOUBLES, 1);
  double *got = lq_check_keep(c, g_new0(double, DOUBLES));
  void *memory = NULL;
  LQ_TRY(ops->allocate(c->device, sizeof(double[DOUBLES]), &memory));
  LQ_TRY(lq_check_that(memory != NULL, "`allocate` succeeded, and gave no memory"));
  lq_status status = ops->upload(c->device, memory, values, sizeof(double[PART]));
  if (status == LQ_OK)
    status = ops->upload(c->device, (double *)memory + PART, values + PART, sizeof(double[DOUBLES - PART]));
  if (status == LQ_OK) status = ops->download(c->device, got, memory, sizeof(double[DOUBLES]));
  ops->release(c->device, memory, sizeof(double[DOUBLES]));
  LQ_TRY(status);
  return lq_check_values(got, values, DOUBLES, 64, "a number that went there and back");
}

static void free_gauge(void *gauge) { lq_gauge_free(gauge); }

/* Bit mu of @p split sends a direction through the border. */
static lq_status new_gauge(lq_checker *c, const naive_gauge *links, unsigned split, int precision, int link_reals,
                           lq_gauge **out) {
  LQ_TRY(lq_gauge_create(lq_check_lattice(c, split), precision, link_reals, out));
  lq_check_keep_with(c, *out, free_gauge);
  return lq_gauge_import(*out, (const double *)links->links);
}

static lq_status check_copy(lq_checker *c) {
  int precision = 0;
  int link_reals = 0;
  for (int format = 0; lq_check_next_format(c, &format, &precision, &link_reals);) {
    if (precision == 16) continue; /* which no gauge field has */
    lq_check_case(c, "copying links to %d bits and %d reals, and back", precision, link_reals);
    const naive_gauge *links = lq_check_links(c, NAIVE_RANDOM, 1);
    lq_gauge *gauge = NULL;
    double *got = NULL;
    LQ_TRY(new_gauge(c, links, 0, precision, link_reals, &gauge));
    LQ_TRY(lq_check_read(c, &gauge->links, &got));
    LQ_TRY(lq_check_values(got, links->links, 72 * naive_volume(lq_check_size), precision, "a link"));
  }
  return LQ_OK;
}

/* The links are out of the group, so that no term is a constant. */
static lq_status check_observables(lq_checker *c, unsigned split) {
  lq_check_case(c, "exact sums and maxima of gauge observables");
  naive_gauge *links = lq_check_links(c, NAIVE_SMOOTH, 1);
  naive_gauge_spoil(links, 0.05);
  const naive_observables want = naive_measure(links);
  const double volume = (double)naive_volume(lq_check_size);
  lq_gauge *gauge = NULL;
  double got[5];
  LQ_TRY(new_gauge(c, links, split, 64, 18, &gauge));
  LQ_TRY(lq_gauge_plaquette(gauge, NULL, &got[0], &got[1]));
  LQ_TRY(lq_gauge_polyakov(gauge, &got[2]));
  LQ_TRY(lq_gauge_unitarity(gauge, &got[4]));
  const double complex loop = want.polyakov * lq_check_size[3] / (3 * volume);
  const double right[] = { want.plaquette[0] / (9 * volume), want.plaquette[1] / (9 * volume), creal(loop), cimag(loop),
                           want.unitarity };
  return lq_check_values(got, right, G_N_ELEMENTS(right), 64, "an observable");
}

static lq_status check_slices(lq_checker *c) {
  enum { BATCH = 3, LENGTH = 2 * 12 * BATCH };
  lq_check_case(c, "sums for each time slice and index");
  const int slices = lq_check_size[3];
  const double scale[BATCH] = { 1, 2, -3 };
  lq_lattice *lattice = lq_check_lattice(c, 0);
  const lq_field_shape shape = { sizeof shape, LQ_SITES_ALL, 64, BATCH, 4, 3, 1, 1 };
  const size_t volume = naive_volume(lq_check_size);
  const double *values = lq_check_random(c, volume * LENGTH, 2);
  double *got = lq_check_keep(c, g_new0(double, (size_t)slices *BATCH *SLICE_SUMS));
  double *want = lq_check_keep(c, g_new0(double, (size_t)slices *BATCH *SLICE_SUMS));
  for (size_t i = 0; i < volume * LENGTH; i++) {
    const size_t vector = i / 24 % BATCH;
    double *sums = want + (i / LENGTH / (volume / (size_t)slices) * BATCH + vector) * SLICE_SUMS;
    sums[SLICE_RESIDUAL] += values[i] * values[i];
    sums[SLICE_SOLUTION] += values[i] * values[i] * scale[vector] * scale[vector];
    sums[SLICE_RATIO] += i % 24 ? 0 : 1 / (scale[vector] * scale[vector]);
  }
  g_autoptr(lq_field) field = NULL;
  LQ_TRY(lq_field_create(lattice, c->backend, &shape, &field));
  LQ_TRY(lq_field_import(field, values));
  LQ_TRY(LQ_ENQUEUE(slice_residuals, .r = field, .x = field, .scale = { scale, BATCH }, .sums = got,
                    .over = { .count = BATCH, .by_slice = true }));
  return lq_check_values(got, want, (size_t)slices * BATCH * SLICE_SUMS, 64, "a sum");
}

typedef struct link_case {
  const char *name;
  uint64_t needs;
  lq_operator_options options;
  int distance, precision, link_reals;
} link_case;

/* Without their formats. */
static const link_case link_cases[] = {
  { "fundamental", 0, { 0 }, .distance = 1 },
  { "antisymmetric", 0, { .representation = LQ_ANTISYMMETRIC }, .distance = 1 },
  { "adjoint", LQ_CAN_REPRESENTATIONS, { .representation = LQ_ADJOINT }, .distance = 1 },
  { "symmetric", LQ_CAN_REPRESENTATIONS, { .representation = LQ_SYMMETRIC }, .distance = 1 },
  { "staggered", LQ_CAN_STAGGERED, { .action = LQ_STAGGERED }, .distance = 3 },
};

static lq_status build_links(lq_checker *c, const link_case *which, const naive_gauge *links, lq_array **out,
                             double *error) {
  lq_link_recipe recipe = { .representation = which->options.representation,
                            .distance = which->distance,
                            .staggered = which->options.action == LQ_STAGGERED };
  for (int face = 0; face < 8; face++) recipe.weight[face] = recipe.staggered && face % 2 == 0 ? -1 : 1;
  lq_gauge *gauge = NULL;
  LQ_TRY(new_gauge(c, links, 0, 64, 18, &gauge));
  lq_buffer_desc desc =
    lq_array_describe(gauge->lattice, LQ_BUFFER_HOP_LINKS, (lq_sites)(which->precision == 32), which->precision);
  desc.colours = naive_colours(recipe.representation);
  desc.link_reals = which->link_reals;
  LQ_TRY(lq_check_array(c, &desc, NULL, out));
  *error = NAN;
  return lq_hop_links_fill(*out, gauge, &recipe, error);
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
  LQ_TRY(array_is(c, out, lq_check_link_values(c, dirac, &dirac->reach[0], &out->desc)));
  LQ_TRY(lq_check_within(error, which->precision, "by its own `error`, a link"));
  if (which->link_reals == 18) return LQ_OK;
  links->links[77] = naive_sum(-1, links->links[77], 0, links->links[77]);
  LQ_TRY(build_links(c, which, links, &out, &error));
  return lq_check_that(error > 0.1, "`error` is small for a link that compression cannot hold");
}

static lq_status check_hop_links(lq_checker *c) {
  for (size_t i = 0; i < G_N_ELEMENTS(link_cases); i++) {
    link_case which = link_cases[i];
    for (int format = 0; lq_check_next_format(c, &format, &which.precision, &which.link_reals);)
      if (lq_check_can(c, which.needs) && (i == 0 || which.link_reals == 18)) LQ_TRY(check_one_link_case(c, &which));
  }
  return LQ_OK;
}

static lq_status check_clover(lq_checker *c) {
  lq_check_case(c, "building the clover term");
  const naive_gauge *links = lq_check_links(c, NAIVE_RANDOM, 1);
  const naive_local *want = lq_check_keep(c, naive_local_clover(links, 1.3));
  lq_gauge *gauge = NULL;
  LQ_TRY(new_gauge(c, links, 0, 64, 18, &gauge));
  for (lq_sites parity = LQ_SITES_EVEN; parity <= LQ_SITES_ODD; parity++) {
    lq_array *out = NULL;
    LQ_TRY(lq_check_clover(c, gauge->lattice, NULL, parity, 64, &out));
    LQ_TRY(LQ_ENQUEUE(clover_build, .out = out, .gauge = gauge, .weight = -1.3 / 2));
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
  for (int precision = 0; lq_check_next_precision(c, &precision);) {
    lq_check_case(c, "copying a clover term to %d bits", precision);
    naive_local *local = NULL;
    lq_array *pair[2];
    LQ_TRY(clover_pair(c, 1, precision, &local, pair));
    LQ_TRY(LQ_ENQUEUE(clover_combine, .out = pair[1], .in = pair[0], .factor = -2, .shift = 0.5, .over.count = 2));
    naive_local *want = lq_check_keep(c, naive_local_scaled(local, -2));
    naive_local_shift(want, 0.5, 0);
    LQ_TRY(array_is(c, pair[1], lq_check_clover_values(c, want, LQ_SITES_ODD)));
  }
  return LQ_OK;
}

static lq_status check_one_inverse(lq_checker *c, double csw, double diagonal, double twist) {
  lq_check_case(c, "inverting a clover term with csw %g, diagonal %g, twist %g", csw, diagonal, twist);
  naive_local *local = NULL;
  lq_array *pair[2];
  double of_block[2] = { NAN, NAN };
  LQ_TRY(clover_pair(c, csw, 64, &local, pair));
  LQ_TRY(LQ_ENQUEUE(clover_invert, .out = pair[1], .in = pair[0], .diagonal = diagonal, .twist = twist,
                    .largest = of_block, .over.count = 2));
  const double largest = MAX(of_block[0], of_block[1]);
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
  const lq_box box = lq_extended_block(&gauge->lattice->geometry, radius);
  const size_t sites = naive_volume(box.extent);
  naive_matrix *got = lq_check_keep(c, g_new0(naive_matrix, 4 * sites));
  naive_matrix *want = lq_check_keep(c, g_new(naive_matrix, 4 * sites));
  LQ_TRY(lq_array_read_box(&gauge->links, &box, (double *)got));
  for (size_t i = 0; i < 4 * sites; i++) {
    naive_point point = naive_point_of(box.extent, i / 4);
    for (int mu = 0; mu < 4; mu++) point.x[mu] += box.first[mu];
    want[i] = naive_link(links, point, (int)(i % 4));
  }
  return lq_check_values(got, want, 72 * sites, precision, "a link");
}

static lq_status check_one_border(lq_checker *c, int precision, int link_reals) {
  lq_check_case(c, "all directions split, with links of %d bits and %d reals in the channel", precision, link_reals);
  const lq_border_options options = { sizeof options, .radius = { 1, 2, 1, 3 }, .precision = precision,
                                      .link_reals = link_reals };
  naive_gauge *links = lq_check_links(c, NAIVE_RANDOM, 1);
  lq_gauge *gauge = NULL;
  LQ_TRY(new_gauge(c, links, 15, 64, 18, &gauge));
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
  LQ_TRY(check_observables(c, 9));
  return lq_check_has_format(c, 32, 12) ? check_one_border(c, 32, 12) : LQ_OK;
}

static lq_status check_probe(lq_checker *c, lq_lattice *lattice, int precision) {
  static const double of_slice[] = { 3, 1, 4, 1, 5, 9, 2, 6, 5, 3 };
  naive_field *want = lq_check_keep(c, naive_field_zero(lq_check_size, lq_check_shapes[0].shape));
  lq_array *out = NULL;
  LQ_TRY(lq_check_spinor(c, lattice, want, LQ_SITES_ODD, precision, &out));
  LQ_TRY(LQ_LAUNCH(site_probe, .out = out, .given = 7, .whole = -2, .large = 5L << 40,
                   .reals = (const double[]){ 0, 0.1 }, .of_slice = { of_slice, G_N_ELEMENTS(of_slice) },
                   .over = { .count = want->shape.batch, .narrow = precision < 64 }));
  for (size_t site = 0; site < naive_volume(lq_check_size); site++)
    for (int vector = 0; vector < want->shape.batch; vector++) {
      const naive_point point = naive_point_of(lq_check_size, site);
      double complex *v = want->values + naive_offset(want, site, vector);
      for (int mu = 0; mu < 4; mu++) v[mu] = CMPLX(point.x[mu], lq_check_size[mu]);
      v[4] = CMPLX(1, vector);
      v[5] = CMPLX(7, -2);
      v[6] = CMPLX(5, 0.1);
      v[7] = of_slice[point.x[3]];
    }
  return lq_check_spinor_is(c, out, want, precision);
}

static lq_status check_arguments(lq_checker *c) {
  for (int precision = 0; lq_check_next_precision(c, &precision);) {
    lq_check_case(c, "every kind of argument, in %d bits", precision);
    LQ_TRY(check_probe(c, lq_check_lattice(c, 0), precision));
    for (int mu = 0; mu < 4 && lq_backend_table(c->backend, LQ_TABLE_HALO); mu++) {
      lq_check_detail(c, "the second of two blocks in %c", "xyzt"[mu]);
      LQ_TRY(check_probe(c, lq_check_half(c, lq_check_size, mu, 1), precision));
    }
  }
  if (!lq_check_exact_kernels(c, true)) return LQ_OK;
  lq_check_case(c, "every kind of argument, compiled for this case");
  const lq_status status = check_probe(c, lq_check_lattice(c, 0), 64);
  lq_check_exact_kernels(c, false);
  return status;
}

static lq_status check_run(lq_checker *c) {
  LQ_TRY(check_arguments(c));
  LQ_TRY(check_copy(c));
  LQ_TRY(check_observables(c, 0));
  LQ_TRY(check_slices(c));
  LQ_TRY(check_hop_links(c));
  LQ_TRY(check_clover(c));
  LQ_TRY(check_clover_copy(c));
  return check_clover_invert(c);
}

const lq_check lq_kernel_checks[] = {
  { "kernel.allocate kernel.release kernel.upload kernel.download", "device.open", check_memory },
  { "kernel.traits kernel.locate kernel.run", LQ_NEEDS_BUFFERS " kernel.allocate", check_run },
  { "kernel.open_faces kernel.close_faces", "kernel.run halo.channel_send", check_border },
  { NULL, NULL, NULL },
};
