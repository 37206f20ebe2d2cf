/* The spinors of tmLQCD and nissa: records that give a format, each followed by the data of one vector or more. */
#include "core/io/catalogue.h"

enum { SPINOR_REALS = 24 };

typedef struct etmc_format {
  int size[4], precision;
  int sources; /* how many of the next vectors are */
} etmc_format;

static lq_status take_format(const lq_lime *lime, size_t i, bool of_source, etmc_format *format) {
  static const char *const tags[4] = { "lx", "ly", "lz", "lt" };
  g_autoptr(lq_xml) xml = NULL;
  int flavours = 1;
  *format = (etmc_format){ 0 };
  LQ_TRY(lq_lime_xml(lime, i, &xml));
  for (int mu = 0; mu < 4; mu++) LQ_TRY(lq_xml_integer(lime->input, xml, tags[mu], &format->size[mu]));
  LQ_TRY(lq_xml_integer(lime->input, xml, "precision", &format->precision));
  LQ_TRY(lq_xml_integer(lime->input, xml, "flavours", &flavours));
  if (format->precision != 32 && format->precision != 64)
    return lq_input_refuse(lime->input, "its <precision> is %d, and not 32 or 64; the file is damaged",
                           format->precision);

  format->sources = of_source ? MAX(flavours, 1) : 0;
  return lq_input_check_size(lime->input, format->size);
}

static lq_status take_vector(const lq_lime *lime, size_t data, etmc_format *format, lq_catalogue *file) {
  if (!format->precision) return lq_input_refuse(lime->input, "its data come before their format; the file is damaged");
  const lq_vector_record record = { .site_bytes = SPINOR_REALS * (size_t)format->precision / 8,
                                    .precision = format->precision,
                                    .slices = 1,
                                    .is_source = format->sources > 0,
                                    .column = -1 };
  format->sources -= record.is_source;
  int size[4] = { LQ_SIZE_VALUES(format->size) };
  /* tmLQCD writes lx where lz belongs. */
  const uint64_t plane = lq_size_volume(size) / (uint64_t)size[2] * record.site_bytes;
  const uint64_t planes = lime->record[data].bytes / plane;
  if (size[2] == size[0] && planes >= 1 && planes <= LQ_MAX_EXTENT) size[2] = (int)planes;
  if (file->count > 0 && !lq_sizes_equal(size, file->info.size))
    return lq_input_refuse(lime->input,
                           "its vectors have two sizes, " LQ_SIZE_FORMAT " and " LQ_SIZE_FORMAT "; it is damaged",
                           LQ_SIZE_VALUES(file->info.size), LQ_SIZE_VALUES(size));
  memcpy(file->info.size, size, sizeof size);
  return lq_catalogue_add(lime, data, record, file);
}

lq_status lq_catalogue_etmc(const lq_lime *lime, lq_catalogue *file) {
  etmc_format format = { 0 };
  file->info.format = LQ_FIELD_FORMAT_ETMC;
  file->info.basis = LQ_BASIS_CHIRAL;
  file->info.spins = 4;
  const bool has_solutions = lq_lime_find(lime, 0, "propagator-type") < lime->count ||
                             lq_lime_find(lime, 0, "etmc-propagator-format") < lime->count;
  for (size_t i = 0; i < lime->count; i++) {
    const char *type = lime->record[i].type;
    const bool of_source = strcmp(type, "etmc-source-format") == 0;
    if (of_source || strcmp(type, "etmc-propagator-format") == 0) LQ_TRY(take_format(lime, i, of_source, &format));
    if (!has_solutions) format.sources = INT_MAX;
    if (strcmp(type, "scidac-binary-data") == 0) LQ_TRY(take_vector(lime, i, &format, file));
  }
  return LQ_OK;
}
