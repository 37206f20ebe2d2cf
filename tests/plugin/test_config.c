/* The configuration file, as people save it. */
#include "core/plugin/config.h"
#include "tests/support/fixture.h"
#include "tests/support/scratch.h"

static void check_text(const char *bytes, size_t count) {
  g_auto(lq_config) config = { 0 };
  MUST(lq_config_parse(&config, "test.conf", bytes, count));
  AT_MOST(g_strcmp0(config.backend, "cpu") != 0 || g_strcmp0(config.comm, "single") != 0 || config.warning, 0, "%s",
          bytes);
}

TEST(config, spellings_of_one_file) {
  static const char *const texts[] = {
    "[lattiq]\nbackend=cpu\ncomm=single\n",
    "\xEF\xBB\xBF[lattiq]\r\nbackend=cpu\r\ncomm=single\r\n",
    "[lattiq]\rbackend=cpu\rcomm=single",
    "\n\n  [ Lattiq ]  \n\n\tBACKEND  =  CPU \t\n Comm\xC2\xA0=\xC2\xA0Single\n\n",
    "# r\xE9glages\n[lattiq] ; ours\nbackend = \"cpu\" # for now\ncomm = 'single'\n",
    "[lattiq]\nbackend = cpu   # after --backend\n; comm = mpi\n[LATTIQ]\ncomm = \" single \"",
    "backend=cuda\ncomm=single\nbackend=cpu\n",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) check_text(texts[i], strlen(texts[i]));
}

TEST(config, mistakes_are_named) {
  g_auto(lq_config) config = { 0 };
  const char *misspelt = "[lattiq]\r\n\r\nbakend=cpu\r\n";
  REFUSED(lq_config_parse(&config, "test.conf", misspelt, strlen(misspelt)), LQ_ERR_INPUT,
          "test.conf: the key 'bakend'");
  REFUSED(lq_config_parse(&config, "test.conf", "backend cpu", 11), LQ_ERR_INPUT, "backend=cpu");
  REFUSED(lq_config_parse(&config, "test.conf", "comm = ''", 9), LQ_ERR_INPUT, "comm has no value");
  REFUSED(lq_config_parse(&config, "test.conf", "a\0b", 3), LQ_ERR_INPUT, "not UTF-8 text");
  REFUSED(lq_config_parse(&config, "test.conf", "comm[0]=mpi", 11), LQ_ERR_INPUT, "'comm[0]' is unknown");
  static const char *const encodings[] = { "UTF-16", "UTF-16LE", "UTF-16BE" };
  for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
    gsize count = 0;
    g_autofree char *wide = g_convert("# ours\nbackend=cpu\n", -1, encodings[i], "UTF-8", NULL, &count, NULL);
    REFUSED(lq_config_parse(&config, "test.conf", wide, count), LQ_ERR_INPUT, "not UTF-8 text");
  }
}

TEST(config, a_path_keeps_its_letters) {
  g_auto(lq_config) config = { 0 };
  const char *text = "backend = /opt/Vendor/lattiq-X\\n.so";
  MUST(lq_config_parse(&config, "test.conf", text, strlen(text)));
  CU_ASSERT_STRING_EQUAL(config.backend, strchr(text, '/'));
}

static lq_status start_with(const char *path, GString *log) {
  g_autofree char *before = g_strdup(g_getenv("LATTIQ_CONFIG"));
  g_autoptr(lq_context) context = NULL;
  g_setenv("LATTIQ_CONFIG", path, TRUE);
  const lq_status status =
    lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .log = fixture_log, .user = log }, &context);
  g_setenv("LATTIQ_CONFIG", before ? before : "", TRUE);
  return status;
}

TEST(config, a_context_reports_its_file) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(GString) log = g_string_new(NULL);
  g_autoptr(GString) text = g_string_new("[latiq]\nbackend=none\n");
  REFUSED(start_with(place.path, log), LQ_ERR_INPUT, place.path);
  REFUSED(start_with(place.folder, log), LQ_ERR_INPUT, "directory");
  scratch_put(place.path, text);
  MUST(start_with(place.path, log));
  CU_ASSERT(fixture_logged(log, "[latiq] is skipped"));
  scratch_put(place.path, g_string_assign(text, "[lattiq]\ncom=single\n"));
  REFUSED(start_with(place.path, log), LQ_ERR_INPUT, "'com'");
  while (text->len <= 1 << 16) g_string_prepend(text, "# a line of comment\n");
  scratch_put(place.path, text);
  REFUSED(start_with(place.path, log), LQ_ERR_INPUT, "limit");
}
