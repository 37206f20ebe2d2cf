/* Telling what a file holds, so that nobody need replace it unseen. */
#include "core/io/catalogue.h"
#include "core/io/format.h"

#include <errno.h>
#include <sys/stat.h>

enum { START_BYTES = 4096, FIRST_USER_BLOCK = 512 };

/* The signature stands at the start, or after a user's block of 512 bytes times a power of two. */
static bool is_hdf5(const lq_input *input) {
  char found[8];
  for (uint64_t at = 0; lq_input_get(input, at, found, sizeof found) == LQ_OK; at = MAX(2 * at, FIRST_USER_BLOCK))
    if (memcmp(found, "\x89HDF\r\n\x1A\n", sizeof found) == 0) return true;
  return false;
}

/* The first element decides, after any declarations and comments: a web page may hold a picture too. */
static bool is_svg(const char *text) {
  return g_regex_match_simple("\\A(?:\xEF\xBB\xBF)?(?:\\s|<!--.*?-->|<[?!][^>]*>)*+<svg", text,
                              G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

static lq_status identify_lime(const lq_input *input, lq_file_kind *kind) {
  g_auto(lq_lime) lime = { 0 };
  g_autoptr(lq_xml) xml = NULL;
  LQ_TRY(lq_lime_list(input, &lime));
  LQ_TRY(lq_lime_xml(&lime, lq_lime_note(&lime, "scidac-file-xml"), &xml));
  const char *description = lq_xml_text(xml, "description");
  const bool multigrid = description && g_str_has_prefix(description, "lattiq multigrid null vectors");
  const bool modes = description && g_str_has_prefix(description, "lattiq eigenvectors");
  const bool marked = lq_xml_text(xml, "info") && g_str_has_prefix(lq_xml_text(xml, "info"), LQ_USQCD_MARK);
  bool fermions = false;
  LQ_TRY(lq_lime_has_fermions(&lime, &fermions));
  if (lq_xml_text(xml, LQ_FERMIONS_ROOT))
    *kind = multigrid ? LQ_KIND_MULTIGRID : modes ? LQ_KIND_MODES : LQ_KIND_PROPAGATOR;
  else if (fermions)
    *kind = marked ? LQ_KIND_PROPAGATOR : LQ_KIND_FERMIONS;
  else if (lq_lime_find(&lime, 0, "ildg-binary-data") < lime.count) /* it need not state its size */
    *kind = LQ_KIND_GAUGE;
  return LQ_OK;
}

/* It states no size, and the smallest lattice has 16 sites. */
static lq_status identify_text(const lq_input *input, lq_file_kind *kind) {
  uint64_t words = 0;
  LQ_TRY(lq_decimal_count(input, &words));
  if (words % (16L * 72) == 0) *kind = LQ_KIND_GAUGE;
  return LQ_OK;
}

static lq_status identify_contents(const lq_input *input, const char *start, lq_file_kind *kind) {
  if (g_str_has_prefix(start, "lattiq chain\n"))
    *kind = LQ_KIND_CHECKPOINT;
  else if (is_svg(start))
    *kind = LQ_KIND_SVG;
  else if (lq_lime_recognise((const uint8_t *)start, START_BYTES))
    LQ_TRY(identify_lime(input, kind));
  else if (lq_text_format.recognise((const uint8_t *)start, MIN(input->length, START_BYTES)))
    return identify_text(input, kind);
  else if (is_hdf5(input))
    *kind = LQ_KIND_HDF5;
  if (*kind != LQ_KIND_OTHER) return LQ_OK;
  const lq_read_options options = LQ_INIT(lq_read_options);
  lq_readings readings;
  LQ_TRY(lq_readings_of(input, &options, &readings));
  *kind = LQ_KIND_GAUGE;
  return LQ_OK;
}

static lq_status identify(const char *path, lq_file_kind *kind) {
  struct stat about;
  const bool found = stat(path, &about) == 0;
  if (found ? S_ISREG(about.st_mode) && about.st_size == 0 : errno == ENOENT || errno == ENOTDIR) return LQ_OK;
  *kind = LQ_KIND_OTHER;
  if (found && !S_ISREG(about.st_mode)) return LQ_OK;
  g_auto(lq_input) input = { 0 };
  char start[START_BYTES + 1] = "";
  LQ_TRY(lq_input_open(&input, path));
  LQ_TRY(lq_input_get(&input, 0, start, MIN(input.length, START_BYTES)));
  const lq_status status = identify_contents(&input, start, kind);
  return status == LQ_ERR_INPUT ? LQ_OK : status;
}

lq_status lq_file_identify(lq_context *context, const char *path, lq_file_kind *kind) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(path);
  LQ_REQUIRE(kind);
  *kind = LQ_KIND_NONE;
  LQ_TRY(lq_agree(context, context->ranks.rank == 0 ? identify(path, kind) : LQ_OK));
  return lq_broadcast(context, kind, sizeof *kind, 0);
}
