/* What a header says of its configuration, and what becomes of that and of the links when a file is replaced. */
#include "tests/support/naive_files.h"

#include <math.h>

#define WRITE_OPTIONS(...) (&(lq_write_options){ .struct_size = sizeof(lq_write_options), __VA_ARGS__ })

static const int size[4] = { 4, 2, 2, 12 };
static const naive_style nersc = { .format = LQ_FORMAT_NERSC, .precision = 64, .two_rows = true };
static const naive_style ildg = { .format = LQ_FORMAT_ILDG, .precision = 64, .big_endian = true };

static lq_file_info probe(const scratch *place, const GString *file) {
  lq_file_info info = LQ_INIT(lq_file_info);
  if (file) scratch_put(place->path, file);
  CU_ASSERT_EQUAL(lq_gauge_probe(test_context(), place->path, NULL, &info), LQ_OK);
  return info;
}

static void add_second_field(GString *file) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 9);
  g_autoptr(GString) data = naive_file_links(links, ildg);
  naive_append_record(file, "scidac-binary-data", data->str, data->len);
}

TEST(gauge_header, our_own_label_and_number) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  const char *label = "quenched Wilson beta 5.85 seed <1>";
  for (lq_file_format format = LQ_FORMAT_MILC; format <= LQ_FORMAT_SCIDAC; format++) {
    MUST(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.format = format, .label = label, .sequence = 1L << 40)));
    const lq_file_info info = probe(&place, NULL);
    CU_ASSERT_EQUAL(info.fields, 1);
    if (format == LQ_FORMAT_MILC) {
      CU_ASSERT(!info.has_sequence && !*info.label && isnan(info.beta));
    } else {
      CU_ASSERT(info.has_sequence && info.sequence == 1L << 40 && strcmp(info.label, label) == 0 && info.beta == 5.85);
    }
    MUST(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.format = format)));
    CU_ASSERT(!*probe(&place, NULL).label);
  }
}

TEST(gauge_header, those_of_other_programs) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 1);
  g_autoptr(GString) text = naive_file(links, nersc);
  naive_replace(text, "END_HEADER", "ENSEMBLE_LABEL = 6^4 beta=5.55\nSEQUENCE_NUMBER = 630\nBETA = 5.5\nEND_HEADER");
  lq_file_info info = probe(&place, text);
  CU_ASSERT(info.has_sequence && info.sequence == 630 && info.beta == 5.5 && strcmp(info.label, "6^4 beta=5.55") == 0);
  naive_replace(text, "NUMBER = 630\nBETA = 5.5", "NUMBER = a630\nBETA = none");
  info = probe(&place, text);
  CU_ASSERT(!info.has_sequence && isnan(info.beta));

  g_autoptr(GString) lime = naive_file(links, ildg);
  naive_append_text(lime, "xlf-info", "plaquette = 0.6\n trajectory nr = 230\n beta = 3.900000, kappa = 0.16\n");
  add_second_field(lime);
  info = probe(&place, lime);
  CU_ASSERT(info.has_sequence && info.sequence == 230 && info.beta == 3.9 && info.fields == 2);
}

static bool holds_text(const scratch *place, const char *text) {
  g_autoptr(GString) file = scratch_get(place->path);
  return naive_find(file, text) >= 0;
}

static lq_status rewrite(const scratch *place, const GString *file, lq_file_format format) {
  g_autoptr(lq_gauge) gauge = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  if (file) scratch_put(place->path, file);
  LQ_TRY(lq_gauge_read(test_context(), place->path, NULL, &gauge, &info));
  return lq_gauge_write(
    gauge, place->path,
    WRITE_OPTIONS(.format = format, .label = info.label, .sequence = info.sequence, .keep_header = true));
}

TEST(gauge_header, a_rewritten_file_keeps_everything_or_is_refused) {
  static const char entries[] = "ENSEMBLE_ID = 141\nBOUNDARY_4 = ANTIPERIODIC\nARCHIVE_DATE = 2007\na remark\n";
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 2);
  g_autoptr(GString) text = naive_file(links, nersc);
  naive_replace(text, "END_HEADER", "ENSEMBLE_LABEL = a&b\nSEQUENCE_NUMBER = 7\nCREATION_DATE = <1970>\nEND_HEADER");
  REFUSED(rewrite(&place, text, LQ_FORMAT_MILC), LQ_ERR_UNSUPPORTED, "its label");
  MUST(rewrite(&place, NULL, LQ_FORMAT_ILDG));
  MUST(rewrite(&place, NULL, LQ_FORMAT_SCIDAC));
  MUST(rewrite(&place, NULL, LQ_FORMAT_NERSC));
  CU_ASSERT(holds_text(&place, "LABEL = a&b\nSEQUENCE_NUMBER = 7\n") && holds_text(&place, "CREATION_DATE = <1970>\n"));

  g_string_insert(text, naive_find(text, "END_HEADER"), entries);
  REFUSED(rewrite(&place, text, LQ_FORMAT_ILDG), LQ_ERR_UNSUPPORTED, "ENSEMBLE_ID");
  MUST(rewrite(&place, NULL, LQ_FORMAT_NERSC));
  CU_ASSERT(holds_text(&place, entries) && holds_text(&place, "4D_SU3_GAUGE_3x3"));
  CU_ASSERT(!holds_text(&place, "ENSEMBLE_ID = lattiq") && !holds_text(&place, "BOUNDARY_4 = PERIODIC"));
  naive_replace(text, "a&b", "caf\xE9");
  REFUSED(rewrite(&place, text, LQ_FORMAT_NERSC), LQ_ERR_UNSUPPORTED, "UTF-8");
  g_autofree char *remark = g_strnfill(5000, '#');
  g_string_insert(text, naive_find(text, "a remark"), remark);
  REFUSED(rewrite(&place, text, LQ_FORMAT_NERSC), LQ_ERR_UNSUPPORTED, "long header");
}

TEST(gauge_header, records_that_a_rewritten_file_would_lose) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  MUST(lq_gauge_write(gauge, place.path, NULL));
  g_autoptr(GString) file = scratch_get(place.path);
  REFUSED(rewrite(&place, NULL, LQ_FORMAT_OPENQCD), LQ_ERR_UNSUPPORTED, "its date");
  naive_replace(file, "lfn://lattiq/", "lfn://others/");
  REFUSED(rewrite(&place, file, LQ_FORMAT_MILC), LQ_ERR_UNSUPPORTED, "its logical file name");
  MUST(rewrite(&place, NULL, LQ_FORMAT_ILDG));
  CU_ASSERT(holds_text(&place, "lfn://others/"));
  naive_replace(file, "lfn://others/", "lfn://lattiq/");
  naive_append_text(file, "my-notes", "thermalised");
  REFUSED(rewrite(&place, file, LQ_FORMAT_ILDG), LQ_ERR_UNSUPPORTED, "my-notes");
  add_second_field(file);
  REFUSED(rewrite(&place, file, LQ_FORMAT_ILDG), LQ_ERR_UNSUPPORTED, "second gauge field");
  g_autoptr(GString) after = scratch_get(place.path);
  CU_ASSERT(g_string_equal(after, file));
}

static bool matches(const scratch *place, const lq_gauge *gauge, const GString *file) {
  bool same = false;
  scratch_put(place->path, file);
  CU_ASSERT_EQUAL(lq_gauge_matches_file(gauge, place->path, &same), LQ_OK);
  return same;
}

TEST(gauge_header, a_field_matches_only_a_file_of_its_own_links) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 3);
  g_autofree naive_gauge *other = naive_gauge_copy(links);
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  other->links[4 * naive_volume(size) - 2].e[4] += 1e-6;
  for (int i = 0; i < NAIVE_STYLES; i++) {
    g_autoptr(GString) same = naive_file(links, naive_styles[i]);
    g_autoptr(GString) different = naive_file(other, naive_styles[i]);
    CU_ASSERT(matches(&place, gauge, same) && !matches(&place, gauge, different));
    CU_ASSERT(!matches(&place, gauge, g_string_truncate(same, same->len - 8)));
  }
  g_autoptr(GString) file = naive_file(links, ildg);
  g_autoptr(lq_gauge) rounded = NULL;
  naive_round(links, 32);
  MUST(fixture_gauge_new(test_context(), links, &rounded));
  CU_ASSERT(!matches(&place, rounded, file)); /* the file has bits that the field lacks */
  add_second_field(file);
  CU_ASSERT(!matches(&place, gauge, file));
}

static lq_file_kind kind_of(const char *path) {
  lq_file_kind kind = LQ_KIND_OTHER;
  CU_ASSERT_EQUAL(lq_file_identify(test_context(), path, &kind), LQ_OK);
  return kind;
}

TEST(gauge_header, the_kind_of_any_file) {
  static const struct {
    const char *text;
    lq_file_kind kind;
  } texts[] = {
    { "", LQ_KIND_NONE },
    { "notes on <svg>\n", LQ_KIND_OTHER },
    { "<!DOCTYPE html>\n<html><svg></svg></html>", LQ_KIND_OTHER },
    { "<?xml version=\"1.0\"?>\n<!-- a > b -->\n<svg></svg>", LQ_KIND_SVG },
    { "\x89HDF\r\n\x1A\n", LQ_KIND_HDF5 },
    { "lattiq chain\n", LQ_KIND_CHECKPOINT },
  };
  g_auto(scratch) place = scratch_new();
  CU_ASSERT(kind_of(place.path) == LQ_KIND_NONE && kind_of(place.folder) == LQ_KIND_OTHER);
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    MUST(lq_file_replace(test_context(), place.path, texts[i].text, strlen(texts[i].text)));
    AT_MOST(kind_of(place.path) != texts[i].kind, 0, "%s", texts[i].text);
  }
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 4);
  for (int i = 0; i < NAIVE_STYLES; i++) {
    g_autoptr(GString) file = naive_file(links, naive_styles[i]);
    scratch_put(place.path, file);
    CU_ASSERT_EQUAL(kind_of(place.path), LQ_KIND_GAUGE);
  }
  g_autoptr(lq_field) field = NULL;
  lq_field_write_options options = LQ_INIT(lq_field_write_options);
  MUST(lq_field_new(test_context(), size, &(lq_field_shape){ sizeof(lq_field_shape), .sites = LQ_SITES_ALL }, &field));
  MUST(lq_field_write(field, place.path, &options));
  CU_ASSERT_EQUAL(kind_of(place.path), LQ_KIND_PROPAGATOR);
  options.description = "lattiq multigrid null vectors, version 1";
  MUST(lq_field_write(field, place.path, &options));
  CU_ASSERT_EQUAL(kind_of(place.path), LQ_KIND_MULTIGRID);
}
