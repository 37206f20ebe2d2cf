/* ILDG and SciDAC gauge files: big-endian links in a LIME record, and other records that describe them, if any. */
#include "core/io/format.h"
#include "core/io/lime.h"

/* The ildg-format record. @p precision stays 0 where it is not stated. */
static lq_status take_format_record(const lq_input *input, const GArray *records, int size[4],
                                    lq_gauge_header *header) {
  static const char *const tags[4] = { "lx", "ly", "lz", "lt" };
  g_autofree char *xml = NULL;
  LQ_TRY(lq_lime_text(input, records, lq_lime_find(records, 0, "ildg-format"), &xml));
  g_autofree char *field = lq_xml_text(xml, "field");
  if (field && g_ascii_strcasecmp(field, "su3gauge") != 0)
    return lq_input_refuse(input, "it holds a field of the format '%.40s'; give a file of su3gauge", field);
  for (int mu = 0; mu < 4; mu++) LQ_TRY(lq_xml_integer(input, xml, tags[mu], &size[mu]));
  LQ_TRY(lq_xml_integer(input, xml, "precision", &header->precision));
  LQ_TRY(lq_xml_integer(input, xml, "rows", &header->rows));
  if (header->rows != 2 && header->rows != 3)
    return lq_input_refuse(input, "its links have %d rows, and the format allows 2 or 3", header->rows);
  return lq_size_is_given(size) ? lq_input_check_size(input, size) : LQ_OK;
}

static lq_status take_size(const lq_input *input, const GArray *records, lq_gauge_header *header) {
  int ildg[4] = { 0 };
  int scidac[4];
  LQ_TRY(take_format_record(input, records, ildg, header));
  LQ_TRY(lq_scidac_size(input, records, scidac));
  const int *stated = lq_size_is_given(ildg) ? ildg : scidac;
  if (lq_size_is_given(scidac) && !lq_sizes_equal(stated, scidac))
    return lq_input_refuse(input,
                           "its records give two sizes, " LQ_SIZE_FORMAT " and " LQ_SIZE_FORMAT "; it is damaged",
                           LQ_SIZE_VALUES(ildg), LQ_SIZE_VALUES(scidac));
  if (lq_size_is_given(stated)) memcpy(header->size, stated, sizeof header->size);
  if (lq_size_is_given(header->size)) return LQ_OK;
  return lq_input_refuse(input, "the file does not state its lattice's size; give it, as with --size 16x16x16x32");
}

/* Writers name their datatypes freely, so the record's length is what tells links, and their precision. */
static bool fits(const lq_lime_record *record, lq_gauge_header *header) {
  for (int precision = 32; precision <= 64; precision *= 2) {
    lq_gauge_header trial = *header;
    trial.precision = precision;
    trial.offset = record->offset;
    if ((header->precision && header->precision != precision) || lq_links_bytes(&trial) != record->bytes) continue;
    *header = trial;
    return true;
  }
  return false;
}

static lq_status find_links(const lq_input *input, const GArray *records, const char *type, lq_gauge_header *header,
                            guint *found) {
  const guint first = lq_lime_find(records, 0, type);
  for (*found = first; *found < records->len; *found = lq_lime_find(records, *found + 1, type))
    if (fits(lq_lime_at(records, *found), header)) return LQ_OK;
  return lq_input_refuse(input,
                         "its record %s has %ju bytes, which are not the links of the size " LQ_SIZE_FORMAT
                         "%s; check the size, and that the file holds a gauge field",
                         type, (uintmax_t)lq_lime_at(records, first)->bytes, LQ_SIZE_VALUES(header->size),
                         header->precision ? " in the stated precision" : "");
}

/* A checksum belongs to the data before it. Some writers put other records between the two. */
static lq_status take_checksum(const lq_input *input, const GArray *records, guint links, lq_gauge_header *header) {
  const guint next =
    MIN(lq_lime_find(records, links + 1, "ildg-binary-data"), lq_lime_find(records, links + 1, "scidac-binary-data"));
  const guint sums = lq_lime_find(records, links + 1, "scidac-checksum");
  header->has_checksum = sums < next;
  return header->has_checksum ? lq_scidac_checksum(input, records, sums, header->checksum) : LQ_OK;
}

/* tmLQCD's note opens with the plaquette. It is free text, so it counts only where no checksum vouches for the links.
 */
static lq_status take_plaquette(const lq_input *input, const GArray *records, lq_gauge_header *header) {
  g_autofree char *note = NULL;
  if (header->has_checksum) return LQ_OK;
  LQ_TRY(lq_lime_text(input, records, lq_lime_find(records, 0, "xlf-info"), &note));
  if (!note || !g_str_has_prefix(g_strchug(note), "plaquette = ")) return LQ_OK;
  char *number = note + strlen("plaquette = ");
  number[strcspn(number, "\n")] = '\0';
  header->has_plaquette = lq_text_real(g_strstrip(number), &header->plaquette) && header->plaquette != 0;
  return LQ_OK;
}

static lq_status refuse_fermions(const lq_input *input, const GArray *records) {
  const guint i = lq_lime_find(records, 0, "scidac-file-xml");
  g_autofree char *xml = NULL;
  if (i == records->len || lq_lime_at(records, i)->bytes > LQ_LIME_MOST_TEXT) return LQ_OK;
  LQ_TRY(lq_lime_text(input, records, i, &xml));
  if (!strstr(xml, "<" LQ_FERMIONS_ROOT ">")) return LQ_OK;
  return lq_input_refuse(input, "the file has the format of a propagator; give a gauge file");
}

static lq_status parse(const lq_input *input, lq_gauge_header *header) {
  g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(lq_lime_record));
  LQ_TRY(lq_lime_list(input, records));
  LQ_TRY(refuse_fermions(input, records));
  const bool ildg = lq_lime_find(records, 0, "ildg-binary-data") < records->len;
  const char *type = ildg ? "ildg-binary-data" : "scidac-binary-data";
  if (lq_lime_find(records, 0, type) == records->len)
    return lq_input_refuse(input, "it has no record of links: it is truncated, or a LIME file of another format");
  header->format = ildg ? LQ_FORMAT_ILDG : LQ_FORMAT_SCIDAC;
  header->big_endian = true;
  guint links = 0;
  LQ_TRY(take_size(input, records, header));
  LQ_TRY(find_links(input, records, type, header, &links));
  LQ_TRY(take_checksum(input, records, links, header));
  return take_plaquette(input, records, header);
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
  g_autofree char *name =
    g_uri_escape_string(options->label && *options->label ? options->label : "unnamed", NULL, FALSE);
  lq_lime_append_text(head, "ildg-data-lfn", 0, "lfn://lattiq/%s.%jd", name, (intmax_t)options->sequence);
}

static void compose(const lq_gauge_header *header, const lq_write_options *options, GString *head, GString *tail) {
  const bool ildg = header->format == LQ_FORMAT_ILDG;
  const lq_scidac_datum datum = { header->precision == 64 ? "QDP_D3_ColorMatrix" : "QDP_F3_ColorMatrix",
                                  header->precision,
                                  .colours = 3,
                                  .spins = 1,
                                  .typesize = (int)lq_link_bytes(header),
                                  .datacount = 4 };
  g_autofree char *label = lq_xml_escape(options->label ? options->label : "");
  g_autofree char *file_xml =
    g_strdup_printf("<gauge><creator>lattiq %s</creator><label>%s</label></gauge>", lq_version(), label);
  g_autofree char *field_xml = g_strdup_printf("<info><sequence>%jd</sequence></info>", (intmax_t)options->sequence);
  lq_scidac_append_file(head, header->size, file_xml);
  lq_scidac_append_field(head, &datum, field_xml);
  if (ildg) append_ildg_records(head, header, options);
  lq_lime_append_header(head, ildg ? "ildg-binary-data" : "scidac-binary-data", 0, lq_links_bytes(header));
  lq_scidac_append_checksum(tail, header->checksum);
}

#define LIME_FORMAT                                                                                                    \
  .big_endian = true, .tolerance = 1e-6, .sum = LQ_SUM_SCIDAC, .recognise = lq_lime_recognise, .parse = parse,         \
  .compose = compose

const lq_gauge_format lq_ildg_format = { .name = "ildg", .title = "ILDG", LIME_FORMAT };
const lq_gauge_format lq_scidac_format = { .name = "scidac", .title = "SciDAC", LIME_FORMAT };
