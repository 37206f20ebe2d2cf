/* Written gauge files, byte by byte against the naive ones and against what their home programs demand. */
#include "tests/support/naive_files.h"

#include <locale.h>
#include <math.h>

#define WRITE_OPTIONS(...) (&(lq_write_options){ .struct_size = sizeof(lq_write_options), __VA_ARGS__ })

static const int size[4] = { 4, 2, 6, 12 };

static bool same_at(const GString *a, size_t at_a, const GString *b, size_t at_b, size_t count) {
  return at_a + count <= a->len && at_b + count <= b->len && memcmp(a->str + at_a, b->str + at_b, count) == 0;
}

static double nersc_number(const GString *file, const char *key) {
  const gssize at = naive_find(file, key);
  return at < 0 ? NAN : g_ascii_strtod(file->str + at + strlen(key), NULL);
}

static void check_nersc(const GString *got, const GString *want, const GString *data) {
  const size_t length = got->len - data->len;
  CU_ASSERT(same_at(got, length, data, 0, data->len));
  g_autofree char *header = g_strndup(got->str, length);
  CU_ASSERT(g_regex_match_simple("\\ABEGIN_HEADER\\n([A-Z_0-9]+ = [^\\s]([^\\r\\n]*[^\\s])?\\n)+END_HEADER\\n\\z",
                                 header, 0, 0));
  CU_ASSERT(g_regex_match_simple("\\nSEQUENCE_NUMBER = [0-9]+\\n", header, 0, 0));
  CU_ASSERT_EQUAL(naive_find(got, "END_HEADER"), (gssize)length - 11);
  g_autofree char *plain = g_strndup(want->str, want->len - data->len);
  g_auto(GStrv) lines = g_strsplit(plain, "\n", -1);
  for (char **line = lines; *line; line++)
    if (!strchr(*line, '.')) AT_MOST(!strstr(header, *line), 0, "the header lacks %s", *line);
  for (int i = 0; i < 2; i++) {
    const char *key = i ? "\nPLAQUETTE = " : "\nLINK_TRACE = ";
    AT_MOST(fabs(nersc_number(got, key) - nersc_number(want, key)), 1e-7, "%s", key);
  }
}

static void check_lime(const GString *got, const naive_gauge *links, naive_style style, const GString *data) {
  const int *n = links->size;
  const bool ildg = style.format == LQ_FORMAT_ILDG;
  const char letter = style.precision == 64 ? 'D' : 'F';
  g_autofree char *dims = g_strdup_printf("<dims>%d %d %d %d </dims><volfmt>0</volfmt>", n[0], n[1], n[2], n[3]);
  g_autofree char *datum =
    g_strdup_printf("<datatype>QDP_%c3_ColorMatrix</datatype><precision>%c</precision><colors>3</colors>"
                    "<spins>1</spins><typesize>%d</typesize><datacount>4</datacount>",
                    letter, letter, 18 * style.precision / 8);
  g_autofree char *format =
    g_strdup_printf("<field>su3gauge</field><precision>%d</precision><lx>%d</lx><ly>%d</ly><lz>%d</lz><lt>%d</lt>",
                    style.precision, n[0], n[1], n[2], n[3]);
  g_autofree char *sums = naive_scidac_sums(data, 9 * (size_t)style.precision);
  const struct {
    const char *type, *text;
    unsigned flags;
  } records[] = { { "scidac-private-file-xml", dims, 0x8000 },
                  { "scidac-file-xml", "<?xml", 0x4000 },
                  { "scidac-private-record-xml", datum, 0x8000 },
                  { "scidac-record-xml", "<?xml", 0 },
                  { ildg ? "ildg-format" : NULL, format, 0 },
                  { ildg ? "ildg-data-lfn" : NULL, "lfn://", 0 },
                  { ildg ? "ildg-binary-data" : "scidac-binary-data", NULL, 0 },
                  { "scidac-checksum", sums, 0x4000 } };
  static const GMarkupParser any_xml = { 0 };
  size_t at = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(records) && at + 144 <= got->len; i++) {
    if (!records[i].type) continue;
    uint64_t header[2];
    memcpy(header, got->str + at, sizeof header);
    const size_t bytes = GUINT64_FROM_BE(header[1]);
    const char *payload = got->str + at + 144;
    CU_ASSERT_EQUAL(GUINT64_FROM_BE(header[0]), 0x456789AB00010000U + records[i].flags);
    CU_ASSERT_STRING_EQUAL(got->str + at + 16, records[i].type);
    CU_ASSERT(records[i].text ? strstr(payload, records[i].text) && strlen(payload) + 1 == bytes
                              : bytes == data->len && same_at(got, at + 144, data, 0, bytes));
    g_autoptr(GMarkupParseContext) parser =
      g_markup_parse_context_new(&any_xml, G_MARKUP_PREFIX_ERROR_POSITION, NULL, NULL);
    if (records[i].text && *payload == '<')
      CU_ASSERT(g_markup_parse_context_parse(parser, payload, -1, NULL) &&
                g_markup_parse_context_end_parse(parser, NULL));
    at += 144 + (bytes + 7) / 8 * 8;
  }
  CU_ASSERT(at == got->len && naive_find(got, sums) > 0);
}

static double bare_plaquette(const GString *file) {
  uint64_t word = 0;
  double value = 0;
  memcpy(&word, file->str + 16, 8);
  word = GUINT64_FROM_LE(word);
  memcpy(&value, &word, 8);
  return value;
}

static void check_file(const char *path, const naive_gauge *links, naive_style style) {
  g_autoptr(GString) got = scratch_get(path);
  g_autoptr(GString) want = naive_file(links, style);
  g_autoptr(GString) data = naive_file_links(links, style);
  if (!AT_MOST((double)data->len + 24, (double)got->len, "the links' bytes against the file's")) return;
  if (style.format == LQ_FORMAT_MILC) {
    CU_ASSERT(got->len == want->len && same_at(got, 0, want, 0, 20) && same_at(got, 84, want, 84, want->len - 84));
    CU_ASSERT(g_regex_match_simple("^\\w{3} \\w{3} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d \\d{4}$", got->str + 20, 0, 0));
  } else if (style.format == LQ_FORMAT_NERSC) {
    check_nersc(got, want, data);
  } else if (style.format < LQ_FORMAT_OPENQCD) {
    check_lime(got, links, style, data);
  } else {
    CU_ASSERT(got->len == want->len && same_at(got, 0, want, 0, 16) && same_at(got, 24, data, 0, data->len));
    AT_MOST(fabs(bare_plaquette(got) / bare_plaquette(want) - 1), 3e-14, "the header's plaquette");
  }
}

static void write_and_read(GRand *random, const int extents[4], naive_style style, const char *path) {
  g_autoptr(lq_context) writer = NULL;
  g_autoptr(lq_context) reader = NULL;
  MUST(naive_random_grid(random, extents, &writer));
  MUST(naive_random_grid(random, extents, &reader));
  if (!writer || !reader) return;
  g_autofree naive_gauge *links = naive_gauge_new(extents, NAIVE_SMOOTH, g_rand_int(random));
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_gauge) again = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  MUST(fixture_gauge_new(writer, links, &gauge));
  MUST(lq_gauge_write(gauge, path, WRITE_OPTIONS(.format = style.format, .precision = style.precision)));
  check_file(path, links, style);
  MUST(lq_gauge_read(reader, path, NULL, &again, &info));
  naive_round(links, style.precision);
  CU_ASSERT(info.format == style.format && info.precision == style.precision);
  AT_MOST(fixture_gauge_error(again, links), 0, "%s on %dx%dx%dx%d", lq_file_format_name(style.format), extents[0],
          extents[1], extents[2], extents[3]);
}

TEST(gauge_write, any_size_on_any_rank_grid) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int trial = 0; trial < 3 * NAIVE_STYLES; trial++) {
    int extents[4];
    for (int mu = 0; mu < 4; mu++) extents[mu] = 2 * g_rand_int_range(random, 1, 4);
    write_and_read(random, extents, naive_styles[trial % NAIVE_STYLES], place.path);
  }
  CU_ASSERT_EQUAL(scratch_count(&place), 1);
}

TEST(gauge_write, a_block_of_several_chunks) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  const int extents[4] = { 12, 10, 22, 6 * MIN(lq_context_rank_count(test_context()), 2) };
  CU_ASSERT(naive_volume(extents) > lq_staging_sites(72));
  write_and_read(random, extents, naive_styles[0], place.path);
  write_and_read(random, extents, naive_styles[7], place.path);
}

TEST(gauge_write, compressed_and_narrow_fields) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 3);
  for (int reals = 8; reals <= 18; reals += reals / 2) {
    g_autoptr(lq_gauge) gauge = NULL;
    g_autoptr(lq_gauge) again = NULL;
    lq_file_info info = LQ_INIT(lq_file_info);
    MUST(lq_gauge_new(test_context(), size, &(lq_gauge_options){ sizeof(lq_gauge_options), 32, reals }, &gauge));
    MUST(fixture_gauge_import(gauge, links));
    MUST(lq_gauge_write(gauge, place.path, NULL));
    MUST(lq_gauge_probe(test_context(), place.path, NULL, &info));
    CU_ASSERT(info.format == LQ_FORMAT_ILDG && info.precision == 32);
    MUST(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.format = LQ_FORMAT_OPENQCD)));
    MUST(lq_gauge_read(test_context(), place.path, NULL, &again, NULL));
    AT_MOST(fixture_gauge_error(again, links), 1e-4, "%d reals", reals);
    g_autofree naive_gauge *written = fixture_gauge_gather(again);
    check_file(place.path, written, naive_styles[7]);
  }
}

TEST(gauge_write, a_label_stays_text) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 4);
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  const char *label = " <lx>9</lx> & \"\xC3\xA9\xFF\x01\xEF\xBF\xBF\r\nEND_HEADER\nDIMENSION_1 = 8 %s ";
  for (int i = 2; i <= 6; i += 2) {
    g_autoptr(lq_gauge) again = NULL;
    MUST(lq_gauge_write(gauge, place.path,
                        WRITE_OPTIONS(.format = naive_styles[i].format, .label = label, .sequence = 7)));
    check_file(place.path, links, naive_styles[i]);
    MUST(lq_gauge_read(test_context(), place.path, NULL, &again, NULL));
    g_autoptr(GString) file = scratch_get(place.path);
    CU_ASSERT(naive_find(file, i == 2 ? "= <lx>9</lx> & \"\xC3\xA9" : "&lt;lx&gt;9&lt;/lx&gt; &amp; &quot;\xC3\xA9") >
              0);
    CU_ASSERT(naive_find(file, "\xC3\xA9? ??? ") > 0);
    CU_ASSERT(i != 4 || naive_find(file, "lfn://lattiq/%3Clx%3E9%3C%2Flx%3E%20%26%20%22%C3%A9") > 0);
    CU_ASSERT(naive_find(file, i == 2 ? "SEQUENCE_NUMBER = 7\n" : "<sequence>7<") > 0);
  }
  g_autofree char *longest = g_strnfill(255, '"');
  MUST(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.label = longest, .sequence = INT64_MIN)));
  check_file(place.path, links, naive_styles[4]);
}

/* The header's plaquette has 12 digits, and is that of the links before they were rounded. */
TEST(gauge_write, large_links_are_read_back) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 7);
  for (size_t i = 0; i < 72 * naive_volume(size); i++) ((double *)links->links)[i] *= 30;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_gauge) again = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.format = LQ_FORMAT_NERSC, .precision = 32)));
  MUST(lq_gauge_read(test_context(), place.path, &READ_OPTIONS(.any_links = true), &again, NULL));
  AT_MOST(fixture_gauge_error(again, links), 6e-8, "the links");
}

/* Few machines have a locale with a decimal comma, so compile the least that makes one. */
static locale_t comma_locale(const scratch *place) {
  g_autofree char *source = g_build_filename(place->folder, "source", NULL);
  g_autofree char *map = g_build_filename(place->folder, "map", NULL);
  g_autofree char *name = g_strdup_printf("comma%d", lq_context_rank(test_context()));
  g_autofree char *compiled = g_build_filename(place->folder, name, NULL);
  g_autoptr(GString) text =
    g_string_new("LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
  scratch_put(source, text);
  g_string_assign(text,
                  "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n");
  scratch_put(map, text);
  const char *command[] = { "localedef", "-c", "-i", source, "-f", map, compiled, NULL };
  g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL,
               NULL, NULL);
  g_setenv("LOCPATH", place->folder, TRUE);
  const bool found = setlocale(LC_NUMERIC, name);
  g_unsetenv("LOCPATH");
  locale_t locale = found ? duplocale(LC_GLOBAL_LOCALE) : NULL;
  (void)setlocale(LC_NUMERIC, "C");
  return locale;
}

TEST(gauge_write, a_locale_with_a_decimal_comma) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 5);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_gauge) again = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  locale_t comma = comma_locale(&place);
  if (!comma) SKIP("localedef cannot make a locale here");
  locale_t before = uselocale(comma);
  g_autofree char *half = g_strdup_printf("%.1f", 0.5);
  lq_status status = lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.format = LQ_FORMAT_NERSC));
  if (status == LQ_OK) status = lq_gauge_read(test_context(), place.path, NULL, &again, NULL);
  uselocale(before);
  freelocale(comma);
  CU_ASSERT_STRING_EQUAL(half, "0,5");
  MUST(status);
  check_file(place.path, links, naive_styles[2]);
}

TEST(gauge_write, refusals) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 6);
  links->links[4 * naive_volume(size) - 1].e[8] = NAN;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autofree char *label = g_strnfill(256, 'a');
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  MUST(fixture_gauge_plant(gauge, links));
  REFUSED(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.format = LQ_FORMAT_MILC, .precision = 64)), LQ_ERR_ARGUMENT,
          "give 32");
  REFUSED(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.format = LQ_FORMAT_OPENQCD, .precision = 32)),
          LQ_ERR_ARGUMENT, "give 64");
  REFUSED(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.format = (lq_file_format)-1)), LQ_ERR_ARGUMENT, "format");
  REFUSED(
    lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.label = lq_context_rank(test_context()) == 0 ? label : NULL)),
    LQ_ERR_ARGUMENT, "255");
  for (lq_file_format format = LQ_FORMAT_MILC; lq_file_format_name(format); format++)
    CU_ASSERT(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.format = format)) != LQ_OK &&
              strstr(lq_last_error(), "is not finite"));
  CU_ASSERT_EQUAL(scratch_count(&place), 0);
}
