/* Reading a gauge file: choosing its layout, holding the links against its header, and tidying them. */
#include "core/io/load.h"
#include "core/io/sample.h"

#include <math.h>

#define OVERRIDE "copy the file again, or read it anyway with --ignore-checksum"

static const struct {
  const char *name, *cure;
} boundaries[] = {
  [LQ_BOUNDARY_GPARITY] = { "it is a G-parity field, whose links are conjugated beyond a boundary in space",
                            "lattiq's gauge fields are periodic, so give such a one, or read this for the hop of "
                            "--gparity quarks alone, with --ignore-checksum" },
  [LQ_BOUNDARY_SCHROEDINGER] = { "it has the boundaries of openQCD's Schroedinger functional, whose last links are not "
                                 "stored",
                                 "give a field that is periodic or open in time" },
};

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

static lq_status sample_boundary(const char *path, const lq_gauge_header *header, lq_boundary_kind *kind) {
  g_auto(lq_input) input = { 0 };
  LQ_TRY(lq_input_open(&input, path));
  return lq_sample_find_boundary(&input, header, kind);
}

/* Why else than by damage a header's plaquette may differ from that of the links. */
static lq_status find_boundary(const reading *file, const lq_gauge_header *header, lq_boundary_kind *kind) {
  lq_context *context = file->context;
  LQ_TRY(lq_agree(context, context->ranks.rank == 0 ? sample_boundary(file->path, header, kind) : LQ_OK));
  return lq_broadcast(context, kind, sizeof *kind, 0);
}

static lq_status refuse_boundary(const reading *file, lq_boundary_kind kind) {
  return lq_fail(LQ_ERR_INPUT, "%s: %s; %s", file->path, boundaries[kind].name, boundaries[kind].cure);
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
  if (lq_header_agrees(header, header->plaquette, 0, file->plaquette))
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
  lq_boundary_kind kind = LQ_BOUNDARY_USUAL;
  LQ_TRY(find_boundary(file, &header[0], &kind));
  if (kind) return refuse_boundary(file, kind);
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

static lq_status compare(const reading *file, const char *what, double stated, double digits_lost, double found) {
  if (lq_header_agrees(&file->header, stated, digits_lost, found)) return LQ_OK;
  return object(file, "the header's %s is %.12g, which does not match the links' %.12g", what, stated, found);
}

static lq_status verify_plaquette(const reading *file) {
  const lq_gauge_header *header = &file->header;
  const bool weighed = lq_format_get(header->format)->weighs_open_plaquette && lq_census_is_open(&file->loaded.census);
  const bool fits = !header->has_plaquette || weighed ||
                    lq_header_agrees(header, header->plaquette, header->plaquette_rounding, file->plaquette);
  lq_boundary_kind kind = header->gparity ? LQ_BOUNDARY_GPARITY : LQ_BOUNDARY_USUAL;
  if (!fits && !kind) LQ_TRY(find_boundary(file, header, &kind));
  if (!kind) return fits ? LQ_OK : compare(file, "plaquette", header->plaquette, 0, file->plaquette);
  if (!file->options.ignore_checksum) return refuse_boundary(file, kind);
  lq_log(file->context, LQ_LOG_WARNING, "%s: %s; it is taken as periodic", file->path, boundaries[kind].name);
  return LQ_OK;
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
  LQ_TRY(verify_plaquette(file));
  if (!header->has_link_trace) return LQ_OK;
  double trace[2];
  LQ_TRY(lq_gauge_det_trace(file->loaded.gauge, NULL, trace));
  return compare(file, "link trace", header->link_trace, header->link_trace_rounding, trace[0]);
}

/* Change the links of this rank's sites from the number @p first on, on the host. */
static lq_status edit_sites(lq_gauge *gauge, size_t first, void (*edit)(double *links)) {
  const size_t sites = lq_local_volume(lq_gauge_geometry(gauge));
  const size_t step = MIN(sites - first, lq_staging_sites(72));
  g_autofree double *links = NULL;
  LQ_TRY(LQ_NEW_LOCAL(links, 72 * step));
  for (; first < sites; first += step) {
    const size_t count = MIN(step, sites - first);
    LQ_TRY(lq_array_read(&gauge->links, first, count, links));
    for (size_t site = 0; site < count; site++) edit(links + 72 * site);
    LQ_TRY(lq_array_write(&gauge->links, first, count, links));
  }
  return LQ_OK;
}

static void negate_time_link(double *links) {
  for (int i = 54; i < 72; i++) links[i] = -links[i];
}

static void remove_phases(double *links) {
  for (long mu = 0; mu < 4; mu++) lq_link_remove_phase(links + 18 * mu);
}

static lq_status take_out_time_sign(const reading *file) {
  lq_gauge *gauge = file->loaded.gauge;
  const lq_geometry *geometry = lq_gauge_geometry(gauge);
  const size_t sites = lq_local_volume(geometry);
  const bool last = geometry->origin[3] + geometry->local[3] == geometry->global[3];
  lq_log(file->context, LQ_LOG_INFO, "%s holds the antiperiodic sign in its last time links; the sign is taken out",
         file->path);
  lq_gauge_changed(gauge);
  return lq_agree(file->context,
                  last ? edit_sites(gauge, sites - sites / (size_t)geometry->local[3], negate_time_link) : LQ_OK);
}

static lq_status project(const reading *file) {
  lq_gauge *gauge = file->loaded.gauge;
  /* Gram-Schmidt would put all of a link's phase on its last row, which depends on the gauge. */
  if (lq_census_total(&file->loaded.census, LQ_TALLY_PHASED) > 0) {
    lq_gauge_changed(gauge);
    LQ_TRY(lq_agree(file->context, edit_sites(gauge, 0, remove_phases)));
  }
  return lq_gauge_reunitarize(gauge);
}

static lq_status admit(const reading *file, bool *sound) {
  static const char *const cures[] = {
    [LQ_LINKS_DEFORMED] = "add --reunitarize to project them on SU(3), or --any-links to use them as stored",
    [LQ_LINKS_SIGNED] = "give a file without the signs, which no projection undoes, or use them with --any-links alone",
    [LQ_LINKS_MISSING] = "copy the file again, or use the links as stored with --any-links alone",
  };
  const lq_read_options *options = &file->options;
  char found[LQ_FINDING_BYTES];
  const lq_links_state verdict = lq_census_judge(&file->loaded.census, found);
  *sound = verdict == LQ_LINKS_SOUND;
  if (*sound) return LQ_OK;
  if (options->reunitarize ? verdict != LQ_LINKS_DEFORMED : !options->any_links)
    return lq_fail(LQ_ERR_INPUT, "%s: %s; %s", file->path, found, cures[verdict]);
  lq_log(file->context, LQ_LOG_WARNING, "%s: %s; the links are %s", file->path, found,
         options->reunitarize ? "projected on SU(3)" : "taken as stored");
  return LQ_OK;
}

static lq_status tidy(const reading *file) {
  const lq_read_options *options = &file->options;
  const bool keep = options->keep_time_sign || options->keep_time_sign_of == file->header.format;
  if (lq_census_has_time_sign(&file->loaded.census) && (!keep || options->reunitarize))
    LQ_TRY(take_out_time_sign(file));
  return options->reunitarize ? project(file) : LQ_OK;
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
  g_strlcpy(info.lfn, header->about.lfn, sizeof info.lfn);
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
  lq_file_info found = describe(&file.header);
  LQ_TRY(admit(&file, &found.in_su3));
  LQ_TRY(tidy(&file));
  if (found.fields > 1)
    lq_log(context, LQ_LOG_WARNING, "%s holds %d gauge fields, and only the first is read", path, found.fields);
  lq_log(context, LQ_LOG_VERBOSE, "read %s in %.3g s", path, lq_now() - start);

  if (file.header.has_checksum) found.checksum = checksum_is_bad(&file) ? LQ_CHECKSUM_BAD : LQ_CHECKSUM_OK;
  found.time_sign_stored = lq_census_has_time_sign(&file.loaded.census);
  found.zero_links = (uint64_t)lq_census_total(&file.loaded.census, LQ_TALLY_ZERO);
  found.open_time = lq_census_is_open(&file.loaded.census);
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
