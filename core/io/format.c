#include "core/io/format.h"

#include "core/io/sample.h"

#include <math.h>

static const lq_gauge_format *const formats[] = {
  [LQ_FORMAT_MILC] = &lq_milc_format,       [LQ_FORMAT_NERSC] = &lq_nersc_format,
  [LQ_FORMAT_ILDG] = &lq_ildg_format,       [LQ_FORMAT_SCIDAC] = &lq_scidac_format,
  [LQ_FORMAT_OPENQCD] = &lq_openqcd_format, [LQ_FORMAT_DDALPHAAMG] = &lq_ddalphaamg_format,
  [LQ_FORMAT_HIREP] = &lq_hirep_format,     [LQ_FORMAT_TEXT] = &lq_text_format,
};

#define FORMAT_NAMES "milc, nersc, ildg, scidac, openqcd, ddalphaamg, hirep or text"

const lq_gauge_format *lq_format_get(lq_file_format format) {
  return (size_t)format < G_N_ELEMENTS(formats) ? formats[format] : NULL;
}

const char *lq_file_format_name(lq_file_format format) {
  return lq_format_get(format) ? lq_format_get(format)->name : NULL;
}

lq_status lq_file_format_parse(const char *name, lq_file_format *out) {
  LQ_REQUIRE(name);
  LQ_REQUIRE(out);
  for (size_t i = LQ_FORMAT_MILC; i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strcasecmp(name, formats[i]->name) == 0) {
      *out = (lq_file_format)i;
      return LQ_OK;
    }
  return lq_fail(LQ_ERR_ARGUMENT, "there is no format '%s'; give " FORMAT_NAMES, name);
}

bool lq_file_format_has_precision(lq_file_format format, int precision) {
  const lq_gauge_format *known = lq_format_get(format);
  if (!known) return false;
  return known->only_precision ? precision == known->only_precision : precision == 32 || precision == 64;
}

bool lq_header_agrees(const lq_gauge_header *header, double stated, double rounding, double found) {
  return fabs(stated - found) <= rounding + lq_format_get(header->format)->tolerance * MAX(1, fabs(found));
}

void lq_provenance_date(lq_provenance *about, const char *date) {
  if (date && g_strlcpy(about->date, date, sizeof about->date) >= sizeof about->date)
    LQ_NOTE_FIRST(about->unkept, "the end of its long date");
}

void lq_provenance_lfn(lq_provenance *about, const char *lfn) {
  if (lfn && strlen(lfn) <= LQ_MAX_LFN && g_utf8_validate(lfn, -1, NULL))
    g_strlcpy(about->lfn, lfn, sizeof about->lfn);
  else if (lfn)
    LQ_NOTE_FIRST(about->unkept, "its logical file name, which is too long or not UTF-8");
}

lq_status lq_header_check_length(const lq_input *input, const lq_gauge_header *header) {
  LQ_TRY(lq_input_check_size(input, header->size));
  const uint64_t needed = header->offset + lq_links_bytes(header);
  if (input->length == needed) return LQ_OK;
  return lq_input_refuse(input,
                         "the file is %s: it has %ju bytes, and the size " LQ_SIZE_FORMAT " in the %s format needs "
                         "%ju; copy it again",
                         input->length < needed ? "truncated" : "too long", (uintmax_t)input->length,
                         LQ_SIZE_VALUES(header->size), lq_format_get(header->format)->title, (uintmax_t)needed);
}

/* Only the labels of `lattiq generate` and `lattiq hmc` count: in others, "beta 5" may be any part of a name. */
static double beta_in_label(const char *label) {
  const char *opening = g_str_has_prefix(label, "HMC") ? "HMC beta " : "quenched Wilson beta ";
  double beta = 0;
  g_autofree char *word = lq_text_after(label, opening);
  return g_str_has_prefix(label, opening) && lq_text_real(word, &beta) ? beta : NAN;
}

static lq_status parse_as(const lq_input *input, lq_file_format format, const int size[4], lq_gauge_header *header) {
  *header = (lq_gauge_header){ .format = format, .rows = 3, .length = input->length, .fields = 1, .about.beta = NAN };
  memcpy(header->size, size, sizeof header->size);
  LQ_TRY(formats[format]->parse(input, header));
  if (isnan(header->about.beta)) header->about.beta = beta_in_label(header->about.label);
  if (!lq_size_is_given(size) || lq_sizes_equal(size, header->size))
    return header->size_is_assumed ? lq_sample_check_extents(input, header) : LQ_OK;
  return lq_input_refuse(input,
                         "the file's size is " LQ_SIZE_FORMAT ", not " LQ_SIZE_FORMAT " as given; leave the size out",
                         LQ_SIZE_VALUES(header->size), LQ_SIZE_VALUES(size));
}

static lq_file_format recognise(const uint8_t *start, size_t bytes) {
  if (lq_hirep_format.recognise(start, bytes)) return LQ_FORMAT_HIREP; /* it would pass for openQCD's too */
  for (size_t i = LQ_FORMAT_MILC; i < G_N_ELEMENTS(formats); i++)
    if (formats[i]->recognise(start, bytes)) return (lq_file_format)i;
  return LQ_FORMAT_DEFAULT;
}

lq_status lq_readings_of(const lq_input *input, const lq_read_options *options, lq_readings *out) {
  if (input->length == 0) return lq_input_refuse(input, "the file is empty, and so of no format; it may be truncated");
  const size_t bytes = MIN(input->length, LQ_MOST_HEADER_BYTES);
  g_autofree uint8_t *start = NULL;
  LQ_TRY(LQ_NEW_LOCAL(start, bytes));
  LQ_TRY(lq_input_get(input, 0, start, bytes));
  LQ_TRY(lq_refuse_wrapped(input, start, bytes));
  const lq_file_format found = recognise(start, bytes);
  const lq_file_format named = options->format;
  if (!found && !named)
    return lq_input_refuse(input, "the file's format is unknown%s; give a gauge file of " FORMAT_NAMES,
                           bytes < 24 ? ", or it is truncated" : "");
  if (named && !formats[named]->recognise(start, bytes))
    return lq_input_refuse(input,
                           "the file is not in the %s format; leave the format out, to have it told from the "
                           "contents",
                           formats[named]->title);
  lq_status status = LQ_OK;
  if (named || found != LQ_FORMAT_OPENQCD) {
    status = parse_as(input, named ? named : found, options->size, &out->header[0]);
    out->count = status == LQ_OK;
    return status;
  }
  status = parse_as(input, LQ_FORMAT_OPENQCD, options->size, &out->header[0]);
  out->count = status == LQ_OK;
  char message[LQ_MESSAGE_BYTES];
  g_strlcpy(message, lq_last_error(), sizeof message);
  out->count += parse_as(input, LQ_FORMAT_DDALPHAAMG, options->size, &out->header[out->count]) == LQ_OK;
  return out->count > 0 ? LQ_OK : lq_fail(status, "%s", message);
}

static lq_status find_readings(const char *path, const lq_read_options *options, lq_readings *out) {
  g_auto(lq_input) input = { 0 };
  LQ_TRY(lq_input_open(&input, path));
  return lq_readings_of(&input, options, out);
}

lq_status lq_readings_find(lq_context *context, const char *path, const lq_read_options *options, lq_readings *out) {
  memset(out, 0, sizeof *out);
  if (options->format && !lq_format_get(options->format))
    return lq_fail(LQ_ERR_ARGUMENT, "the format is %d; give an lq_file_format", options->format);
  for (int mu = 0; mu < 4 && lq_size_is_given(options->size); mu++)
    if (options->size[mu] < 1 || options->size[mu] > LQ_MAX_EXTENT)
      return lq_fail(LQ_ERR_GEOMETRY, "the size " LQ_SIZE_FORMAT " cannot be used; give even extents from 2 to %d",
                     LQ_SIZE_VALUES(options->size), LQ_MAX_EXTENT);
  LQ_TRY(lq_agree(context, context->ranks.rank == 0 ? find_readings(path, options, out) : LQ_OK));
  return lq_broadcast(context, out, sizeof *out, 0);
}

const char *lq_link_fault(const double *link) {
  double sum = 0;
  for (long i = 0; i < 18; i += 3) sum += fabs(link[i]) + fabs(link[i + 1]) + fabs(link[i + 2]);
  for (int i = 0; i < 18 && !(sum <= LQ_LINK_LIMIT); i++)
    if (!(fabs(link[i]) <= LQ_LINK_LIMIT))
      return isfinite(link[i]) ? "far too large for a gauge field" : "not finite (NaN or infinite)";
  return NULL;
}
