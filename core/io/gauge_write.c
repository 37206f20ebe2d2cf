/* Writing a gauge file. The links go first, because most headers hold their checksum. */
#include "core/gauge/gauge.h"
#include "core/io/links.h"

typedef struct writer {
  const lq_gauge *gauge;
  const char *path;
  lq_gauge_header header;
  char label[LQ_MAX_LABEL + 1], lfn[LQ_MAX_LFN + 1]; /* as the format takes them */
  lq_checksum sum[LQ_MOST_SHARES];
} writer;

/* The link in direction @p mu of the site @p x, whose links are @p links. */
static lq_status give_link(const writer *file, const double *links, const int x[4], int mu, uint8_t *bytes) {
  const int *size = file->header.size;
  const double *link = links + 18L * mu;
  const char *fault = lq_link_fault(link);
  if (fault)
    return lq_fail(LQ_ERR_ARGUMENT, "%s is not written: the %c link at %d,%d,%d,%d is %s", file->path, "xyzt"[mu],
                   (x[0] + size[0]) % size[0], (x[1] + size[1]) % size[1], (x[2] + size[2]) % size[2],
                   (x[3] + size[3]) % size[3], fault);
  if (file->header.in_decimals)
    lq_decimal_store(bytes, link, 18);
  else
    lq_store_reals(bytes, link, 18, file->header.precision, file->header.big_endian);
  return LQ_OK;
}

static lq_status give_share(const lq_stream *stream, const lq_share *share) {
  writer *file = ((const lq_links_pass *)stream->user)->user;
  const lq_gauge_header *header = &file->header;
  const lq_link_order order = lq_format_get(header->format)->order;
  const lq_chunk *chunk = share->chunk;
  lq_checksum sum = file->sum[share->number];
  for (const lq_file_site *site = chunk->site + share->first; site < chunk->site + share->end; site++) {
    const double *links = lq_links_of_site(stream, chunk, site->x);
    for (int mu = 0; mu < 4; mu++) {
      uint8_t *bytes = chunk->bytes + site->at + (size_t)lq_link_slot(order, mu) * lq_link_bytes(header);
      LQ_TRY(give_link(file, links, site->x, mu, bytes));
      if (order != LQ_ORDER_ODD_SITES) continue;
      int behind[4] = { LQ_SIZE_VALUES(site->x) };
      behind[mu]--;
      LQ_TRY(give_link(file, lq_links_of_site(stream, chunk, behind), behind, mu, bytes + lq_link_bytes(header)));
    }
    lq_checksum_add(&sum, site->number, chunk->bytes + site->at, stream->site_bytes, header->big_endian);
  }
  file->sum[share->number] = sum;
  return LQ_OK;
}

static lq_status write_links(writer *file, lq_output *output) {
  lq_gauge_header *header = &file->header;
  const lq_gauge_format *format = lq_format_get(header->format);
  if (format->order == LQ_ORDER_ODD_SITES) LQ_TRY(lq_gauge_need_border((lq_gauge *)file->gauge, 1));
  lq_checksum sum = { .kind = format->sum };
  for (int i = 0; i < LQ_MOST_SHARES; i++) file->sum[i] = sum;
  lq_links_pass pass = { header, &file->gauge->links, file };
  lq_stream stream = lq_links_stream(file->gauge->lattice, &pass, true);
  stream.convert = give_share;
  LQ_TRY(lq_stream_write(&stream, output));
  for (int i = 0; i < LQ_MOST_SHARES; i++) lq_checksum_merge(&sum, &file->sum[i]);
  LQ_TRY(lq_checksum_finish(output->context, &sum));
  memcpy(header->checksum, sum.word, sizeof header->checksum);
  return LQ_OK;
}

static lq_status complete_options(const lq_gauge *gauge, lq_write_options *options) {
  if (options->format == LQ_FORMAT_DEFAULT) options->format = LQ_FORMAT_ILDG;
  const lq_gauge_format *format = lq_format_get(options->format);
  if (!format) return lq_fail(LQ_ERR_ARGUMENT, "the format is %d; give an lq_file_format", options->format);
  if (options->precision == 0)
    options->precision = format->only_precision ? format->only_precision : gauge->links.desc.precision;
  if (!lq_file_format_has_precision(options->format, options->precision))
    return lq_fail(LQ_ERR_ARGUMENT, "the %s format does not have a precision of %d bits; give %s", format->title,
                   options->precision,
                   !format->only_precision        ? "64 or 32"
                   : format->only_precision == 64 ? "64"
                                                  : "32");
  if (!options->label) options->label = "";
  if (strlen(options->label) > LQ_MAX_LABEL)
    return lq_fail(LQ_ERR_ARGUMENT, "a label has %zu bytes; give at most %d", strlen(options->label), LQ_MAX_LABEL);
  if (options->lfn && strlen(options->lfn) > LQ_MAX_LFN)
    return lq_fail(LQ_ERR_ARGUMENT, "a logical file name has %zu bytes; give at most %d", strlen(options->lfn),
                   LQ_MAX_LFN);
  return LQ_OK;
}

static bool is_worth_keeping(const char *lfn) { return *lfn && !g_str_has_prefix(lfn, LQ_OWN_LFN); }

/* Point the options at a label and a logical file name that the format can take, and say what had to change. */
static void fit_names(writer *file, lq_write_options *options) {
  lq_context *context = file->gauge->lattice->context;
  const lq_gauge_format *format = lq_format_get(options->format);
  const char *lfn = options->lfn ? options->lfn : file->header.about.lfn;
  if (format->fit_label) {
    g_strlcpy(file->label, options->label, sizeof file->label);
    format->fit_label(file->label);
    if (strcmp(file->label, options->label) != 0)
      lq_log_once(context, LQ_LOG_WARNING, "programs that read the %s format cannot take the label, so it becomes '%s'",
                  format->title, file->label);
  }
  if (format->takes_lfn && is_worth_keeping(lfn)) {
    if (format->takes_lfn(lfn))
      g_strlcpy(file->lfn, lfn, sizeof file->lfn);
    else
      lq_log_once(context, LQ_LOG_WARNING,
                  "programs that read the %s format cannot take the logical file name, so it is left out",
                  format->title);
  }
  options->label = file->label;
  options->lfn = file->lfn;
}

/* What of an old header a file of this format could not keep, in words; or NULL. */
static const char *first_loss(const lq_gauge_header *old, const lq_write_options *options) {
  const lq_file_format format = options->format;
  const lq_provenance *about = &old->about;
  const lq_gauge_format *room = lq_format_get(format);
  if (*about->unkept) return about->unkept;
  if (*about->only_here && format != old->format) return about->only_here;
  if (*about->label && !room->fit_label) return "its label";
  if (about->sequence && !room->fit_label) return "its sequence number";
  char label[LQ_MAX_LABEL + 1];
  g_strlcpy(label, about->label, sizeof label);
  if (room->fit_label) room->fit_label(label);
  if (strcmp(options->label, about->label) == 0 && strcmp(label, about->label) != 0) return "a part of its label";
  if (is_worth_keeping(about->lfn) && (!options->lfn || strcmp(options->lfn, about->lfn) == 0) &&
      !(room->takes_lfn && room->takes_lfn(about->lfn)))
    return "its logical file name";
  return *about->date && !room->writes_date ? "its date" : NULL;
}

static lq_status keep_header(writer *file, const lq_write_options *given) {
  lq_read_options options = LQ_INIT(lq_read_options);
  memcpy(options.size, file->header.size, sizeof options.size);
  lq_readings old;
  LQ_TRY(lq_readings_find(file->gauge->lattice->context, file->path, &options, &old));
  const char *lost = first_loss(&old.header[0], given);
  file->header.about = old.header[0].about;
  if (!lost) return LQ_OK;
  char words[sizeof file->header.about.unkept];
  g_strlcpy(words, lost, sizeof words);
  return lq_fail(LQ_ERR_UNSUPPORTED, "%s would lose %s if it were rewritten in the %s format; write to another path",
                 file->path, lq_text_printable(words, ""), lq_format_get(file->header.format)->title);
}

static lq_status measure(writer *file) {
  lq_gauge *gauge = (lq_gauge *)file->gauge; /* only its border changes */
  double trace[2];
  LQ_TRY(lq_gauge_plaquette(gauge, &file->header.plaquette, NULL, NULL));
  if (file->header.format != LQ_FORMAT_NERSC) return LQ_OK;
  LQ_TRY(lq_gauge_det_trace(gauge, NULL, trace));
  file->header.link_trace = trace[0];
  return LQ_OK;
}

static lq_status write_file(writer *file, const lq_write_options *options) {
  lq_context *context = file->gauge->lattice->context;
  lq_gauge_header *header = &file->header;
  const lq_gauge_format *format = lq_format_get(header->format);
  g_autoptr(GString) head = g_string_new(NULL);
  g_autoptr(GString) tail = g_string_new(NULL);
  format->compose(header, options, head, tail);
  header->offset = head->len;
  LQ_TRY(lq_broadcast(context, &header->offset, sizeof header->offset, 0));
  const uint64_t end = header->offset + lq_links_bytes(header);

  g_auto(lq_output) output = { 0 };
  LQ_TRY(lq_output_open(&output, context, file->path));
  LQ_TRY(lq_output_reserve(&output, end));
  LQ_TRY(write_links(file, &output));
  format->compose(header, options, g_string_truncate(head, 0), g_string_truncate(tail, 0));
  LQ_TRY(lq_output_put(&output, end, tail->str, tail->len));
  LQ_TRY(lq_output_put(&output, 0, head->str, head->len));
  return lq_output_commit(&output);
}

lq_status lq_gauge_write(const lq_gauge *gauge, const char *path, const lq_write_options *options) {
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(path);
  lq_write_options given;
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  LQ_TRY(lq_agree_failure(gauge->lattice->context, complete_options(gauge, &given))); /* labels may differ by rank */
  const lq_gauge_format *format = lq_format_get(given.format);
  const double start = lq_now();
  writer file = { gauge, path,
                  .header = { given.format, .precision = given.precision, .rows = 3, .big_endian = format->big_endian,
                              .in_decimals = given.format == LQ_FORMAT_TEXT } };
  memcpy(file.header.size, lq_gauge_geometry(gauge)->global, sizeof file.header.size);
  if (given.keep_header) LQ_TRY(lq_agree(gauge->lattice->context, keep_header(&file, &given)));
  fit_names(&file, &given);

  /* The header's plaquette must be that of the very doubles written. Kernels may round rebuilt rows differently, and an
   * application may have asked for a rounded border. */
  g_autoptr(lq_gauge) whole = NULL;
  if (format->writes_plaquette &&
      (gauge->links.desc.link_reals != 18 || gauge->border.precision || gauge->border.link_reals)) {
    LQ_TRY(lq_gauge_create_unfilled(gauge->lattice, gauge->links.desc.precision, 18, &whole));
    LQ_TRY(lq_gauge_copy(whole, gauge));
    file.gauge = whole;
  }
  if (format->writes_plaquette) LQ_TRY(measure(&file));
  LQ_TRY(write_file(&file, &given));
  lq_log(gauge->lattice->context, LQ_LOG_VERBOSE, "wrote %s in %.3g s", path, lq_now() - start);
  return LQ_OK;
}
