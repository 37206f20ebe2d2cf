/* Our own files of fermion fields: a record for each vector, and the shape and the count in the file's XML. */
#include "core/io/fermions.h"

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

lq_status lq_catalogue_own(const lq_lime *lime, const lq_xml *xml, lq_catalogue *file) {
  lq_field_file_info *info = &file->info;
  LQ_TRY(take_shape(lime->input, xml, info));
  LQ_TRY(lq_scidac_size(lime, info->size));
  LQ_TRY(lq_input_check_size(lime->input, info->size));
  const lq_vector_record record = {
    .site_bytes = lq_vector_bytes(info), .precision = info->precision, .slices = info->flavours * info->ls, .column = -1
  };
  size_t data = lq_lime_find(lime, 0, "scidac-binary-data");
  for (int i = 0; i < info->vectors; i++) {
    if (lq_lime_find(lime, data, "scidac-checksum") != data + 1 || data + 1 >= lime->count)
      return lq_input_refuse(lime->input,
                             "the file is truncated or damaged: it has %d of its %d vectors with their checksums; "
                             "copy it again",
                             i, info->vectors);
    LQ_TRY(lq_catalogue_add(lime, data, record, file));
    data = lq_lime_find(lime, data + 2, "scidac-binary-data");
  }
  if (data == lime->count) return LQ_OK;
  return lq_input_refuse(lime->input, "it has more than the %d vectors that it states; the file is damaged",
                         info->vectors);
}
