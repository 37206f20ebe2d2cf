/* Writing the file of a fermion field. Its first records, which count the vectors, are written last. */
#include "core/io/fermions.h"

struct lq_field_writer {
  lq_context *context;
  lq_output output;
  lq_field_file_info info; /* no vectors before the first field */
  int precision;           /* as asked for, or 0 */
  char *description;       /* escaped */
  uint64_t end;
  bool closed; /* by finishing, or by a failed write */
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
  const char *text = given.description ? given.description : "";
  LQ_TRY(lq_agree(context, check_description(text))); /* it may differ by rank */
  g_autoptr(lq_field_writer) writer = NULL;
  LQ_TRY(LQ_NEW(context, writer, 1));
  writer->context = context;
  context->references++;
  writer->precision = given.precision;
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

/* Its length does not depend on the number of vectors. */
static GString *compose_opening(const lq_field_writer *writer) {
  const lq_field_file_info *info = &writer->info;
  g_autofree char *xml = g_strdup_printf(
    "<" LQ_FERMIONS_ROOT "><version>%d</version><vectors>%4d</vectors><precision>%d</precision><sites>%s</sites>"
    "<spins>%d</spins><colours>%d</colours><flavours>%d</flavours><ls>%d</ls><description>%s</description>"
    "</" LQ_FERMIONS_ROOT ">",
    LQ_FERMIONS_VERSION, info->vectors, info->precision, lq_sites_word(info->sites), info->spins, info->colours,
    info->flavours, info->ls, writer->description);
  GString *text = g_string_new(NULL);
  lq_scidac_append_file(text, info->size, xml);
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

static lq_status write_vector(lq_field_writer *writer, lq_vector_job *job) {
  const lq_field_file_info *info = &writer->info;
  const int count = info->flavours * info->ls;
  const uint64_t bytes = lq_size_volume(info->size) * lq_vector_bytes(info);
  char datatype[32];
  char xml[64];
  g_snprintf(datatype, sizeof datatype, "USQCD_%c%d_%s", info->precision == 64 ? 'D' : 'F', info->colours,
             info->spins == 4 ? "DiracFermion" : "ColorVector");
  const lq_scidac_datum datum = {
    datatype, info->precision, info->colours, info->spins, (int)lq_vector_bytes(info) / count, .datacount = count
  };
  g_snprintf(xml, sizeof xml, "<info><vector>%d</vector></info>", info->vectors);
  g_autoptr(GString) text = g_string_new(NULL);
  lq_scidac_append_field(text, &datum, xml);
  lq_lime_append_header(text, "scidac-binary-data", 0, bytes);
  LQ_TRY(lq_output_reserve(&writer->output, writer->end + text->len + bytes));
  LQ_TRY(put_records(writer, text));

  const lq_stream stream = lq_vector_stream(job, writer->end);
  LQ_TRY(lq_stream_write(&stream, &writer->output));
  writer->end += bytes;
  lq_checksum sum;
  LQ_TRY(lq_vector_checksum(job, &sum));
  g_string_truncate(text, 0);
  lq_scidac_append_checksum(text, sum.word);
  writer->info.vectors++;
  return put_records(writer, text);
}

static lq_status write_batch(lq_field_writer *writer, lq_vector_job *job, const lq_field *field) {
  for (int i = 0; i < field->shape.batch; i++) {
    LQ_TRY(lq_field_copy_vectors(job->vector, 0, field, i, 1));
    LQ_TRY(write_vector(writer, job));
  }
  return LQ_OK;
}

static lq_status check_open(const lq_field_writer *writer) {
  if (!writer->closed) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "the writer of %s has finished or failed; make a new one", writer->output.path);
}

lq_status lq_field_writer_append(lq_field_writer *writer, const lq_field *field) {
  LQ_REQUIRE(writer);
  LQ_REQUIRE(field);
  LQ_TRY(check_open(writer));
  const char *path = writer->output.path;
  if (field->lattice->context != writer->context)
    return lq_fail(LQ_ERR_ARGUMENT, "the field and the writer of %s have different contexts; use one", path);
  if (writer->info.vectors == 0) LQ_TRY(begin_with(writer, field));
  LQ_TRY(lq_fermions_match(path, &writer->info, field, LQ_ERR_ARGUMENT));
  if (field->shape.sites != writer->info.sites)
    return lq_fail(LQ_ERR_ARGUMENT, "%s holds vectors on %s sites; append only such", path,
                   lq_sites_word(writer->info.sites));
  if (writer->info.vectors + field->shape.batch > LQ_MOST_VECTORS)
    return lq_fail(LQ_ERR_ARGUMENT, "%s would hold more vectors than the limit of %d; use several files", path,
                   LQ_MOST_VECTORS);
  g_auto(lq_vector_job) job = { path, &writer->info, .write = true };
  LQ_TRY(lq_vector_job_init(&job, field));
  writer->closed = true;
  LQ_TRY(lq_output_begin(&writer->output));
  LQ_TRY(lq_output_end(&writer->output, write_batch(writer, &job, field)));
  writer->closed = false;
  return LQ_OK;
}

lq_status lq_field_writer_finish(lq_field_writer *writer) {
  LQ_REQUIRE(writer);
  LQ_TRY(check_open(writer));
  if (writer->info.vectors == 0)
    return lq_fail(LQ_ERR_ARGUMENT, "%s would hold no vector; append a field first", writer->output.path);
  writer->closed = true;
  g_autoptr(GString) text = compose_opening(writer);
  LQ_TRY(lq_output_put(&writer->output, 0, text->str, text->len));
  return lq_output_commit(&writer->output);
}

lq_status lq_field_write(const lq_field *field, const char *path, const lq_field_write_options *options) {
  LQ_REQUIRE(field);
  LQ_REQUIRE(path);
  g_autoptr(lq_field_writer) writer = NULL;
  LQ_TRY(lq_field_writer_new(field->lattice->context, path, options, &writer));
  LQ_TRY(lq_field_writer_append(writer, field));
  return lq_field_writer_finish(writer);
}
