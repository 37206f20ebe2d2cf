#include "core/io/catalogue.h"

#include "core/io/foreign.h"

enum { START_BYTES = 512 };

const char *lq_field_format_name(lq_field_format format) {
  static const char *const names[] = { "lattiq", "usqcd", "scidac", "quda", "etmc" };
  return (size_t)format < G_N_ELEMENTS(names) ? names[format] : NULL;
}

static bool is_etmc(const lq_lime *lime) {
  return lq_lime_find(lime, 0, "etmc-propagator-format") < lime->count ||
         lq_lime_find(lime, 0, "etmc-source-format") < lime->count;
}

lq_status lq_lime_has_fermions(const lq_lime *lime, bool *has) {
  g_autoptr(lq_xml) xml = NULL;
  LQ_TRY(lq_lime_xml(lime, lq_lime_note(lime, "scidac-file-xml"), &xml));
  *has = lq_xml_text(xml, LQ_FERMIONS_ROOT);
  if (*has || lq_lime_find(lime, 0, "ildg-binary-data") < lime->count) return LQ_OK;
  *has = is_etmc(lime);
  return *has ? LQ_OK : lq_qio_has_fermions(lime, has);
}

lq_status lq_catalogue_add(const lq_lime *lime, size_t data, lq_vector_record record, lq_catalogue *file) {
  const uint64_t bytes = lime->record[data].bytes;
  const uint64_t sites =
    record.is_partial ? lq_size_volume(record.box.extent) : lq_size_volume(file->info.size) / (file->is_halved ? 2 : 1);
  if (bytes % sites != 0 || bytes / sites != record.site_bytes)
    return lq_input_refuse(lime->input,
                           "its field %zu has %ju bytes, which do not fit its size and shape; the file is damaged",
                           file->count, (uintmax_t)bytes);
  record.offset = lime->record[data].offset;
  for (size_t i = data + 1; i < lime->count && !record.has_checksum; i++) {
    if (strcmp(lime->record[i].type, "scidac-binary-data") == 0) break;
    record.has_checksum = strcmp(lime->record[i].type, "scidac-checksum") == 0;
    if (record.has_checksum) LQ_TRY(lq_scidac_checksum(lime, i, record.checksum));
  }
  file->record[file->count++] = record;
  return LQ_OK;
}

/* A file of sources alone has them as its vectors. */
static lq_status count_slices(const lq_input *input, lq_catalogue *file) {
  lq_field_file_info *info = &file->info;
  if (file->count == 0)
    return lq_input_refuse(input, "the file is truncated: it ends before any vector; copy it again");
  bool only_sources = true;
  for (size_t i = 0; i < file->count; i++) only_sources = only_sources && file->record[i].is_source;
  int slices[2] = { 0, 0 };
  info->checksum = LQ_CHECKSUM_UNCHECKED;
  for (lq_vector_record *record = file->record; record < file->record + file->count; record++) {
    record->is_source = record->is_source && !only_sources;
    record->first = slices[record->is_source];
    if (record->slices > LQ_MOST_SLICES - record->first)
      return lq_input_refuse(input, "it has more vectors than the limit of %d", LQ_MOST_SLICES);
    slices[record->is_source] += record->slices;
    if (!record->is_source) info->precision = MAX(info->precision, record->precision);
    if (!record->has_checksum) info->checksum = LQ_CHECKSUM_ABSENT;
  }
  info->vectors = slices[0] / (info->flavours * info->ls);
  info->sources = slices[1];
  return LQ_OK;
}

static lq_status survey(const char *path, lq_catalogue *file) {
  g_auto(lq_input) input = { 0 };
  g_auto(lq_lime) lime = { 0 };
  g_autoptr(lq_xml) xml = NULL;
  uint8_t start[START_BYTES];
  bool fermions = false;
  LQ_TRY(lq_input_open(&input, path));
  const size_t bytes = CLAMP(input.length, 4, sizeof start);
  LQ_TRY(lq_input_get(&input, 0, start, bytes));
  LQ_TRY(lq_refuse_wrapped(&input, start, bytes));
  file->length = input.length;
  if (lq_lime_recognise(start, bytes)) LQ_TRY(lq_lime_list(&input, &lime));
  LQ_TRY(lq_lime_has_fermions(&lime, &fermions));
  if (!fermions)
    return lq_input_refuse(&input, "it does not have the format of a propagator; give a file of fermion vectors from "
                                   "lattiq, MILC, Chroma, QUDA or tmLQCD");
  LQ_TRY(LQ_NEW_LOCAL(file->record, lime.count));
  LQ_TRY(lq_lime_xml(&lime, lq_lime_note(&lime, "scidac-file-xml"), &xml));
  LQ_TRY(lq_xml_text(xml, LQ_FERMIONS_ROOT) ? lq_catalogue_own(&lime, xml, file)
         : is_etmc(&lime)                   ? lq_catalogue_etmc(&lime, file)
                                            : lq_catalogue_qio(&lime, xml, file));
  return count_slices(&input, file);
}

lq_status lq_catalogue_open(lq_context *context, const char *path, lq_catalogue *file) {
  *file = (lq_catalogue){ .info = { sizeof file->info, .sites = LQ_SITES_ALL, .colours = 3, .flavours = 1, .ls = 1 } };
  LQ_TRY(lq_agree(context, context->ranks.rank == 0 ? survey(path, file) : LQ_OK));
  LQ_TRY(lq_broadcast(context, file, offsetof(lq_catalogue, record), 0));
  LQ_TRY(lq_agree_failure(context, file->record ? LQ_OK : LQ_NEW_LOCAL(file->record, file->count)));
  return lq_broadcast(context, file->record, file->count * sizeof *file->record, 0);
}

lq_status lq_field_probe(lq_context *context, const char *path, lq_field_file_info *info) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(path);
  LQ_REQUIRE(info);
  g_auto(lq_catalogue) file = { 0 };
  LQ_TRY(lq_catalogue_open(context, path, &file));
  return LQ_WRITE_STRUCT(info, &file.info);
}
