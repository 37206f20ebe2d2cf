/* The fermion files that MILC, Chroma and QUDA write through QIO. Chroma's datatypes tell nothing, so the bytes of an
 * item say what it is. */
#include "core/io/catalogue.h"

/* The reals of an item. */
enum { NUMBER = 2, COLOUR_VECTOR = 6, LINK = 18, SPINOR = 24, PROPAGATOR = 288 };
enum { GLOBAL_RECORD = 1, HYPERCUBE_RECORD = 2 };

static bool is(const char *text, const char *word) { return g_strcmp0(text, word) == 0; }

static int precision_of(const lq_xml *datum) {
  return is(lq_xml_text(datum, "precision"), "F") ? 32 : is(lq_xml_text(datum, "precision"), "D") ? 64 : 0;
}

/* Or 0. */
static int reals_of(const lq_xml *datum) {
  const int width = precision_of(datum) / 8;
  int bytes = 0;
  return width && lq_text_integer(lq_xml_text(datum, "typesize"), &bytes) && bytes % width == 0 ? bytes / width : 0;
}

static bool has_in_datatype(const lq_xml *datum, const char *word) {
  return lq_xml_text(datum, "datatype") && strstr(lq_xml_text(datum, "datatype"), word);
}

static bool is_quda(const lq_xml *datum) { return has_in_datatype(datum, "ColorSpinorField"); }

/* A gauge file may have other fields beside its links. */
lq_status lq_qio_has_fermions(const lq_lime *lime, bool *has) {
  bool links = false;
  *has = false;
  for (size_t i = 0; i < lime->count && !links; i++) {
    if (!is(lime->record[i].type, "scidac-private-record-xml") || lime->record[i].bytes > LQ_LIME_MOST_TEXT) continue;
    g_autoptr(lq_xml) datum = NULL;
    LQ_TRY(lq_lime_xml(lime, i, &datum));
    const int reals = reals_of(datum);
    links = (reals == LINK && !is_quda(datum)) || has_in_datatype(datum, "ColorMatrix");
    *has = !links && (*has || is_quda(datum) || reals == COLOUR_VECTOR || reals == SPINOR || reals == PROPAGATOR);
  }
  return LQ_OK;
}

/* QUDA halves the extent in x for a field of one parity. */
static lq_status take_writer(const lq_input *input, const lq_xml *datum, const lq_xml *note, lq_catalogue *file) {
  lq_field_file_info *info = &file->info;
  if (is_quda(datum) && !has_in_datatype(datum, "Ns4Nc3_") && !has_in_datatype(datum, "Ns1Nc3_"))
    return lq_input_refuse(input,
                           "it holds QUDA's %.60s, such as coarse vectors; give one of 3 colours and 4 spins or 1",
                           lq_xml_text(datum, "datatype"));
  const bool halved = is_quda(datum) && is(lq_xml_text(note, "subset"), "parity");
  const char *parity = halved ? lq_xml_text(note, "parity") : NULL;
  const lq_sites sites = !halved ? LQ_SITES_ALL : is(parity, "odd") ? LQ_SITES_ODD : LQ_SITES_EVEN;
  if (is_quda(datum) && info->format != LQ_FIELD_FORMAT_USQCD) info->format = LQ_FIELD_FORMAT_QUDA;
  if (is_quda(datum) || has_in_datatype(datum, "GRID_")) info->needs_basis = reals_of(datum) != COLOUR_VECTOR;
  if (file->count > 0)
    return sites == info->sites ? LQ_OK
                                : lq_input_refuse(input, "its fields cover different sites; give a file of one kind");
  file->is_halved = halved;
  info->sites = sites;
  info->needs_parity = halved && !is(parity, "odd") && !is(parity, "even");
  if (halved) info->size[0] *= 2;
  return lq_input_check_size(input, info->size);
}

static lq_status take_box(const lq_input *input, const lq_xml *datum, const lq_catalogue *file, lq_box *box) {
  int last[4];
  bool good = lq_text_four(lq_xml_text(datum, "hyperlower"), box->first) &&
              lq_text_four(lq_xml_text(datum, "hyperupper"), last) && !file->is_halved;
  for (int mu = 0; mu < 4 && good; mu++) {
    good = box->first[mu] >= 0 && last[mu] >= box->first[mu] && last[mu] < file->info.size[mu];
    if (good) box->extent[mu] = last[mu] - box->first[mu] + 1;
  }
  return good ? LQ_OK
              : lq_input_refuse(input, "its field %zu covers a box that is not within the lattice; the file is damaged",
                                file->count);
}

static lq_status take_items(const lq_input *input, const lq_xml *datum, lq_vector_record *record, lq_catalogue *file) {
  lq_field_file_info *info = &file->info;
  const int reals = reals_of(datum);
  int count = 1;
  LQ_TRY(lq_xml_integer(input, datum, "datacount", &count));
  const bool number = reals == NUMBER && count == 1 && record->is_source && info->format == LQ_FIELD_FORMAT_USQCD;
  const int spins = number ? info->spins : reals == COLOUR_VECTOR ? 1 : reals == SPINOR || reals == PROPAGATOR ? 4 : 0;
  if (!spins || (info->spins && spins != info->spins))
    return lq_input_refuse(input,
                           "its field %zu has items of %d reals, which are not its kind of fermion vector; give a "
                           "file of spinors alone, or of colour vectors",
                           file->count, reals);
  if (count < 1 || count > LQ_MOST_SLICES)
    return lq_input_refuse(input, "its <datacount> is %d, outside the limits of 1 to %d; the file is damaged", count,
                           LQ_MOST_SLICES);
  info->spins = spins;
  record->precision = precision_of(datum);
  record->site_bytes = (size_t)count * (size_t)(reals * record->precision / 8);
  record->layout = number ? LQ_ONE_NUMBER : reals == PROPAGATOR ? LQ_PROPAGATOR_MATRIX : LQ_SLICE_BY_SLICE;
  record->slices = reals == PROPAGATOR ? 12 * count : count;
  return LQ_OK;
}

static int column_of(const lq_xml *note, int spins) {
  int spin = 0;
  int colour = 0;
  if (!lq_text_integer(lq_xml_text(note, "color"), &colour) || colour < 0 || colour > 2) return -1;
  if (spins == 1) return colour;
  return lq_text_integer(lq_xml_text(note, "spin"), &spin) && spin >= 0 && spin < 4 ? 3 * spin + colour : -1;
}

/* The three are numbers of LIME records. */
static lq_status take_field(const lq_lime *lime, size_t private, size_t public, size_t data, lq_catalogue *file) {
  g_autoptr(lq_xml) datum = NULL;
  g_autoptr(lq_xml) note = NULL;
  int type = 0;
  LQ_TRY(lq_lime_xml(lime, private, &datum));
  LQ_TRY(lq_lime_xml(lime, public, &note));
  LQ_TRY(lq_xml_integer(lime->input, datum, lq_xml_text(datum, "globaldata") ? "globaldata" : "recordtype", &type));
  if (type == GLOBAL_RECORD) return LQ_OK;
  lq_vector_record record = { .is_source = lq_xml_text(note, "usqcdSourceInfo"),
                              .is_partial = type == HYPERCUBE_RECORD };
  LQ_TRY(take_writer(lime->input, datum, note, file));
  LQ_TRY(take_items(lime->input, datum, &record, file));
  if (record.is_partial) LQ_TRY(take_box(lime->input, datum, file, &record.box));
  record.column = column_of(note, file->info.spins);
  return lq_catalogue_add(lime, data, record, file);
}

static int by_column(const void *a, const void *b) {
  const lq_vector_record *left = a;
  const lq_vector_record *right = b;
  if (left->column != right->column) return left->column - right->column;
  return (left->offset > right->offset) - (left->offset < right->offset);
}

/* Writers go through spins and colours in either order. A source belongs to the solution after it, and one that stands
 * alone to all of them. */
static lq_status order_columns(const lq_input *input, lq_catalogue *file) {
  const int columns = 3 * file->info.spins;
  lq_vector_record *record = file->record;
  unsigned seen = 0;
  int solutions = 0;
  int column = -1;
  if (file->count == 0) return LQ_OK;
  for (size_t i = file->count; i-- > 0;) {
    if (record[i].is_source) record[i].column = column;
    column = record[i].column;
    solutions += record[i].is_source ? 0 : record[i].slices;
    if (column >= 0) seen |= 1U << column;
  }
  if (solutions > 0 && record[file->count - 1].is_source)
    return lq_input_refuse(input, "the file is truncated: its last source has no solution; copy it again");
  if (record->layout == LQ_ONE_NUMBER && file->count == (size_t)solutions + 1 && solutions > 1) {
    record->slices = solutions;
    record->column = -1;
  }
  if (solutions == columns && seen == (1U << columns) - 1) qsort(record, file->count, sizeof *record, by_column);
  return LQ_OK;
}

lq_status lq_catalogue_qio(const lq_lime *lime, const lq_xml *xml, lq_catalogue *file) {
  lq_field_file_info *info = &file->info;
  info->spins = lq_xml_text(xml, "usqcdPropFile") ? 4 : lq_xml_text(xml, "usqcdKSPropFile") ? 1 : 0;
  info->format = info->spins ? LQ_FIELD_FORMAT_USQCD : LQ_FIELD_FORMAT_SCIDAC;
  const char *text = info->spins && lq_xml_text(xml, "info") ? lq_xml_text(xml, "info") : "";
  g_strlcpy(info->description, text + (g_str_has_prefix(text, LQ_USQCD_MARK) ? strlen(LQ_USQCD_MARK) : 0),
            sizeof info->description);
  lq_text_printable(info->description, "\t\n");
  LQ_TRY(lq_scidac_size(lime, info->size));
  LQ_TRY(lq_input_check_size(lime->input, info->size));
  size_t private = lime->count;
  size_t public = lime->count;
  for (size_t i = 0; i < lime->count; i++) {
    const lq_lime_record *record = &lime->record[i];
    if (is(record->type, "scidac-private-record-xml")) private = i;
    if (is(record->type, "scidac-record-xml") && record->bytes <= LQ_LIME_MOST_TEXT) public = i;
    if (!is(record->type, "scidac-binary-data")) continue;
    LQ_TRY(take_field(lime, private, public, i, file));
    private = public = lime->count;
  }
  if (private < lime->count)
    return lq_input_refuse(lime->input, "the file is truncated: its last field has no data; copy it again");
  return info->format == LQ_FIELD_FORMAT_USQCD ? order_columns(lime->input, file) : LQ_OK;
}
