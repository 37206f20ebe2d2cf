/* Conformance of the field table's storage: buffers and scalars. */
#include "core/conformance/checker.h"

/* `read` and `write` are tried in pieces that fit no vector width. */
enum { PIECE = 37 };

typedef lq_status (*storage_check)(lq_checker *c, const lq_buffer_desc *desc);

static lq_status for_each_format(lq_checker *c, const char *name, lq_buffer_kind kind, naive_shape shape,
                                 storage_check check) {
  int precision = 0;
  int link_reals = 0;
  for (int format = 0; lq_check_next_format(c, &format, &precision, &link_reals);) {
    if (link_reals != 18 && (kind != LQ_BUFFER_HOP_LINKS || shape.colours != 3)) continue;
    lq_check_case(c, "%s in %d bits", name, precision);
    if (link_reals != 18) lq_check_detail(c, "with %d reals", link_reals);
    lq_buffer_desc desc = lq_check_spinor_desc(lq_check_lattice(c, 0), shape, LQ_SITES_ODD, precision);
    desc.kind = kind;
    desc.link_reals = link_reals;
    LQ_TRY(check(c, &desc));
  }
  return LQ_OK;
}

static lq_status for_each_storage(lq_checker *c, storage_check check) {
  for (const lq_check_shape *s = lq_check_shapes; s->name; s++)
    if (lq_check_can(c, s->needs)) LQ_TRY(for_each_format(c, s->name, LQ_BUFFER_SPINOR, s->shape, check));
  LQ_TRY(for_each_format(c, "a clover term", LQ_BUFFER_CLOVER, (naive_shape){ 1, 1, 1, 1, 3 }, check));
  LQ_TRY(for_each_format(c, "hop links", LQ_BUFFER_HOP_LINKS, (naive_shape){ 1, 1, 1, 1, 3 }, check));
  for (int colours = 6; colours <= 8 && lq_check_can(c, LQ_CAN_REPRESENTATIONS); colours += 2)
    LQ_TRY(for_each_format(c, colours == 6 ? "hop links of 6 colours" : "hop links of 8 colours", LQ_BUFFER_HOP_LINKS,
                           (naive_shape){ 1, 1, 1, 1, colours }, check));
  if (!lq_backend_table(c->backend, LQ_TABLE_MULTIGRID)) return LQ_OK;
  return for_each_format(c, "coarse vectors", LQ_BUFFER_COARSE, (naive_shape){ 2, 1, 1, 2, 5 }, check);
}

static size_t length_of(const lq_buffer_desc *desc) { return lq_buffer_site_count(desc) * lq_buffer_site_length(desc); }

/* Half as many sites with eight links each hold as many matrices as a gauge field does. */
static const double *values_for(lq_checker *c, const lq_buffer_desc *desc, unsigned seed) {
  if (desc->link_reals == 18) return lq_check_random(c, length_of(desc), seed);
  return (const double *)lq_check_links(c, NAIVE_RANDOM, seed)->links;
}

static lq_status create_and_destroy(lq_checker *c, const lq_buffer_desc *desc) {
  lq_array *array = NULL;
  return lq_check_array(c, desc, NULL, &array);
}

/* A used buffer goes first, for an allocator to hand out again. Zeros say little about `read`, so it is trusted. */
static lq_status starts_as_zero(lq_checker *c) {
  lq_check_case(c, "a new spinor buffer");
  const lq_buffer_desc desc = lq_check_spinor_desc(lq_check_lattice(c, 0), lq_check_shapes[0].shape, LQ_SITES_EVEN, 64);
  lq_array *array = NULL;
  double *got = lq_check_keep(c, g_new0(double, length_of(&desc)));
  LQ_TRY(lq_check_array(c, &desc, values_for(c, &desc, 1), &array));
  lq_array_clear(array);
  LQ_TRY(lq_check_array(c, &desc, NULL, &array));
  LQ_TRY(lq_array_read(array, 0, lq_buffer_site_count(&desc), got));
  const double *zeros = lq_check_keep(c, g_new0(double, length_of(&desc)));
  return lq_check_that(naive_difference(got, zeros, length_of(&desc)) == 0, "it does not read as zero");
}

static lq_status check_create(lq_checker *c) {
  LQ_TRY(for_each_storage(c, create_and_destroy));
  return starts_as_zero(c);
}

static lq_status read_in_pieces(lq_checker *c, const lq_buffer_desc *desc) {
  const size_t sites = lq_buffer_site_count(desc);
  lq_array *array = NULL;
  double *whole = NULL;
  double *pieces = lq_check_random(c, length_of(desc), 2);
  LQ_TRY(lq_check_array(c, desc, values_for(c, desc, 1), &array));
  LQ_TRY(lq_check_read(c, array, &whole));
  for (size_t first = 0; first < sites; first += PIECE)
    LQ_TRY(lq_array_read(array, first, MIN(PIECE, sites - first), pieces + first * lq_buffer_site_length(desc)));
  return lq_check_that(naive_difference(pieces, whole, length_of(desc)) == 0,
                       "reading it in pieces and reading it whole give different values");
}

static lq_status check_read(lq_checker *c) { return for_each_storage(c, read_in_pieces); }

/* From the last piece to the first, to expose a write beyond the end of one. */
static lq_status write_in_pieces(lq_checker *c, const lq_buffer_desc *desc) {
  const double *want = values_for(c, desc, 2);
  lq_array *array = NULL;
  double *got = NULL;
  LQ_TRY(lq_check_array(c, desc, values_for(c, desc, 1), &array));
  for (size_t end = lq_buffer_site_count(desc); end > 0; end -= MIN(PIECE, end)) {
    const size_t first = end - MIN(PIECE, end);
    LQ_TRY(lq_array_write(array, first, end - first, want + first * lq_buffer_site_length(desc)));
  }
  LQ_TRY(lq_check_read(c, array, &got));
  return lq_check_values(got, want, length_of(desc), desc->precision, "what `read` gives after a `write` in pieces");
}

static lq_status check_write(lq_checker *c) { return for_each_storage(c, write_in_pieces); }

static lq_status check_copies_from(lq_checker *c, int from_bits) {
  for (int precision = 0; lq_check_next_precision(c, &precision);) {
    lq_check_case(c, "vectors 1 and 2 of 3 in %d bits to 2 and 3 of 5 in %d", from_bits, precision);
    const int ls = precision == 32 && lq_check_can(c, LQ_CAN_FIFTH_DIMENSION) ? 3 : 1;
    const lq_lattice *lattice = lq_check_lattice(c, 0);
    const naive_field *source = lq_check_field(c, (naive_shape){ 3, 1, ls, 4, 3 }, 1);
    naive_field *want = lq_check_field(c, (naive_shape){ 5, 1, ls, 4, 3 }, 2);
    lq_array *from = NULL;
    lq_array *to = NULL;
    LQ_TRY(lq_check_spinor(c, lattice, source, LQ_SITES_ODD, from_bits, &from));
    LQ_TRY(lq_check_spinor(c, lattice, want, LQ_SITES_ODD, precision, &to));
    LQ_TRY(c->plugin->field->copy_vectors(c->device, to->buffer, 2, from->buffer, 1, 2));
    for (size_t site = 0; site < naive_volume(lq_check_size); site++)
      memcpy(want->values + naive_offset(want, site, 2), source->values + naive_offset(source, site, 1),
             2 * naive_vector_length(want->shape) * sizeof *want->values);
    LQ_TRY(lq_check_spinor_is(c, to, want, MIN(from_bits, precision)));
  }
  return LQ_OK;
}

static lq_status check_copy_vectors(lq_checker *c) {
  for (int precision = 0; lq_check_next_precision(c, &precision);) LQ_TRY(check_copies_from(c, precision));
  return LQ_OK;
}

enum { SCALARS = 50, SCALAR_DOUBLES = 2 * SCALARS };

static lq_status check_scalars_create(lq_checker *c) {
  const double zeros[SCALAR_DOUBLES] = { 0 };
  lq_scalars *scalars = NULL;
  LQ_TRY(lq_check_scalars(c, SCALARS, lq_check_random(c, SCALAR_DOUBLES, 1), &scalars));
  lq_check_case(c, "new scalars");
  double got[SCALAR_DOUBLES] = { 0 };
  LQ_TRY(lq_check_scalars(c, SCALARS, NULL, &scalars));
  LQ_TRY(c->plugin->field->scalars_read(c->device, scalars, 0, SCALARS, got));
  return lq_check_that(naive_difference(got, zeros, SCALAR_DOUBLES) == 0, "they do not read as zero");
}

static lq_status check_scalars_read(lq_checker *c) {
  double *whole = lq_check_random(c, SCALAR_DOUBLES, 2);
  double part[SCALAR_DOUBLES] = { 0 };
  lq_scalars *scalars = NULL;
  LQ_TRY(lq_check_scalars(c, SCALARS, lq_check_random(c, SCALAR_DOUBLES, 1), &scalars));
  LQ_TRY(c->plugin->field->scalars_read(c->device, scalars, 0, SCALARS, whole));
  LQ_TRY(c->plugin->field->scalars_read(c->device, scalars, 7, 5, part));
  return lq_check_that(naive_difference(part, whole + 14, 10) == 0 && part[10] == 0,
                       "reading some and reading all give different values");
}

static lq_status check_scalars_write(lq_checker *c) {
  double *want = lq_check_random(c, SCALAR_DOUBLES, 1);
  const double *part = lq_check_random(c, SCALAR_DOUBLES, 2);
  double got[SCALAR_DOUBLES] = { 0 };
  lq_scalars *scalars = NULL;
  LQ_TRY(lq_check_scalars(c, SCALARS, want, &scalars));
  LQ_TRY(c->plugin->field->scalars_write(c->device, scalars, 7, 5, part));
  LQ_TRY(c->plugin->field->scalars_read(c->device, scalars, 0, SCALARS, got));
  memcpy(want + 14, part, 10 * sizeof *part);
  return lq_check_that(naive_difference(got, want, SCALAR_DOUBLES) == 0, "`scalars_read` gives other values back");
}

const lq_check lq_field_checks[] = {
  { "field.create field.destroy", "", check_create },
  { "field.read", "field.create", check_read },
  { "field.write", "field.read", check_write },
  { "field.copy_vectors", LQ_NEEDS_BUFFERS, check_copy_vectors },
  { "field.scalars_create field.scalars_destroy", "", check_scalars_create },
  { "field.scalars_read", "field.scalars_create", check_scalars_read },
  { "field.scalars_write", "field.scalars_read", check_scalars_write },
  { NULL, NULL, NULL },
};
