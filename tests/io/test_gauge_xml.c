/* The XML of LIME records, as other programs and people write it. */
#include "tests/support/naive_files.h"

#define OTHER_EXTENTS "<ly>2</ly><lz>2</lz><lt>12</lt>"

static const int size[4] = { 4, 2, 2, 12 };
static const naive_style ildg = { .format = LQ_FORMAT_ILDG, .precision = 64, .big_endian = true };

static lq_status probe(const char *format_xml, const char *file_xml, lq_file_info *info) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 1);
  g_autoptr(GString) data = naive_file_links(links, ildg);
  g_autoptr(GString) file = g_string_new(NULL);
  naive_append_text(file, "scidac-file-xml", file_xml);
  naive_append_text(file, "ildg-format", format_xml);
  naive_append_record(file, "ildg-binary-data", data->str, data->len);
  scratch_put(place.path, file);
  *info = LQ_INIT(lq_file_info);
  return lq_gauge_probe(test_context(), place.path, NULL, info);
}

static void check_size(const char *xml) {
  lq_file_info info;
  MUST(probe(xml, "", &info));
  AT_MOST(memcmp(info.size, size, sizeof size) != 0, 0, "the size in %.200s", xml);
}

TEST(gauge_xml, spellings_of_one_size) {
  static const char *const texts[] = {
    /* The same volume, so that the record's length would not give the mistake away. */
    "<!-- was <lx>2</lx><ly>4</ly> --><lx>4</lx>" OTHER_EXTENTS,
    "<note>\n<!-- a -> b\n<lx>2</lx>\n--><!-- <ly>4</ly> --></note><lx>4</lx>" OTHER_EXTENTS,
    "<note><![CDATA[<lx>2</lx><ly>4</ly> <!-- ]]></note><lx>4</lx>" OTHER_EXTENTS "<!-- -->",
    "<![CDATA[<lx>2</lx><ly>4</ly>]]><!-- <![CDATA[ --><lx>4</lx>" OTHER_EXTENTS,
    "<lx> <!-- was 2 --> 4 </lx><ly><![CDATA[2]]></ly><lz>&#50;</lz><lt>1<!---->&#x32;</lt>",
    "<i:lx unit=\"sites\">4</i:lx><i:ly>2</i:ly><i:lz\n>2</i:lz><i:lt>12</i:lt>",
    "<lxx>2</lxx><xlx>2</xlx><lx/><lx /><lx>4</lx><lx>2</lx>" OTHER_EXTENTS,
    "\xFF<a b=\"\xE9><who>Andr\xE9 & \xC3</who><!-- \xE9 --><lx>4</lx>" OTHER_EXTENTS "<!-- never closed",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) check_size(texts[i]);
  lq_file_info info;
  REFUSED(probe("<!-- <lx>4</lx>" OTHER_EXTENTS " -->", "", &info), LQ_ERR_INPUT, "does not state");
}

TEST(gauge_xml, text_is_unescaped_once_and_none_is_lost) {
  lq_file_info info;
  MUST(probe("<lx>4</lx>" OTHER_EXTENTS,
             "<!-- <lattiqFermions> --><label> caf\xE9 &amp;lt; &#xE9;&#0; & &nbsp;<![CDATA[ &amp; <b>]]> </label>",
             &info));
  CU_ASSERT_STRING_EQUAL(info.label, "caf? &lt; \xC3\xA9? & &nbsp; &amp; <b>");

  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_gauge) gauge = NULL;
  const char *label = "<!-- 'a' \xC2\x80 \"b\" &#50; <![CDATA[";
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  MUST(lq_gauge_write(gauge, place.path, &(lq_write_options){ sizeof(lq_write_options), .label = label }));
  MUST(lq_gauge_probe(test_context(), place.path, NULL, &info));
  CU_ASSERT_STRING_EQUAL(info.label, label);
}

/* A search that went back over the text would take many minutes. */
TEST(gauge_xml, the_longest_record_is_searched_once) {
  static const char *const pieces[] = { "<", "<a ", "<a>", "<!--", "<!---->", "<![CDATA[", "&amp;", "&#1", "a" };
  for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
    g_autoptr(GString) xml = g_string_new("<lx>4</lx>" OTHER_EXTENTS "<note>");
    while (xml->len < (1 << 20) - 16) g_string_append(xml, pieces[i]);
    const double start = lq_now();
    check_size(xml->str);
    AT_MOST(lq_now() - start, 20, "the seconds for a record of %s", pieces[i]);
  }
}
