/* Reading sound gauge files, as other programs write them and as people edit them. */
#include "tests/support/naive_files.h"

#include <math.h>

static const int size[4] = { 4, 2, 6, 12 };
static const naive_style nersc = { .format = LQ_FORMAT_NERSC, .precision = 64, .big_endian = true };

static void check_links(const scratch *place, const GString *file, lq_read_options options, const naive_gauge *want,
                        const char *what) {
  g_autoptr(lq_gauge) gauge = NULL;
  if (test_status(naive_read(place, file, options, &gauge, NULL), LQ_OK, NULL, what, __FILE__, __LINE__))
    AT_MOST(fixture_gauge_error(gauge, want), 0, "%s", what);
}

static void check_style(const scratch *place, naive_style style, uint64_t *fingerprint) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 1);
  naive_round(links, style.precision);
  g_autoptr(GString) file = naive_file(links, style);
  g_autoptr(lq_gauge) gauge = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  MUST(naive_read(place, file, READ_OPTIONS(), &gauge, &info));
  const double rebuilt = style.precision == 32 ? 3e-7 : 1e-14;
  AT_MOST(fixture_gauge_error(gauge, links), style.two_rows ? rebuilt : 0, "%s", lq_file_format_name(style.format));
  const bool summed = style.format < LQ_FORMAT_OPENQCD;
  CU_ASSERT(info.format == style.format && info.precision == style.precision &&
            memcmp(info.size, size, sizeof size) == 0);
  CU_ASSERT(info.checksum == (summed ? LQ_CHECKSUM_OK : LQ_CHECKSUM_ABSENT) && !info.time_sign_stored &&
            !info.zero_links);
  if (!*fingerprint) *fingerprint = info.fingerprint;
  CU_ASSERT(style.two_rows || info.fingerprint == *fingerprint);

  MUST(lq_gauge_probe(test_context(), place->path, NULL, &info));
  CU_ASSERT(info.format == style.format && info.precision == style.precision &&
            memcmp(info.size, size, sizeof size) == 0);
  CU_ASSERT(info.checksum == (summed ? LQ_CHECKSUM_UNCHECKED : LQ_CHECKSUM_ABSENT));
}

TEST(gauge_read, every_format_and_variant) {
  static const naive_style variants[] = {
    { .format = LQ_FORMAT_MILC, .precision = 32, .big_endian = true },
    { .format = LQ_FORMAT_MILC, .precision = 32, .backwards = true },
    { .format = LQ_FORMAT_NERSC, .precision = 32 },
    { .format = LQ_FORMAT_NERSC, .precision = 64, .two_rows = true },
    { .format = LQ_FORMAT_NERSC, .precision = 32, .big_endian = true, .two_rows = true },
    { .format = LQ_FORMAT_ILDG, .precision = 64, .big_endian = true, .two_rows = true },
    { .format = LQ_FORMAT_DDALPHAAMG, .precision = 64, .big_endian = true },
  };
  g_auto(scratch) place = scratch_new();
  uint64_t fingerprint[2] = { 0, 0 };
  for (size_t i = 0; i < NAIVE_STYLES + G_N_ELEMENTS(variants); i++) {
    const naive_style style = i < NAIVE_STYLES ? naive_styles[i] : variants[i - NAIVE_STYLES];
    check_style(&place, style, &fingerprint[style.precision / 64]);
  }
  CU_ASSERT(fingerprint[0] != fingerprint[1]);
}

TEST(gauge_read, format_names) {
  lq_file_format format = LQ_FORMAT_DEFAULT;
  MUST(lq_file_format_parse("openQCD", &format));
  CU_ASSERT_STRING_EQUAL(lq_file_format_name(format), "openqcd");
  REFUSED(lq_file_format_parse("lime", &format), LQ_ERR_ARGUMENT, "ildg");
  CU_ASSERT(!lq_file_format_name(LQ_FORMAT_DEFAULT) && !lq_file_format_name((lq_file_format)9));
  CU_ASSERT(lq_file_format_has_precision(LQ_FORMAT_NERSC, 32) && !lq_file_format_has_precision(LQ_FORMAT_MILC, 64));
}

TEST(gauge_read, nersc_headers_as_people_save_them) {
  static const char *const edits[][2] = {
    { "BEGIN_HEADER", "\xEF\xBB\xBF\n \nbegin_header " },
    { "DIMENSION_1 = ", "\n\tDimension_1=" },
    { "PLAQUETTE = ", "NOTE = a = b, END_HEADER\nno setting\nPLAQUETTE  =\t" },
    { "3x3\n", "3X3  \n" },
    { "IEEE64BIG", "ieee64big" },
    { "DIMENSION_2 = ", "DIMENSION_2\xC2\xA0=\xC2\xA0+" },
    { "\nDIMENSION_4", "\rDIMENSION_4" },
    { "\nLINK_TRACE", "D+00\nLINK_TRACE" },
    { "CHECKSUM = ", "CHECKSUM = 0x" },
    { "0.", "0," },
    { "END_HEADER\n", "  End_Header \n\n\n" },
  };
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 2);
  g_autoptr(GString) plain = naive_file(links, nersc);
  for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
    g_autoptr(GString) file = g_string_new_len(plain->str, (gssize)plain->len);
    naive_replace(file, edits[i][0], edits[i][1]);
    check_links(&place, file, READ_OPTIONS(), links, edits[i][1]);
  }
  for (gssize at = naive_find(plain, "END_HEADER") + 10; at > 0; at--)
    if (plain->str[at] == '\n') g_string_insert_c(plain, at, '\r');
  check_links(&place, plain, READ_OPTIONS(), links, "CRLF");
  check_links(&place, g_string_append(plain, "\r\n"), READ_OPTIONS(), links, "a line end after the links");
}

TEST(gauge_read, nersc_links_that_begin_with_a_line_feed) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 2);
  ((char *)links->links)[G_BYTE_ORDER == G_BIG_ENDIAN ? 7 : 0] = '\n';
  g_autoptr(GString) file = naive_file(links, (naive_style){ .format = LQ_FORMAT_NERSC, .precision = 64 });
  check_links(&place, file, READ_OPTIONS(), links, "LF");
  naive_replace(file, "END_HEADER\n", "END_HEADER\r\n");
  check_links(&place, file, READ_OPTIONS(), links, "CRLF");
}

TEST(gauge_read, nersc_without_a_byte_order) {
  g_auto(scratch) place = scratch_new();
  for (int i = 0; i < 8; i++) {
    const naive_style style = { .format = LQ_FORMAT_NERSC, .precision = i & 1 ? 64 : 32, .big_endian = i & 2 };
    g_autofree naive_gauge *links = naive_gauge_new(size, i & 4 ? NAIVE_UNIT : NAIVE_RANDOM, 3);
    naive_round(links, style.precision);
    g_autoptr(GString) file = naive_file(links, style);
    naive_replace(file, style.big_endian ? "BIG" : "LITTLE", "");
    check_links(&place, file, READ_OPTIONS(), links, "no suffix");
    if (style.precision == 64 || !style.big_endian) continue;
    naive_replace(file, "FLOATING_POINT = IEEE32\n", "");
    check_links(&place, file, READ_OPTIONS(), links, "no FLOATING_POINT");
  }
}

TEST(gauge_read, lime_with_links_alone) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 4);
  g_autoptr(GString) data = naive_file_links(links, nersc);
  g_autoptr(GString) file = g_string_new(NULL);
  naive_append_record(file, "ildg-binary-data", data->str, data->len);
  REFUSED(naive_read(&place, file, READ_OPTIONS(), NULL, NULL), LQ_ERR_INPUT, "--size");
  check_links(&place, file, READ_OPTIONS(.size = { 4, 2, 6, 12 }), links, "a given size");
  REFUSED(naive_read(&place, file, READ_OPTIONS(.size = { 4, 6, 6, 12 }), NULL, NULL), LQ_ERR_INPUT, "size");
  /* Twice the volume fits the length, as 32-bit links. */
  REFUSED(naive_read(&place, file, READ_OPTIONS(.size = { 4, 4, 6, 12 }), NULL, NULL), LQ_ERR_INPUT, "size");
  naive_append_text(file, "xlf-info", "plaquette = 0.5\n beta = 6");
  REFUSED(naive_read(&place, file, READ_OPTIONS(.size = { 4, 2, 6, 12 }), NULL, NULL), LQ_ERR_INPUT, "plaquette");
}

TEST(gauge_read, uniform_links_cannot_tell_openqcd_from_ddalphaamg) {
  g_auto(scratch) place = scratch_new();
  const naive_style style = { .format = LQ_FORMAT_DDALPHAAMG, .precision = 64 };
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_UNIT, 0);
  g_autoptr(GString) file = naive_file(links, style);
  REFUSED(naive_read(&place, file, READ_OPTIONS(), NULL, NULL), LQ_ERR_INPUT, "--format");
  check_links(&place, file, READ_OPTIONS(.format = LQ_FORMAT_DDALPHAAMG), links, "a named format");
  check_links(&place, file, READ_OPTIONS(.size = { 4, 2, 6, 12 }), links, "a given size");
  g_autofree naive_gauge *cube = naive_gauge_new((const int[]){ 4, 2, 4, 12 }, NAIVE_UNIT, 0);
  g_autoptr(GString) either = naive_file(cube, style);
  check_links(&place, either, READ_OPTIONS(), cube, "the same field either way");
}

static naive_gauge *scale_last_time_links(const naive_gauge *links, double factor) {
  naive_gauge *scaled = naive_gauge_copy(links);
  for (size_t site = 0; site < naive_volume(size); site++)
    for (int i = 0; i < 9 && naive_point_of(size, site).x[3] == size[3] - 1; i++)
      scaled->links[4 * site + 3].e[i] *= factor;
  return scaled;
}

TEST(gauge_read, stored_time_sign) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 5);
  g_autofree naive_gauge *flipped = scale_last_time_links(links, -1);
  g_autoptr(GString) file = naive_file(flipped, nersc);
  check_links(&place, file, READ_OPTIONS(.keep_time_sign = true), flipped, "kept");
  check_links(&place, file, READ_OPTIONS(.keep_time_sign_of = LQ_FORMAT_NERSC), flipped, "kept in this format");
  check_links(&place, file, READ_OPTIONS(.keep_time_sign_of = LQ_FORMAT_ILDG), links, "kept in another format");

  g_autoptr(GString) log = g_string_new(NULL);
  g_autoptr(lq_context) context = NULL;
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .log = fixture_log, .user = log }, &context));
  for (int project = 0; project < 2; project++) {
    g_autoptr(lq_gauge) gauge = NULL;
    lq_file_info info = LQ_INIT(lq_file_info);
    g_string_truncate(log, 0);
    MUST(lq_gauge_read(context, place.path, &READ_OPTIONS(.reunitarize = project, .keep_time_sign = project), &gauge,
                       &info));
    CU_ASSERT(info.time_sign_stored && fixture_logged(log, "antiperiodic"));
    AT_MOST(fixture_gauge_error(gauge, links), project ? 1e-14 : 0, "taken out");
  }

  /* A sign on only some of those links is no boundary condition. */
  const size_t last = 4 * naive_volume(size) - 1;
  flipped->links[last] = links->links[last];
  g_autoptr(GString) partly = naive_file(flipped, nersc);
  check_links(&place, partly, READ_OPTIONS(.any_links = true), flipped, "not on every link");
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(lq_gauge_read(context, place.path, &READ_OPTIONS(.any_links = true), &gauge, NULL));
  CU_ASSERT(fixture_logged(log, "47 links have a negative determinant"));
}

TEST(gauge_read, zero_links_stay_zero) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *closed = naive_gauge_new(size, NAIVE_RANDOM, 6);
  g_autofree naive_gauge *links = scale_last_time_links(closed, 0);
  g_autoptr(GString) file = naive_file(links, (naive_style){ .format = LQ_FORMAT_OPENQCD, .precision = 64 });
  g_autoptr(lq_gauge) gauge = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  MUST(naive_read(&place, file, READ_OPTIONS(.reunitarize = true), &gauge, &info));
  CU_ASSERT(info.zero_links == 48 && !info.time_sign_stored);
  AT_MOST(fixture_gauge_error(gauge, links), 1e-14, "open boundaries");
}

TEST(gauge_read, reunitarize_only_when_asked) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 7);
  g_autofree naive_gauge *stretched = scale_last_time_links(links, 1.25);
  g_autoptr(GString) file = naive_file(stretched, nersc);
  check_links(&place, file, READ_OPTIONS(.any_links = true), stretched, "as stored");
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(naive_read(&place, file, READ_OPTIONS(.reunitarize = true), &gauge, NULL));
  AT_MOST(fixture_gauge_error(gauge, links), 1e-14, "projected");
}
