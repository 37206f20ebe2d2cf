/* Reading the file of a fermion field. */
#include "core/io/fermions.h"

typedef struct vector_place {
  uint64_t offset;
  uint32_t checksum[2];
} vector_place;

typedef struct contents {
  lq_field_file_info info;
  uint64_t length;
  vector_place *place; /* of each vector */
} contents;

static void contents_clear(contents *file) { g_free(file->place); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(contents, contents_clear)

static lq_status take_count(const lq_input *input, const lq_xml *xml, const char *tag, int most, int *out) {
  LQ_TRY(lq_xml_integer(input, xml, tag, out));
  if (*out >= 1 && *out <= most) return LQ_OK;
  return lq_input_refuse(input, "its <%s> is %d, outside the limits of 1 to %d; the file is damaged", tag, *out, most);
}

static lq_status take_shape(const lq_input *input, const lq_xml *xml, lq_field_file_info *info) {
  int version = 0;
  LQ_TRY(take_count(input, xml, "version", INT_MAX, &version));
  if (version != LQ_FERMIONS_VERSION)
    return lq_input_refuse(input, "its format has version %d, and lattiq %s reads version %d; use a newer lattiq",
                           version, lq_version(), LQ_FERMIONS_VERSION);
  LQ_TRY(take_count(input, xml, "vectors", LQ_MOST_VECTORS, &info->vectors));
  LQ_TRY(take_count(input, xml, "precision", 64, &info->precision));
  LQ_TRY(take_count(input, xml, "spins", 4, &info->spins));
  LQ_TRY(take_count(input, xml, "colours", 8, &info->colours));
  LQ_TRY(take_count(input, xml, "flavours", 2, &info->flavours));
  LQ_TRY(take_count(input, xml, "ls", LQ_MAX_LS, &info->ls));
  const char *description = lq_xml_text(xml, "description");
  g_strlcpy(info->description, description ? description : "", sizeof info->description);
  const char *sites = lq_xml_text(xml, "sites");
  for (int i = LQ_SITES_EVEN; i <= LQ_SITES_ALL && info->precision % 32 == 0; i++)
    if (g_strcmp0(sites, lq_sites_word((lq_sites)i)) == 0) {
      info->sites = (lq_sites)i;
      return LQ_OK;
    }
  return lq_input_refuse(input, "its <sites> or <precision> is unknown; the file is damaged");
}

static lq_status find_vectors(const lq_lime *lime, contents *file) {
  const lq_field_file_info *info = &file->info;
  const uint64_t volume = lq_size_volume(info->size);
  size_t data = lq_lime_find(lime, 0, "scidac-binary-data");
  for (int i = 0; i < info->vectors; i++) {
    if (lq_lime_find(lime, data, "scidac-checksum") != data + 1 || data + 1 >= lime->count)
      return lq_input_refuse(lime->input,
                             "the file is truncated or damaged: it has %d of its %d vectors with their checksums; "
                             "copy it again",
                             i, info->vectors);
    const lq_lime_record *record = &lime->record[data];
    if (record->bytes % volume != 0 || record->bytes / volume != lq_vector_bytes(info))
      return lq_input_refuse(lime->input,
                             "its vector %d has %ju bytes, which do not fit its size and shape; the file is damaged", i,
                             (uintmax_t)record->bytes);
    file->place[i].offset = record->offset;
    LQ_TRY(lq_scidac_checksum(lime, data + 1, file->place[i].checksum));
    data = lq_lime_find(lime, data + 2, "scidac-binary-data");
  }
  if (data == lime->count) return LQ_OK;
  return lq_input_refuse(lime->input, "it has more than the %d vectors that it states; the file is damaged",
                         info->vectors);
}

static lq_status survey(const char *path, contents *file) {
  g_auto(lq_input) input = { 0 };
  g_auto(lq_lime) lime = { 0 };
  g_autoptr(lq_xml) xml = NULL;
  uint8_t start[4] = { 0 };
  LQ_TRY(lq_input_open(&input, path));
  LQ_TRY(lq_input_get(&input, 0, start, sizeof start));
  file->length = input.length;
  if (lq_lime_recognise(start, sizeof start)) LQ_TRY(lq_lime_list(&input, &lime));
  LQ_TRY(lq_lime_xml(&lime, lq_lime_find(&lime, 0, "scidac-file-xml"), &xml));
  if (!lq_xml_text(xml, LQ_FERMIONS_ROOT))
    return lq_input_refuse(&input, "it does not have the format of a propagator; give a file that lattiq saved");
  LQ_TRY(take_shape(&input, xml, &file->info));
  LQ_TRY(lq_scidac_size(&lime, file->info.size));
  LQ_TRY(lq_input_check_size(&input, file->info.size));
  return find_vectors(&lime, file);
}

static lq_status open_contents(lq_context *context, const char *path, contents *file) {
  file->info.struct_size = sizeof file->info;
  LQ_TRY(LQ_NEW(context, file->place, LQ_MOST_VECTORS));
  LQ_TRY(lq_agree(context, context->ranks.rank == 0 ? survey(path, file) : LQ_OK));
  LQ_TRY(lq_broadcast(context, &file->info, sizeof file->info, 0));
  LQ_TRY(lq_broadcast(context, &file->length, sizeof file->length, 0));
  return lq_broadcast(context, file->place, (size_t)file->info.vectors * sizeof *file->place, 0);
}

lq_status lq_field_probe(lq_context *context, const char *path, lq_field_file_info *info) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(path);
  LQ_REQUIRE(info);
  g_auto(contents) file = { 0 };
  LQ_TRY(open_contents(context, path, &file));
  return LQ_WRITE_STRUCT(info, &file.info);
}

static lq_status read_vector(const contents *file, int number, lq_vector_job *job) {
  const vector_place *place = &file->place[number];
  const lq_stream stream = lq_vector_stream(job, place->offset);
  LQ_TRY(lq_stream_read(&stream, job->path, file->length));
  lq_checksum sum;
  LQ_TRY(lq_vector_checksum(job, &sum));
  if (memcmp(sum.word, place->checksum, sizeof place->checksum) == 0) return LQ_OK;
  return lq_fail(LQ_ERR_INPUT, "%s: the checksum of vector %d is wrong; copy the file again", job->path, number);
}

lq_status lq_field_read(lq_field *field, const char *path, int first) {
  LQ_REQUIRE(field);
  LQ_REQUIRE(path);
  g_auto(contents) file = { 0 };
  LQ_TRY(open_contents(field->lattice->context, path, &file));
  LQ_TRY(lq_fermions_match(path, &file.info, field, LQ_ERR_INPUT));
  const int count = field->shape.batch;
  if (first < 0 || first > file.info.vectors - count)
    return lq_fail(LQ_ERR_ARGUMENT, "%s has %d vectors, and %d from the number %d on are asked for", path,
                   file.info.vectors, count, first);
  g_auto(lq_vector_job) job = { .path = path, .info = &file.info };
  LQ_TRY(lq_vector_job_init(&job, field));
  for (int i = 0; i < count; i++) {
    LQ_TRY(read_vector(&file, first + i, &job));
    LQ_TRY(lq_field_copy_vectors(field, i, job.vector, 0, 1));
  }
  return LQ_OK;
}
