/* Text, HiRep and old MILC files, the endings of LIME files, and files that are refused by their name. */
#include "tests/support/naive_files.h"

#include <math.h>

#define SIZED READ_OPTIONS(.size = { 4, 2, 6, 12 })
#define WRITE_OPTIONS(...) (&(lq_write_options){ .struct_size = sizeof(lq_write_options), __VA_ARGS__ })

static const int size[4] = { 4, 2, 6, 12 };
static const naive_style nersc = { .format = LQ_FORMAT_NERSC, .precision = 64, .big_endian = true };
static const naive_style ildg = { .format = LQ_FORMAT_ILDG, .precision = 64, .big_endian = true };
static const naive_style hirep = { .format = LQ_FORMAT_HIREP, .precision = 64, .big_endian = true };
static const naive_style openqcd = { .format = LQ_FORMAT_OPENQCD, .precision = 64 };

static void check_links(const scratch *place, const GString *file, lq_read_options options, const naive_gauge *want,
                        lq_file_format format) {
  g_autoptr(lq_gauge) gauge = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  MUST(naive_read(place, file, options, &gauge, &info));
  AT_MOST(fixture_gauge_error(gauge, want), 0, "the links of format %d", format);
  CU_ASSERT_EQUAL(info.format, format);
}

static void is_named(const scratch *place, const GString *file, lq_read_options options, const char *name) {
  REFUSED(naive_read(place, file, options, NULL, NULL), LQ_ERR_INPUT, name);
  AT_MOST(g_regex_match_simple("damaged|truncated|too long|copy (it|the file) again", lq_last_error(), 0, 0), 0, "%s",
          lq_last_error());
}

/* @p exponent replaces the e. */
static GString *text_of(const naive_gauge *links, const char *before, char exponent, const char *after) {
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < 72 * naive_volume(links->size); i++) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, "%.16e", ((const double *)links->links)[i]);
    g_string_append_printf(text, "%s%s%s", before, g_strdelimit(number, "e", exponent), after);
  }
  return text;
}

TEST(gauge_foreign, text_as_people_save_it) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 1);
  g_autoptr(GString) plain = text_of(links, "", 'e', "\n");
  g_autoptr(GString) fortran = text_of(links, "   ", 'D', " \r\n\r\n");
  check_links(&place, plain, SIZED, links, LQ_FORMAT_TEXT);
  check_links(&place, g_string_truncate(plain, plain->len - 1), SIZED, links, LQ_FORMAT_TEXT);
  check_links(&place, g_string_prepend(fortran, "\xEF\xBB\xBF\n"), SIZED, links, LQ_FORMAT_TEXT);
  lq_file_kind kind = LQ_KIND_NONE;
  MUST(lq_file_identify(test_context(), place.path, &kind));
  CU_ASSERT_EQUAL(kind, LQ_KIND_GAUGE);

  g_autofree naive_gauge *unit = naive_gauge_new(size, NAIVE_UNIT, 0);
  g_autoptr(GString) tiny = text_of(unit, "", 'E', "\n");
  naive_replace(tiny, "0.0000000000000000E+00", "-0.25-100");
  ((double *)unit->links)[1] = -0.25e-100;
  check_links(&place, tiny, SIZED, unit, LQ_FORMAT_TEXT);
}

TEST(gauge_foreign, bad_text) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *unit = naive_gauge_new(size, NAIVE_UNIT, 0);
  g_autoptr(GString) text = text_of(unit, "", 'e', "\n");
  REFUSED(naive_read(&place, text, READ_OPTIONS(), NULL, NULL), LQ_ERR_INPUT, "--size XxYxZxT, for 576 sites");
  REFUSED(naive_read(&place, text, READ_OPTIONS(.size = { 4096, 4096, 4096, 4096 }), NULL, NULL), LQ_ERR_INPUT,
          "has 41472 numbers");
  naive_replace(text, "0.0000000000000000e+00", "NaN");
  REFUSED(naive_read(&place, text, SIZED, NULL, NULL), LQ_ERR_INPUT, "line 2 has 'NaN'");
  naive_replace(text, "NaN\n", "");
  REFUSED(naive_read(&place, text, SIZED, NULL, NULL), LQ_ERR_INPUT, "truncated");
  g_autofree char *digits = g_strnfill(100000, '1');
  REFUSED(naive_read(&place, g_string_append(text, digits), SIZED, NULL, NULL), LQ_ERR_INPUT, "line 41472");
}

TEST(gauge_foreign, text_is_written_with_all_its_bits) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 2);
  g_autoptr(lq_gauge) gauge = NULL;
  ((double *)links->links)[1] = -1.25e-300;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.format = LQ_FORMAT_TEXT)));
  g_autoptr(GString) text = scratch_get(place.path);
  char *rest = text->str;
  size_t wrong = 0;
  for (size_t i = 0; i < 72 * naive_volume(size) && !wrong; i++)
    wrong += g_ascii_strtod(rest, &rest) != ((const double *)links->links)[i] || *rest++ != '\n';
  CU_ASSERT(wrong == 0 && rest == text->str + text->len);
}

TEST(gauge_foreign, extents_in_the_wrong_order) {
  static const int wrong[][4] = { { 12, 6, 2, 4 }, { 2, 4, 6, 12 }, { 4, 2, 12, 6 }, { 4, 6, 2, 12 },
                                  { 4, 4, 6, 6 },  { 2, 2, 2, 72 }, { 4, 2, 4, 18 } };
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  /* A chain, unlike the oracle's smooth links, is in no smooth gauge. */
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  MUST(lq_gauge_randomize(gauge, 1));
  g_autofree naive_gauge *noise = fixture_gauge_gather(gauge);
  MUST(lq_chain_new(gauge, &(lq_chain_options){ sizeof(lq_chain_options), .beta = 6 }, &chain));
  MUST(lq_chain_update(chain, 4));
  g_autofree naive_gauge *warm = fixture_gauge_gather(gauge);
  g_autoptr(GString) text = text_of(warm, "", 'e', "\n");
  g_autoptr(GString) data = naive_file_links(warm, ildg);
  g_autoptr(GString) bare = g_string_new(NULL);
  g_autoptr(GString) of_noise = text_of(noise, "", 'e', "\n");
  naive_append_record(bare, "ildg-binary-data", data->str, data->len);
  check_links(&place, bare, SIZED, warm, LQ_FORMAT_ILDG);
  for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
    lq_read_options options = READ_OPTIONS();
    memcpy(options.size, wrong[i], sizeof options.size);
    REFUSED(naive_read(&place, i % 2 ? text : bare, options, NULL, NULL), LQ_ERR_INPUT, "give --size 4x2x6x12");
  }
  MUST(naive_read(&place, of_noise, READ_OPTIONS(.size = { 6, 2, 4, 12 }), NULL, NULL)); /* no order is better */

  for (size_t link = 0; link < 4 * naive_volume(size); link++) { /* staggered phases negate every plaquette */
    const naive_point at = naive_point_of(size, link / 4);
    int sum = 0;
    for (size_t nu = 0; nu < link % 4; nu++) sum += at.x[nu];
    for (int i = 0; i < 9 && sum % 2; i++) warm->links[link].e[i] *= -1;
  }
  g_autoptr(GString) phased = text_of(warm, "", 'e', "\n");
  MUST(naive_read(&place, phased, READ_OPTIONS(.size = { 4, 2, 6, 12 }, .any_links = true), NULL, NULL));
}

TEST(gauge_foreign, hirep) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 4);
  g_autoptr(GString) file = naive_file(links, hirep);
  g_autoptr(lq_gauge) gauge = NULL;
  check_links(&place, file, READ_OPTIONS(), links, LQ_FORMAT_HIREP);
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.format = LQ_FORMAT_HIREP)));
  g_autoptr(GString) written = scratch_get(place.path);
  CU_ASSERT(written->len == file->len && memcmp(written->str, file->str, 26) == 0 &&
            memcmp(written->str + 28, file->str + 28, file->len - 28) == 0);
  file->str[22] ^= 1;
  REFUSED(naive_read(&place, file, READ_OPTIONS(), NULL, NULL), LQ_ERR_INPUT, "plaquette");
  file->str[6] = 8; /* over 2000 slices */
  REFUSED(naive_read(&place, file, READ_OPTIONS(), NULL, NULL), LQ_ERR_INPUT, "truncated");
  file->str[3] = 2;
  is_named(&place, file, READ_OPTIONS(), "SU(2)");

  for (size_t site = naive_volume(size) / 12 * 11; site < naive_volume(size); site++)
    links->links[4 * site + 3] = (naive_matrix){ 0 };
  g_autoptr(GString) open = naive_file(links, hirep);
  open->str[21] ^= 1; /* HiRep weighs the plaquettes of such a field */
  check_links(&place, open, READ_OPTIONS(), links, LQ_FORMAT_HIREP);
}

TEST(gauge_foreign, milc_version_4) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 5);
  naive_round(links, 32);
  for (int big_endian = 0; big_endian < 2; big_endian++) {
    g_autoptr(GString) file = naive_file(links, (naive_style){ LQ_FORMAT_MILC, 32, .big_endian = big_endian });
    g_string_overwrite_len(g_string_erase(file, 28, 96 - 28), 0, big_endian ? "\0\0\xE7\xDA" : "\xDA\xE7\0\0", 4);
    check_links(&place, file, READ_OPTIONS(), links, LQ_FORMAT_MILC);
    REFUSED(naive_read(&place, g_string_truncate(file, file->len - 4), READ_OPTIONS(), NULL, NULL), LQ_ERR_INPUT,
            "truncated");
  }
}

TEST(gauge_foreign, the_endings_of_lime_files) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 6);
  g_autoptr(GString) file = naive_file(links, ildg);
  naive_append_text(file, "note", "odd");
  check_links(&place, g_string_append(file, "\n"), READ_OPTIONS(), links, LQ_FORMAT_ILDG);
  check_links(&place, g_string_truncate(file, file->len - 6), READ_OPTIONS(), links, LQ_FORMAT_ILDG);
  check_links(&place, g_string_append(file, "\r\n"), READ_OPTIONS(), links, LQ_FORMAT_ILDG);
  REFUSED(naive_read(&place, g_string_truncate(file, file->len - 3), READ_OPTIONS(), NULL, NULL), LQ_ERR_INPUT,
          "truncated");
}

TEST(gauge_foreign, a_header_that_is_rightly_rounded) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 11);
  g_autoptr(GString) sound = naive_file(links, nersc);
  const gssize at = naive_find(sound, "PLAQUETTE = ") + 12;
  const double plaquette = g_ascii_strtod(sound->str + at, NULL);
  CU_ASSERT(fabs(remainder(plaquette, 1e-5)) > 1.5e-6);
  for (int i = 0; i < 4; i++) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, i % 2 ? "%.4e" : "%.5f", plaquette + (i < 2 ? 0 : 2e-5));
    g_autoptr(GString) file = g_string_new_len(sound->str, (gssize)sound->len);
    g_string_insert(g_string_erase(file, at, 9), at, number);
    REFUSED(naive_read(&place, file, READ_OPTIONS(), NULL, NULL), i < 2 ? LQ_OK : LQ_ERR_INPUT,
            i < 2 ? NULL : "plaquette");
  }
}

TEST(gauge_foreign, wrappers_and_volumes_are_named) {
  static const char *const starts[][2] = { { "\x1F\x8B\x08\x08 and so on", "gunzip" },
                                           { "version https://git-lfs.github.com/spec/v1\noid sha256:4d",
                                             "git lfs pull" },
                                           { "\xFF\xFE"
                                             "0",
                                             "UTF-16" } };
  g_auto(scratch) place = scratch_new();
  for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
    g_autoptr(GString) file = g_string_new(starts[i][0]);
    is_named(&place, file, READ_OPTIONS(), starts[i][1]);
    is_named(&place, file, READ_OPTIONS(.format = LQ_FORMAT_ILDG), starts[i][1]);
  }
  g_autoptr(GString) part = g_string_new(NULL);
  naive_append_record(part, "scidac-sitelist", "\0\0\0\1", 4);
  naive_append_text(part, "scidac-binary-data", "some of the sites");
  is_named(&place, part, READ_OPTIONS(), "QIO volume");
  g_autofree char *stem = g_strconcat(place.path, "2", NULL);
  g_autofree char *first = g_strconcat(stem, ".vol0000", NULL);
  g_autoptr(lq_gauge) gauge = NULL;
  scratch_put(first, part);
  REFUSED(lq_gauge_read(test_context(), stem, NULL, &gauge, NULL), LQ_ERR_INPUT, "QIO volume");
}

TEST(gauge_foreign, other_groups_are_named) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 8);
  g_autoptr(GString) data = naive_file_links(links, nersc);
  g_autoptr(GString) file = naive_file(links, nersc);
  is_named(&place, g_string_append_len(file, data->str, (gssize)data->len), READ_OPTIONS(), "G-parity");
  is_named(&place, g_string_truncate(file, file->len - data->len / 9 * 2), READ_OPTIONS(), "SU(4)");
  naive_replace(file, "SU3_GAUGE_3x3", "SU2_GAUGE");
  is_named(&place, file, READ_OPTIONS(), "SU(2)");
  for (int i = 0; i < 3; i++) {
    g_autoptr(GString) lime = g_string_new(NULL);
    naive_append_text(lime, "scidac-private-file-xml", "<dims>4 2 6 12</dims>");
    naive_append_text(lime, i == 2 ? "scidac-private-record-xml" : "ildg-format",
                      (const char *[]){ "<field>su2gauge</field>", "<field>su3gauge</field><precision>64</precision>",
                                        "<colors>2</colors>" }[i]);
    naive_append_record(lime, i == 2 ? "scidac-binary-data" : "ildg-binary-data", data->str, data->len / 9 * 4);
    is_named(&place, lime, READ_OPTIONS(), "SU(2)");
  }
}

static naive_matrix conjugated(naive_matrix u) {
  for (int i = 0; i < 9; i++) u.e[i] = conj(u.e[i]);
  return u;
}

/* Unit links in a random gauge, whose transformation is @p beyond past the boundary in @p cut: conjugated, or another.
 */
static naive_gauge *pure_gauge(const int extents[4], int cut, bool conjugate) {
  g_autofree naive_gauge *g = naive_gauge_new(extents, NAIVE_RANDOM, 9);
  naive_gauge *links = naive_gauge_copy(g);
  for (size_t site = 0; site < naive_volume(extents); site++)
    for (int mu = 0; mu < 4; mu++) {
      const naive_point point = naive_point_of(extents, site);
      const bool beyond = mu == cut && point.x[mu] == extents[mu] - 1;
      const naive_matrix next = naive_link(g, naive_step(point, mu, 1), beyond && !conjugate);
      links->links[4 * site + (size_t)mu] =
        naive_product(naive_link(g, point, 0), naive_dagger(beyond && conjugate ? conjugated(next) : next));
    }
  return links;
}

TEST(gauge_foreign, other_boundaries_are_named) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *twisted = pure_gauge(size, 2, true);
  g_autoptr(GString) grid = naive_file(twisted, nersc);
  g_autoptr(GString) cps = naive_file(twisted, nersc);
  naive_replace(grid, "PLAQUETTE = ", "PLAQUETTE = 1\nPERIODIC_PLAQUETTE = ");
  naive_replace(cps, "END_HEADER", "BOUNDARY_3 = GPARITY\nEND_HEADER");
  is_named(&place, grid, READ_OPTIONS(), "G-parity");
  is_named(&place, cps, READ_OPTIONS(), "G-parity");
  check_links(&place, grid, READ_OPTIONS(.ignore_checksum = true), twisted, LQ_FORMAT_NERSC);

  g_autofree naive_gauge *half_open = pure_gauge(size, 3, false);
  g_autofree naive_gauge *fixed = naive_gauge_new(size, NAIVE_SMOOTH, 10);
  for (size_t i = 0; i < 4 * naive_volume(size) / 12; i++)
    if (i % 4 < 3) fixed->links[i] = (naive_matrix){ { I, 0, 0, 0, -I, 0, 0, 0, 1 } };
  for (int i = 0; i < 2; i++) {
    g_autoptr(GString) file = naive_file(i ? fixed : half_open, openqcd);
    file->str[16 + 5] ^= 1;
    is_named(&place, file, READ_OPTIONS(), "Schroedinger");
    is_named(&place, file, READ_OPTIONS(.format = LQ_FORMAT_OPENQCD), "Schroedinger");
  }
}

TEST(gauge_foreign, names_that_other_programs_can_take) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(GString) log = g_string_new(NULL);
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .log = fixture_log, .user = log }, &context));
  MUST(lq_gauge_new(context, size, NULL, &gauge));
  for (lq_file_format format = LQ_FORMAT_NERSC; format <= LQ_FORMAT_SCIDAC; format++) {
    MUST(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.format = format, .label = "a", .lfn = "lfn://ldg/<a>&b")));
    MUST(lq_gauge_probe(context, place.path, NULL, &info));
    CU_ASSERT_STRING_EQUAL(info.lfn, "lfn://ldg/<a>&b");
    MUST(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.label = "a", .keep_header = true)));
    MUST(lq_gauge_probe(context, place.path, NULL, &info));
    CU_ASSERT_STRING_EQUAL(info.lfn, "lfn://ldg/<a>&b");
  }
  CU_ASSERT(!fixture_logged(log, "cannot take"));
  g_autoptr(GString) label = g_string_new("b=6");
  while (label->len < 254) g_string_append(label, "\xC3\xA9");
  MUST(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(.label = label->str)));
  REFUSED(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(LQ_FORMAT_NERSC, .label = label->str, .keep_header = true)),
          LQ_ERR_UNSUPPORTED, "a part of its label");
  MUST(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(LQ_FORMAT_NERSC, .label = label->str, .lfn = "lfn://b=6")));
  MUST(lq_gauge_probe(context, place.path, NULL, &info));
  CU_ASSERT(strcmp(info.label, g_strdelimit(label->str, "=", ':')) == 0 && !*info.lfn);
  for (size_t blanks = 0; blanks <= 252; blanks += 126) {
    memset(label->str, 'x', label->len);
    memset(label->str + 1, ' ', blanks);
    MUST(lq_gauge_write(gauge, place.path, WRITE_OPTIONS(LQ_FORMAT_NERSC, .label = label->str)));
    MUST(lq_gauge_probe(context, place.path, NULL, &info));
    CU_ASSERT_STRING_EQUAL(info.label, label->str);
    g_autoptr(GString) file = scratch_get(place.path);
    CU_ASSERT(!g_regex_match_simple("= .{111}| \\n",
                                    g_string_truncate(file, (size_t)naive_find(file, "END_HEADER"))->str, 0, 0));
  }
  CU_ASSERT(fixture_logged(log, "so it becomes 'b:6") && fixture_logged(log, "left out"));
}
