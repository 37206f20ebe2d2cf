/* Writing the file of a fermion field. Its first records, which count the vectors, are written last. */
#include "core/io/fermions.h"

struct lq_field_writer {
  lq_context *context;
  lq_output output;
  lq_field_file_info info; /* no vectors before the first field */
  int precision;           /* as asked for, or 0 */
  lq_field_format format;
  char *description; /* escaped */
  uint64_t end;
  double seconds; /* spent in writing */
  bool closed;    /* by finishing, or by a failed write */
};

static lq_status check_description(const char *text) {
  if (strlen(text) <= LQ_MAX_DESCRIPTION) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "a description has %zu bytes; give at most %d", strlen(text), LQ_MAX_DESCRIPTION);
}

lq_status lq_field_writer_new(lq_context *context, const char *path, const lq_field_write_options *options,
                              lq_field_writer **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(context);
  LQ_REQUIRE(path);
  lq_field_write_options given;
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  if (given.precision != 0 && given.precision != 32 && given.precision != 64)
    return lq_fail(LQ_ERR_ARGUMENT, "a file's precision is %d; give 64 or 32", given.precision);
  if (given.format != LQ_FIELD_FORMAT_LATTIQ && given.format != LQ_FIELD_FORMAT_USQCD)
    return lq_fail(LQ_ERR_ARGUMENT, "the format is %d, which cannot be written; give lattiq's own or USQCD",
                   given.format);
  const char *text = given.description ? given.description : "";
  LQ_TRY(lq_agree(context, check_description(text))); /* it may differ by rank */
  g_autoptr(lq_field_writer) writer = NULL;
  LQ_TRY(LQ_NEW(context, writer, 1));
  writer->context = context;
  context->references++;
  writer->precision = given.precision;
  writer->format = given.format;
  writer->description = lq_xml_escape(text);
  LQ_TRY(lq_output_open(&writer->output, context, path));
  *out = g_steal_pointer(&writer);
  return LQ_OK;
}

void lq_field_writer_free(lq_field_writer *writer) {
  if (!writer) return;
  lq_output_clear(&writer->output);
  lq_context_free(writer->context);
  g_free(writer->description);
  g_free(writer);
}

static const char *vector_name(const lq_field_file_info *info) {
  return info->spins == 4 ? "DiracFermion" : "ColorVector";
}

static char *describe_own(const lq_field_writer *writer) {
  const lq_field_file_info *info = &writer->info;
  return g_strdup_printf(
    "<" LQ_FERMIONS_ROOT "><version>%d</version><vectors>%4d</vectors><precision>%d</precision><sites>%s</sites>"
    "<spins>%d</spins><colours>%d</colours><flavours>%d</flavours><ls>%d</ls><description>%s</description>"
    "</" LQ_FERMIONS_ROOT ">",
    LQ_FERMIONS_VERSION, info->vectors, info->precision, lq_sites_word(info->sites), info->spins, info->colours,
    info->flavours, info->ls, writer->description);
}

static char *describe_usqcd(const lq_field_writer *writer) {
  const char *root = writer->info.spins == 4 ? "usqcdPropFile" : "usqcdKSPropFile";
  return g_strdup_printf(
    "<%s><version>1.0</version><type>USQCD_%s_Source_Sink_Pairs</type><info>" LQ_USQCD_MARK "%s</info></%s>", root,
    vector_name(&writer->info), *writer->description ? writer->description : "a propagator", root);
}

/* Its length does not depend on the number of vectors. */
static GString *compose_opening(const lq_field_writer *writer) {
  g_autofree char *xml = writer->format == LQ_FIELD_FORMAT_USQCD ? describe_usqcd(writer) : describe_own(writer);
  GString *text = g_string_new(NULL);
  lq_scidac_append_file(text, writer->info.size, xml);
  return text;
}

static lq_status begin_with(lq_field_writer *writer, const lq_field *field) {
  writer->info = lq_fermions_describe(field);
  writer->info.precision = writer->precision ? writer->precision : MAX(field->shape.precision, 32);
  g_autoptr(GString) text = compose_opening(writer);
  writer->end = text->len;
  return lq_broadcast(writer->context, &writer->end, sizeof writer->end, 0);
}

static lq_status put_records(lq_field_writer *writer, const GString *text) {
  LQ_TRY(lq_output_put(&writer->output, writer->end, text->str, text->len));
  writer->end += text->len;
  return LQ_OK;
}

typedef struct writing {
  lq_vector_job job;
  int precision; /* of the file */
  lq_checksum sum[LQ_MOST_SHARES];
} writing;

static lq_status give_share(const lq_stream *stream, const lq_share *share) {
  writing *vector = stream->user;
  lq_checksum sum = vector->sum[share->number];
  for (size_t i = share->first; i < share->end; i++) {
    const lq_file_site *site = &share->chunk->site[i];
    const double *values = lq_vector_values(stream, share->chunk, i);
    uint8_t *bytes = share->chunk->bytes + site->at;
    LQ_TRY(lq_vector_check(&vector->job, site, values, stream->site_length));
    lq_store_reals(bytes, values, stream->site_length, vector->precision, true);
    lq_checksum_add(&sum, site->number, bytes, stream->site_bytes, true);
  }
  vector->sum[share->number] = sum;
  return LQ_OK;
}

static lq_status write_data(lq_field_writer *writer, lq_field *one, lq_checksum *sum) {
  const lq_field_file_info *info = &writer->info;
  writing vector = { { writer->output.path, one, true, MIN(info->precision, one->shape.precision) },
                     .precision = info->precision };
  *sum = (lq_checksum){ .kind = LQ_SUM_SCIDAC };
  for (int i = 0; i < LQ_MOST_SHARES; i++) vector.sum[i] = *sum;
  const lq_stream stream = { one->lattice,           writer->end,           lq_vector_bytes(info),
                             lq_vector_length(info), .convert = give_share, .visit = lq_vector_move,
                             .user = &vector };
  LQ_TRY(lq_stream_write(&stream, &writer->output));
  for (int i = 0; i < LQ_MOST_SHARES; i++) lq_checksum_merge(sum, &vector.sum[i]);
  return lq_checksum_finish(writer->context, sum);
}

/* The records of one vector, with this @p note. */
static lq_status write_vector(lq_field_writer *writer, lq_field *one, const char *note) {
  const lq_field_file_info *info = &writer->info;
  const int count = info->flavours * info->ls;
  const uint64_t bytes = lq_size_volume(info->size) * lq_vector_bytes(info);
  char datatype[32];
  g_snprintf(datatype, sizeof datatype, "USQCD_%c%d_%s", info->precision == 64 ? 'D' : 'F', info->colours,
             vector_name(info));
  const lq_scidac_datum datum = {
    datatype, info->precision, info->colours, info->spins, (int)lq_vector_bytes(info) / count, .datacount = count
  };
  g_autoptr(GString) text = g_string_new(NULL);
  lq_scidac_append_field(text, &datum, note);
  lq_lime_append_header(text, "scidac-binary-data", 0, bytes);
  LQ_TRY(lq_output_reserve(&writer->output, writer->end + text->len + bytes));
  LQ_TRY(put_records(writer, text));
  lq_checksum sum;
  LQ_TRY(write_data(writer, one, &sum));
  writer->end += bytes;
  lq_scidac_append_checksum(g_string_truncate(text, 0), sum.word);
  return put_records(writer, text);
}

static char *note_of_next(const lq_field_writer *writer) {
  const int number = writer->info.vectors;
  if (writer->format != LQ_FIELD_FORMAT_USQCD) return g_strdup_printf("<info><vector>%d</vector></info>", number);
  if (writer->info.spins == 1)
    return g_strdup_printf(
      "<usqcdKSPropInfo><version>1.0</version><color>%d</color><info>solution</info></usqcdKSPropInfo>", number);
  return g_strdup_printf("<usqcdPropInfo><version>1.0</version><spin>%d</spin><color>%d</color><info>solution</info>"
                         "</usqcdPropInfo>",
                         number / 3, number % 3);
}

/* Each vector goes through @p one. @p sources may be NULL. */
static lq_status write_batch(lq_field_writer *writer, lq_field *one, const lq_field *sources, const lq_field *field) {
  for (int i = 0; i < field->shape.batch; i++, writer->info.vectors++) {
    if (sources) {
      LQ_TRY(lq_field_copy_vectors(one, 0, sources, i, 1));
      LQ_TRY(write_vector(writer, one, "<usqcdSourceInfo><version>1.0</version><info>source</info></usqcdSourceInfo>"));
    }
    g_autofree char *note = note_of_next(writer);
    LQ_TRY(lq_field_copy_vectors(one, 0, field, i, 1));
    LQ_TRY(write_vector(writer, one, note));
  }
  return LQ_OK;
}

static lq_status check_open(const lq_field_writer *writer) {
  if (!writer->closed) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "the writer of %s has finished or failed; make a new one", writer->output.path);
}

static lq_status check_usqcd(const lq_field_writer *writer, const lq_field *sources, const lq_field *field) {
  const char *path = writer->output.path;
  const lq_field_shape *shape = &field->shape;
  if (!sources)
    return lq_fail(LQ_ERR_ARGUMENT, "%s is a USQCD propagator, which has sources; use lq_field_writer_append_pairs",
                   path);
  LQ_TRY(lq_fields_match(sources, field, LQ_ANY_PRECISION, "lq_field_writer_append_pairs"));
  if (shape->colours != 3 || shape->flavours != 1 || shape->ls != 1 || shape->sites != LQ_SITES_ALL)
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "%s: the USQCD format has only 3 colours, one flavour, four dimensions and all sites; use lattiq's",
                   path);
  if (writer->info.vectors + shape->batch > 3 * shape->spins)
    return lq_fail(LQ_ERR_ARGUMENT, "%s is a USQCD propagator, which has %d columns; append no more", path,
                   3 * shape->spins);
  return LQ_OK;
}

static lq_status append(lq_field_writer *writer, const lq_field *sources, const lq_field *field) {
  LQ_TRY(check_open(writer));
  const char *path = writer->output.path;
  if (field->lattice->context != writer->context)
    return lq_fail(LQ_ERR_ARGUMENT, "the field and the writer of %s have different contexts; use one", path);
  if (writer->format == LQ_FIELD_FORMAT_USQCD) LQ_TRY(check_usqcd(writer, sources, field));
  if (writer->info.vectors == 0) LQ_TRY(begin_with(writer, field));
  LQ_TRY(lq_fermions_match(path, &writer->info, field, LQ_ERR_ARGUMENT));
  if (field->shape.sites != writer->info.sites)
    return lq_fail(LQ_ERR_ARGUMENT, "%s holds vectors on %s sites; append only such", path,
                   lq_sites_word(writer->info.sites));
  if (writer->info.vectors + field->shape.batch > LQ_MOST_VECTORS)
    return lq_fail(LQ_ERR_ARGUMENT, "%s would hold more vectors than the limit of %d; use several files", path,
                   LQ_MOST_VECTORS);
  g_autoptr(lq_field) one = NULL;
  /* Going from 16 bits to 16 bits would round a second time. */
  LQ_TRY(lq_vectors_like(field, 1, MAX(MAX(field->shape.precision, sources ? sources->shape.precision : 0), 32), &one));
  writer->closed = true;
  const double start = lq_now();
  LQ_TRY(lq_output_begin(&writer->output));
  LQ_TRY(lq_output_end(&writer->output, write_batch(writer, one, sources, field)));
  writer->seconds += lq_now() - start;
  writer->closed = false;
  return LQ_OK;
}

lq_status lq_field_writer_append(lq_field_writer *writer, const lq_field *field) {
  LQ_REQUIRE(writer);
  LQ_REQUIRE(field);
  return append(writer, NULL, field);
}

lq_status lq_field_writer_append_pairs(lq_field_writer *writer, const lq_field *sources, const lq_field *solutions) {
  LQ_REQUIRE(writer);
  LQ_REQUIRE(sources);
  LQ_REQUIRE(solutions);
  if (writer->format == LQ_FIELD_FORMAT_USQCD) return append(writer, sources, solutions);
  return lq_fail(LQ_ERR_ARGUMENT, "%s: lattiq's format has no sources; choose USQCD's", writer->output.path);
}

lq_status lq_field_writer_finish(lq_field_writer *writer) {
  LQ_REQUIRE(writer);
  LQ_TRY(check_open(writer));
  if (writer->info.vectors == 0)
    return lq_fail(LQ_ERR_ARGUMENT, "%s would hold no vector; append a field first", writer->output.path);
  if (writer->format == LQ_FIELD_FORMAT_USQCD && writer->info.vectors != 3 * writer->info.spins)
    return lq_fail(LQ_ERR_ARGUMENT, "%s has %d of the %d columns of a USQCD propagator; append the others first",
                   writer->output.path, writer->info.vectors, 3 * writer->info.spins);
  writer->closed = true;
  const double start = lq_now();
  g_autoptr(GString) text = compose_opening(writer);
  LQ_TRY(lq_output_put(&writer->output, 0, text->str, text->len));
  LQ_TRY(lq_output_commit(&writer->output));
  lq_log(writer->context, LQ_LOG_VERBOSE, "wrote %s in %.3g s", writer->output.path,
         writer->seconds + lq_now() - start);
  return LQ_OK;
}

lq_status lq_field_write(const lq_field *field, const char *path, const lq_field_write_options *options) {
  LQ_REQUIRE(field);
  LQ_REQUIRE(path);
  g_autoptr(lq_field_writer) writer = NULL;
  LQ_TRY(lq_field_writer_new(field->lattice->context, path, options, &writer));
  LQ_TRY(lq_field_writer_append(writer, field));
  return lq_field_writer_finish(writer);
}
