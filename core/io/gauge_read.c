/* Reading a gauge file: choosing its layout, holding the links against its header, and tidying them. */
#include "core/io/load.h"

#include <math.h>

#define OVERRIDE "copy the file again, or read it anyway with --ignore-checksum"

typedef struct reading {
  lq_context *context;
  const char *path;
  lq_read_options options;
  lq_gauge_header header;
  lq_loaded loaded;
  double plaquette; /* of the links, if the header has one */
} reading;

static void reading_clear(reading *file) { lq_loaded_clear(&file->loaded); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reading, reading_clear)

static bool checksum_is_bad(const reading *file) {
  return file->header.has_checksum &&
         memcmp(file->header.checksum, file->loaded.sum.word, sizeof file->header.checksum) != 0;
}

static lq_status load(reading *file, const lq_gauge_header *header) {
  file->header = *header;
  lq_loaded_clear(&file->loaded);
  LQ_TRY(lq_links_load(file->context, file->path, header, &file->loaded));
  if (*file->loaded.fault)
    return lq_fail(LQ_ERR_INPUT, "%s: %s%s; the file is damaged, or of another size or format", file->path,
                   file->loaded.fault, checksum_is_bad(file) ? ", and the checksum is wrong" : "");
  return header->has_plaquette ? lq_gauge_plaquette(file->loaded.gauge, &file->plaquette, NULL, NULL) : LQ_OK;
}

/* Layouts whose plaquettes differ by no more than this cannot be told apart. */
static const double rounding = 1e-13;

/* How far a layout is from the header's plaquette: infinite where it is not within the format's tolerance. */
static lq_status try_layout(reading *file, const lq_gauge_header *header, double *miss,
                            char geometry_error[LQ_MESSAGE_BYTES]) {
  const lq_status status = load(file, header);
  *miss = INFINITY;
  if (status == LQ_ERR_GEOMETRY) { /* the other layout's extents may suit the rank grid */
    if (!*geometry_error) g_strlcpy(geometry_error, lq_last_error(), LQ_MESSAGE_BYTES);
    return LQ_OK;
  }
  if (lq_header_agrees(header, header->plaquette, file->plaquette))
    *miss = MAX(fabs(file->plaquette - header->plaquette), rounding);
  return status;
}

/* openQCD or DDalphaAMG: keep the layout that reproduces the header's plaquette. */
static lq_status load_fitting(reading *file, const lq_gauge_header header[2]) {
  char geometry_error[LQ_MESSAGE_BYTES] = "";
  double miss[2];
  LQ_TRY(try_layout(file, &header[0], &miss[0], geometry_error));
  /* Only links that are all much alike can have the same plaquette in the wrong layout. */
  if (miss[0] == rounding && file->plaquette < 0.99) return LQ_OK;
  const uint64_t fingerprint = file->loaded.fingerprint;
  LQ_TRY(try_layout(file, &header[1], &miss[1], geometry_error));
  if (miss[1] < miss[0]) return LQ_OK;
  if (miss[0] < miss[1] || (isfinite(miss[0]) && fingerprint == file->loaded.fingerprint))
    return load(file, &header[0]);
  if (*geometry_error) return lq_fail(LQ_ERR_GEOMETRY, "%s", geometry_error);
  if (isfinite(miss[0]))
    return lq_fail(LQ_ERR_INPUT, "%s: its links fit both openQCD's format and DDalphaAMG's; name one with --format",
                   file->path);
  return lq_fail(
    LQ_ERR_INPUT,
    "%s: the header's plaquette does not match the links, in openQCD's format or in DDalphaAMG's; " OVERRIDE
    " and --format",
    file->path);
}

static lq_status G_GNUC_PRINTF(2, 3) object(const reading *file, const char *format, ...) {
  char text[LQ_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (!file->options.ignore_checksum) return lq_fail(LQ_ERR_INPUT, "%s: %s; " OVERRIDE, file->path, text);
  lq_log(file->context, LQ_LOG_WARNING, "%s: %s", file->path, text);
  return LQ_OK;
}

static lq_status compare(const reading *file, const char *what, double stated, double found) {
  if (lq_header_agrees(&file->header, stated, found)) return LQ_OK;
  return object(file, "the header's %s is %.12g, which does not match the links' %.12g", what, stated, found);
}

static lq_status verify(const reading *file) {
  const lq_gauge_header *header = &file->header;
  const uint32_t *found = file->loaded.sum.word;
  if (checksum_is_bad(file) && file->loaded.sum.kind == LQ_SUM_NERSC)
    LQ_TRY(
      object(file, "the checksum is wrong: the file says %x, and its links give %x", header->checksum[0], found[0]));
  else if (checksum_is_bad(file))
    LQ_TRY(object(file, "the checksum is wrong: the file says %x %x, and its links give %x %x", header->checksum[0],
                  header->checksum[1], found[0], found[1]));
  if (header->has_plaquette) LQ_TRY(compare(file, "plaquette", header->plaquette, file->plaquette));
  if (!header->has_link_trace) return LQ_OK;
  double trace[2];
  LQ_TRY(lq_gauge_det_trace(file->loaded.gauge, NULL, trace));
  return compare(file, "link trace", header->link_trace, trace[0]);
}

static lq_status negate_last_time_links(lq_gauge *gauge) {
  const lq_geometry *geometry = lq_gauge_geometry(gauge);
  if (geometry->origin[3] + geometry->local[3] < geometry->global[3]) return LQ_OK;
  const size_t sites = lq_local_volume(geometry);
  const size_t slice = sites / (size_t)geometry->local[3];
  const size_t step = MIN(slice, lq_staging_sites(72));
  g_autofree double *links = NULL;
  LQ_TRY(LQ_NEW_LOCAL(links, 72 * step));
  for (size_t first = sites - slice; first < sites; first += step) {
    const size_t count = MIN(step, sites - first);
    LQ_TRY(lq_array_read(&gauge->links, first, count, links));
    for (size_t site = 0; site < count; site++)
      for (size_t i = 54; i < 72; i++) links[72 * site + i] = -links[72 * site + i];
    LQ_TRY(lq_array_write(&gauge->links, first, count, links));
  }
  return LQ_OK;
}

static bool has_time_sign(const reading *file) {
  return file->loaded.signed_links == lq_size_volume(file->header.size) / (uint64_t)file->header.size[3];
}

static lq_status tidy(const reading *file) {
  lq_gauge *gauge = file->loaded.gauge;
  const bool sign = has_time_sign(file);
  if (sign && (!file->options.keep_time_sign || file->options.reunitarize)) {
    lq_log(file->context, LQ_LOG_INFO, "%s holds the antiperiodic sign in its last time links; the sign is taken out",
           file->path);
    lq_gauge_changed(gauge);
    LQ_TRY(lq_agree(file->context, negate_last_time_links(gauge)));
  }
  const uint64_t outside = file->loaded.other_links + (sign ? 0 : file->loaded.signed_links);
  if (outside > 0)
    lq_log(file->context, LQ_LOG_WARNING, "%s has %ju links far outside SU(3); they are %s", file->path,
           (uintmax_t)outside, file->options.reunitarize ? "projected on it" : "used as stored");
  return file->options.reunitarize ? lq_gauge_reunitarize(gauge) : LQ_OK;
}

static lq_file_info describe(const lq_gauge_header *header) {
  lq_file_info info = LQ_INIT(lq_file_info);
  info.format = header->format;
  memcpy(info.size, header->size, sizeof info.size);
  info.precision = header->precision;
  info.checksum = header->has_checksum ? LQ_CHECKSUM_UNCHECKED : LQ_CHECKSUM_ABSENT;
  info.has_sequence = header->about.has_sequence;
  info.sequence = header->about.sequence;
  info.beta = header->about.beta;
  info.fields = header->fields;
  g_strlcpy(info.label, header->about.label, sizeof info.label);
  lq_text_printable(info.label, "\t\n");
  return info;
}

lq_status lq_gauge_read(lq_context *context, const char *path, const lq_read_options *options, lq_gauge **out,
                        lq_file_info *info) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(context);
  LQ_REQUIRE(path);
  g_auto(reading) file = { .context = context, .path = path };
  LQ_TRY(LQ_READ_STRUCT(&file.options, options));
  const double start = lq_now();
  lq_readings readings;
  LQ_TRY(lq_readings_find(context, path, &file.options, &readings));
  LQ_TRY(readings.count == 1 ? load(&file, &readings.header[0]) : load_fitting(&file, readings.header));
  LQ_TRY(verify(&file));
  LQ_TRY(tidy(&file));
  lq_log(context, LQ_LOG_VERBOSE, "read %s in %.3g s", path, lq_now() - start);

  lq_file_info found = describe(&file.header);
  if (file.header.has_checksum) found.checksum = checksum_is_bad(&file) ? LQ_CHECKSUM_BAD : LQ_CHECKSUM_OK;
  found.time_sign_stored = has_time_sign(&file);
  found.zero_links = file.loaded.zero_links;
  found.fingerprint = file.loaded.fingerprint;
  LQ_TRY(LQ_WRITE_STRUCT(info, &found));
  *out = g_steal_pointer(&file.loaded.gauge);
  return LQ_OK;
}

lq_status lq_gauge_probe(lq_context *context, const char *path, const lq_read_options *options, lq_file_info *info) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(path);
  LQ_REQUIRE(info);
  g_auto(reading) file = { .context = context, .path = path };
  LQ_TRY(LQ_READ_STRUCT(&file.options, options));
  lq_readings readings;
  LQ_TRY(lq_readings_find(context, path, &file.options, &readings));
  file.header = readings.header[0];
  if (readings.count > 1) LQ_TRY(load_fitting(&file, readings.header));
  const lq_file_info found = describe(&file.header);
  return LQ_WRITE_STRUCT(info, &found);
}
