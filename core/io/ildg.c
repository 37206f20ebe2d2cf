/* ILDG and SciDAC gauge files: big-endian links in a LIME record, and other records that describe them, if any. */
#include "core/io/catalogue.h"
#include "core/io/format.h"

/* How the records of free text begin that we write. */
#define OWN_FILE_XML "<gauge><creator>lattiq "
#define OWN_RECORD_XML "<info><sequence>"

/* The ildg-format record. @p precision stays 0 where it is not stated. */
static lq_status take_format_record(const lq_lime *lime, int size[4], lq_gauge_header *header) {
  static const char *const tags[4] = { "lx", "ly", "lz", "lt" };
  g_autoptr(lq_xml) xml = NULL;
  LQ_TRY(lq_lime_xml(lime, lq_lime_find(lime, 0, "ildg-format"), &xml));
  const char *field = lq_xml_text(xml, "field");
  const gint64 colours = field && g_ascii_strncasecmp(field, "su", 2) == 0 ? g_ascii_strtoll(field + 2, NULL, 10) : 0;
  if (colours >= 2 && colours != 3 && colours < INT_MAX)
    return lq_refuse_group(lime->input, (int)colours, "by its <field>");
  if (field && g_ascii_strcasecmp(field, "su3gauge") != 0)
    return lq_input_refuse(lime->input, "it holds a field of the format '%.40s'; give a file of su3gauge", field);
  for (int mu = 0; mu < 4; mu++) LQ_TRY(lq_xml_integer(lime->input, xml, tags[mu], &size[mu]));
  LQ_TRY(lq_xml_integer(lime->input, xml, "precision", &header->precision));
  LQ_TRY(lq_xml_integer(lime->input, xml, "rows", &header->rows));
  if (header->rows != 2 && header->rows != 3)
    return lq_input_refuse(lime->input, "its links have %d rows, and the format allows 2 or 3", header->rows);
  return lq_size_is_given(size) ? lq_input_check_size(lime->input, size) : LQ_OK;
}

static lq_status take_size(const lq_lime *lime, lq_gauge_header *header) {
  int ildg[4] = { 0 };
  int scidac[4];
  LQ_TRY(take_format_record(lime, ildg, header));
  LQ_TRY(lq_scidac_size(lime, scidac));
  const int *stated = lq_size_is_given(ildg) ? ildg : scidac;
  if (lq_size_is_given(scidac) && !lq_sizes_equal(stated, scidac))
    return lq_input_refuse(lime->input,
                           "its records give two sizes, " LQ_SIZE_FORMAT " and " LQ_SIZE_FORMAT "; it is damaged",
                           LQ_SIZE_VALUES(ildg), LQ_SIZE_VALUES(scidac));
  header->size_is_assumed = !lq_size_is_given(stated);
  if (lq_size_is_given(stated)) memcpy(header->size, stated, sizeof header->size);
  if (lq_size_is_given(header->size)) return LQ_OK;
  return lq_input_refuse(lime->input,
                         "the file does not state its lattice's size; give it, as with --size 16x16x16x32");
}

/* Writers name their datatypes freely, so the record's length is what tells links, and their precision. */
static int precision_of(const lq_lime_record *record, const lq_gauge_header *header) {
  const uint64_t reals = lq_size_volume(header->size) * 4 * 6 * (uint64_t)header->rows;
  return record->bytes == 4 * reals ? 32 : record->bytes == 8 * reals ? 64 : 0;
}

/* For the record @p data, which does not have the length of our links. Older Grid wrote su3gauge for any group. */
static lq_status refuse_other_group(const lq_lime *lime, size_t data, const lq_gauge_header *header) {
  g_autoptr(lq_xml) xml = NULL;
  LQ_TRY(lq_lime_xml(lime, lq_lime_note(lime, "scidac-private-record-xml"), &xml));
  int colours = 3;
  (void)lq_text_integer(lq_xml_text(xml, "colors"), &colours);
  if (colours >= 2 && colours != 3) return lq_refuse_group(lime->input, colours, "by its <colors>");
  if (!header->precision || header->size_is_assumed) return LQ_OK;
  return lq_refuse_group_by_length(lime->input, lime->record[data].bytes, 4 * lq_size_volume(header->size),
                                   header->precision, header->rows == 3);
}

static lq_status find_links(const lq_lime *lime, const char *type, lq_gauge_header *header, size_t *found) {
  const size_t first = lq_lime_find(lime, 0, type);
  for (*found = first; *found < lime->count; *found = lq_lime_find(lime, *found + 1, type)) {
    const int precision = precision_of(&lime->record[*found], header);
    if (!precision || (header->precision && header->precision != precision)) continue;
    header->precision = precision;
    header->offset = lime->record[*found].offset;
    return LQ_OK;
  }
  LQ_TRY(refuse_other_group(lime, first, header));
  return lq_input_refuse(lime->input,
                         "its record %s has %ju bytes, which are not the links of the size " LQ_SIZE_FORMAT
                         "%s; check the size, and that the file holds a gauge field",
                         type, (uintmax_t)lime->record[first].bytes, LQ_SIZE_VALUES(header->size),
                         header->precision ? " in the stated precision" : "");
}

/* A checksum belongs to the data before it. Some writers put other records between the two. */
static lq_status take_checksum(const lq_lime *lime, size_t links, lq_gauge_header *header) {
  const size_t next =
    MIN(lq_lime_find(lime, links + 1, "ildg-binary-data"), lq_lime_find(lime, links + 1, "scidac-binary-data"));
  const size_t sums = lq_lime_find(lime, links + 1, "scidac-checksum");
  header->has_checksum = sums < next;
  return header->has_checksum ? lq_scidac_checksum(lime, sums, header->checksum) : LQ_OK;
}

/* tmLQCD's note opens with the plaquette. It is free text, so it counts only where there is no checksum. */
static lq_status take_plaquette(const lq_lime *lime, lq_gauge_header *header) {
  g_autofree char *note = NULL;
  if (header->has_checksum) return LQ_OK;
  LQ_TRY(lq_lime_text(lime, lq_lime_find(lime, 0, "xlf-info"), &note));
  if (!note || !g_str_has_prefix(g_strchug(note), "plaquette = ")) return LQ_OK;
  char *number = note + strlen("plaquette = ");
  number[strcspn(number, "\n")] = '\0';
  header->has_plaquette = lq_text_real(g_strstrip(number), &header->plaquette) && header->plaquette != 0;
  header->plaquette_rounding = lq_text_rounding(number);
  return LQ_OK;
}

static lq_status refuse_fermions(const lq_lime *lime) {
  bool fermions = false;
  LQ_TRY(lq_lime_has_fermions(lime, &fermions));
  if (!fermions) return LQ_OK;
  return lq_input_refuse(lime->input, "it holds fermion vectors, such as a propagator or a source; give a gauge file");
}

/* SciDAC records hold fields of any kind, so only those as long as the links in one of the precisions count. */
static int count_fields(const lq_lime *lime, const lq_gauge_header *header) {
  int count = 0;
  for (const lq_lime_record *record = lime->record; record < lime->record + lime->count; record++)
    count += strcmp(record->type, "ildg-binary-data") == 0 ||
             (strcmp(record->type, "scidac-binary-data") == 0 && precision_of(record, header));
  return count;
}

/* From our own XML, from Grid's, from MILC's list of parameters, and from tmLQCD's note. */
static lq_status take_provenance(const lq_lime *lime, lq_provenance *about) {
  g_autoptr(lq_xml) file = NULL;
  g_autoptr(lq_xml) record = NULL;
  g_autofree char *list = NULL;
  g_autofree char *note = NULL;
  g_autofree char *lfn = NULL;
  LQ_TRY(lq_lime_xml(lime, lq_lime_note(lime, "scidac-file-xml"), &file));
  LQ_TRY(lq_lime_text(lime, lq_lime_note(lime, "scidac-record-xml"), &list));
  LQ_TRY(lq_xml_search(list, &record));
  LQ_TRY(lq_lime_text(lime, lq_lime_note(lime, "xlf-info"), &note));
  LQ_TRY(lq_lime_text(lime, lq_lime_note(lime, "ildg-data-lfn"), &lfn));
  lq_provenance_lfn(about, lfn ? g_strstrip(lfn) : lq_xml_text(file, "lfn"));
  const char *label = lq_xml_text(file, "label") ? lq_xml_text(file, "label") : lq_xml_text(record, "ensemble_label");
  if (label) g_strlcpy(about->label, label, sizeof about->label);
  g_autofree char *trajectory = lq_text_after(note, "trajectory nr");
  about->has_sequence = lq_text_long(lq_xml_text(record, "sequence"), &about->sequence) ||
                        lq_text_long(lq_xml_text(record, "sequence_number"), &about->sequence) ||
                        lq_text_long(trajectory, &about->sequence);
  g_autofree char *milc_beta = lq_text_after(list, "gauge.beta11");
  g_autofree char *tmlqcd_beta = lq_text_after(note, " beta =");
  if (!lq_text_real(milc_beta, &about->beta)) (void)lq_text_real(tmlqcd_beta, &about->beta);
  return LQ_OK;
}

/* Whether the text is ours: it has this beginning, and no element has been added to those that we write. */
static bool is_own_text(const char *text, const char *beginning, int tags) {
  if (!text || !g_str_has_prefix(text, beginning)) return false;
  for (const char *open = strchr(text, '<'); open; open = strchr(open + 1, '<')) tags--;
  return tags == 0;
}

/* Whether compose() makes all that the record number @p i says anew. */
static lq_status is_rewritten(const lq_lime *lime, size_t i, const lq_gauge_header *header, bool *rewritten) {
  static const char *const technical[] = { "scidac-private-file-xml", "scidac-private-record-xml", "ildg-format",
                                           "scidac-checksum", NULL };
  const char *type = lime->record[i].type;
  const bool first = lq_lime_find(lime, 0, type) == i;
  *rewritten = lime->record[i].offset == header->offset || (first && g_strv_contains(technical, type));
  if (*rewritten || !first) return LQ_OK;
  g_autofree char *text = NULL;
  LQ_TRY(lq_lime_text(lime, lq_lime_note(lime, type), &text));
  const int file_tags = text && strstr(text, "<lfn>") ? 9 : 7;
  *rewritten =
    (strcmp(type, "scidac-file-xml") == 0 && is_own_text(text, LQ_XML_DECLARATION OWN_FILE_XML, file_tags)) ||
    (strcmp(type, "scidac-record-xml") == 0 && is_own_text(text, LQ_XML_DECLARATION OWN_RECORD_XML, 5)) ||
    (strcmp(type, "ildg-data-lfn") == 0 && text);
  return LQ_OK;
}

static lq_status take_the_rest(const lq_lime *lime, lq_gauge_header *header) {
  g_autoptr(lq_xml) xml = NULL;
  LQ_TRY(lq_lime_xml(lime, lq_lime_note(lime, "scidac-private-record-xml"), &xml));
  lq_provenance_date(&header->about, lq_xml_text(xml, "date"));
  if (header->fields > 1) LQ_NOTE_FIRST(header->about.unkept, "its second gauge field");
  for (size_t i = 0; i < lime->count && !*header->about.unkept; i++) {
    bool rewritten = false;
    LQ_TRY(is_rewritten(lime, i, header, &rewritten));
    if (!rewritten) LQ_NOTE_FIRST(header->about.unkept, "its record %s", lime->record[i].type);
  }
  return LQ_OK;
}

static lq_status take_records(const lq_lime *lime, lq_gauge_header *header) {
  LQ_TRY(refuse_fermions(lime));
  const bool ildg = lq_lime_find(lime, 0, "ildg-binary-data") < lime->count;
  const char *type = ildg ? "ildg-binary-data" : "scidac-binary-data";
  if (lq_lime_find(lime, 0, type) == lime->count)
    return lq_input_refuse(lime->input, "it has no record of links: it is truncated, or a LIME file of another format");
  header->format = ildg ? LQ_FORMAT_ILDG : LQ_FORMAT_SCIDAC;
  header->big_endian = true;
  size_t links = 0;
  LQ_TRY(take_size(lime, header));
  LQ_TRY(find_links(lime, type, header, &links));
  LQ_TRY(take_checksum(lime, links, header));
  header->fields = count_fields(lime, header);
  LQ_TRY(take_provenance(lime, &header->about));
  LQ_TRY(take_the_rest(lime, header));
  return take_plaquette(lime, header);
}

static lq_status parse(const lq_input *input, lq_gauge_header *header) {
  g_auto(lq_lime) lime = { 0 };
  LQ_TRY(lq_lime_list(input, &lime));
  return take_records(&lime, header);
}

static void append_ildg_records(GString *head, const lq_gauge_header *header, const lq_write_options *options) {
  lq_lime_append_text(head, "ildg-format", 0,
                      LQ_XML_DECLARATION
                      "<ildgFormat xmlns=\"http://www.lqcd.org/ildg\" "
                      "xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" "
                      "xsi:schemaLocation=\"http://www.lqcd.org/ildg/filefmt.xsd\"><version>1.0</version>"
                      "<field>su3gauge</field><precision>%d</precision>"
                      "<lx>%d</lx><ly>%d</ly><lz>%d</lz><lt>%d</lt></ildgFormat>",
                      header->precision, LQ_SIZE_VALUES(header->size));
  g_autofree char *name = g_uri_escape_string(*options->label ? options->label : LQ_NO_LABEL, NULL, FALSE);
  g_autofree char *own = g_strdup_printf(LQ_OWN_LFN "%s.%jd", name, (intmax_t)options->sequence);
  lq_lime_append_text(head, "ildg-data-lfn", 0, "%s", *options->lfn ? options->lfn : own);
}

/* As lq_xml_escape() and lq_xml_text() would leave it. */
static void fit_label(char label[LQ_MAX_LABEL + 1]) { g_strstrip(lq_text_printable(label, "\t\n")); }

static bool takes_lfn(const char *lfn) {
  g_autofree char *fitted = g_strdup(lfn);
  return strcmp(g_strstrip(lq_text_printable(fitted, "")), lfn) == 0;
}

static void compose(const lq_gauge_header *header, const lq_write_options *options, GString *head, GString *tail) {
  const bool ildg = header->format == LQ_FORMAT_ILDG;
  g_autofree char *date = lq_xml_escape(header->about.date);
  const lq_scidac_datum datum = { header->precision == 64 ? "QDP_D3_ColorMatrix" : "QDP_F3_ColorMatrix",
                                  header->precision,
                                  .colours = 3,
                                  .spins = 1,
                                  .typesize = (int)lq_link_bytes(header),
                                  .datacount = 4,
                                  .date = date };
  g_autofree char *label = lq_xml_escape(options->label);
  g_autofree char *lfn = *options->lfn && !ildg ? g_markup_printf_escaped("<lfn>%s</lfn>", options->lfn) : g_strdup("");
  g_autofree char *file =
    g_strdup_printf(OWN_FILE_XML "%s</creator><label>%s</label>%s</gauge>", lq_version(), label, lfn);
  g_autofree char *record = g_strdup_printf(OWN_RECORD_XML "%jd</sequence></info>", (intmax_t)options->sequence);
  lq_scidac_append_file(head, header->size, file);
  lq_scidac_append_field(head, &datum, record);
  if (ildg) append_ildg_records(head, header, options);
  lq_lime_append_header(head, ildg ? "ildg-binary-data" : "scidac-binary-data", 0, lq_links_bytes(header));
  lq_scidac_append_checksum(tail, header->checksum);
}

#define LIME_FORMAT                                                                                                    \
  .big_endian = true, .writes_date = true, .fit_label = fit_label, .takes_lfn = takes_lfn, .tolerance = 1e-6,          \
  .sum = LQ_SUM_SCIDAC, .recognise = lq_lime_recognise, .parse = parse, .compose = compose

const lq_gauge_format lq_ildg_format = { .name = "ildg", .title = "ILDG", LIME_FORMAT };
const lq_gauge_format lq_scidac_format = { .name = "scidac", .title = "SciDAC", LIME_FORMAT };
