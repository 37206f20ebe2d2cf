/* Gauge files, a target for each format; files of fermion fields, with multigrid set-ups and modes; checkpoints. */
#include "core/field/field.h"
#include "core/gauge/chain.h"
#include "core/io/lime.h"
#include "tests/fuzz/fuzz.h"

#include <lattiq/eigen.h>
#include <lattiq/multigrid.h>
#include <math.h>
#include <zlib.h>

static lq_file_format target_format(void) {
  lq_file_format format = LQ_FORMAT_DEFAULT;
  FUZZ_MUST(lq_file_format_parse(fuzz_name(), &format));
  return format;
}

static GString *written(const int size[4], int precision) {
  const lq_write_options options = { sizeof options, target_format(), precision, .label = "a <b> & c" };
  const char *path = fuzz_seed_path();
  g_autoptr(lq_gauge) gauge = NULL;
  g_autofree char *bytes = NULL;
  gsize count = 0;
  FUZZ_MUST(lq_gauge_new(fuzz_context(), size, NULL, &gauge));
  FUZZ_MUST(lq_gauge_randomize(gauge, 1));
  FUZZ_MUST(lq_gauge_write(gauge, path, &options));
  FUZZ_CHECK(g_file_get_contents(path, &bytes, &count, NULL));
  return g_string_new_len(bytes, (gssize)count);
}

/* @p other is as long as @p text. */
static void overwrite(GString *file, const char *text, const char *other) {
  char *found = memmem(file->str, file->len, text, strlen(text));
  FUZZ_CHECK(found);
  if (found) memcpy(found, other, strlen(text));
}

/* What we never write changes several places at once, which mutation would not find. Three rows on four time slices
 * are as long as two rows on six. */
static void make_foreign(GString *file, lq_file_format format) {
  if (format == LQ_FORMAT_MILC) {
    file->str[84] = 1;
    for (char site = 0; site < 32; site++) g_string_insert_len(file, 88, (const char[4]){ site }, 4);
  } else if (format == LQ_FORMAT_NERSC) {
    overwrite(file, "_3x3", "   \r");
    overwrite(file, "DIMENSION_4 = 4", "dimension_4 = 6");
    overwrite(file, "BIG", "   ");
    g_string_append(g_string_prepend(file, "\xEF\xBB\xBF"), "\r\n");
  } else if (format == LQ_FORMAT_ILDG) {
    overwrite(file, "<version>1.0</version><field>", "<rows>2</rows>        <field>");
    overwrite(file, "<lt>4", "<lt>6");
    overwrite(file, "2 4 </dims>", "2 6 </dims>");
  } else {
    overwrite(file, "scidac-checksum", "xlf-info\0\0\0\0\0\0\0");
    overwrite(file, LQ_XML_DECLARATION "<scidacChecksum>", "plaquette = 0.5\n" LQ_XML_DECLARATION);
  }
}

static void gauge_seeds(void) {
  const lq_file_format format = target_format();
  for (int precision = 32; precision <= 64; precision *= 2)
    if (lq_file_format_has_precision(format, precision))
      g_string_free(written((const int[]){ 2, 2, 2, 2 }, precision), TRUE);
  if (format == LQ_FORMAT_TEXT) {
    g_autoptr(GString) text = g_string_new("\xEF\xBB\xBF");
    for (int i = 0; i < 72 * 32; i++)
      g_string_append(text, i % 18 % 8 == 0 ? "1D0\r\n" : i % 97 ? "0\n" : " -1,5-100\n\n");
    fuzz_seed_text(text->str);
  }
  if (format == LQ_FORMAT_MILC) {
    g_autoptr(GString) old = written((const int[]){ 2, 2, 2, 2 }, 32);
    g_string_overwrite(g_string_erase(old, 28, 96 - 28), 0, "\xDA\xE7");
    FUZZ_MUST(lq_file_replace(fuzz_context(), fuzz_seed_path(), old->str, old->len));
  }
  if (!lq_file_format_has_precision(format, 32)) return;
  g_autoptr(GString) file = written((const int[]){ 2, 2, 2, 4 }, 32);
  make_foreign(file, format);
  FUZZ_MUST(lq_file_replace(fuzz_context(), fuzz_seed_path(), file->str, file->len));
}

/* The lenient reading takes damaged links past the checksum. */
static void try_gauge(const char *bytes, size_t count) {
  const char *path = fuzz_file("gauge", bytes, count);
  const lq_read_options options[4] = {
    LQ_INIT(lq_read_options),
    { sizeof(lq_read_options), .ignore_checksum = true, .any_links = true },
    { sizeof(lq_read_options), target_format(), { 2, 2, 2, 2 }, .ignore_checksum = true, .reunitarize = true },
    { sizeof(lq_read_options), .size = { 2, 2, 2, 4 }, .any_links = true }
  };
  lq_file_kind kind = LQ_KIND_NONE;
  FUZZ_MUST(lq_file_identify(fuzz_context(), path, &kind));
  for (int i = 0; i < 4; i++) {
    g_autoptr(lq_gauge) gauge = NULL;
    double plaquette = 0;
    if (!fuzz_accepted(lq_gauge_read(fuzz_context(), path, &options[i], &gauge, NULL))) continue;
    FUZZ_MUST(lq_gauge_plaquette(gauge, &plaquette, NULL, NULL));
    FUZZ_CHECK(isfinite(plaquette));
  }
}

FUZZ_TARGET(milc, gauge_seeds, try_gauge)
FUZZ_TARGET(nersc, gauge_seeds, try_gauge)
FUZZ_TARGET(ildg, gauge_seeds, try_gauge)
FUZZ_TARGET(scidac, gauge_seeds, try_gauge)
FUZZ_TARGET(openqcd, gauge_seeds, try_gauge)
FUZZ_TARGET(ddalphaamg, gauge_seeds, try_gauge)
FUZZ_TARGET(hirep, gauge_seeds, try_gauge)
FUZZ_TARGET(text, gauge_seeds, try_gauge)

static lq_operator *the_operator(void) {
  static lq_operator *op;
  if (op) return op;
  g_autoptr(lq_gauge) gauge = fuzz_gauge();
  FUZZ_MUST(lq_operator_new(gauge, &(lq_operator_options){ sizeof(lq_operator_options), .mass = 0.1 }, &op));
  return op;
}

static void fermion_seeds(void) {
  const lq_field_shape shapes[2] = { { sizeof(lq_field_shape), LQ_SITES_ALL, .precision = 32, .batch = 2, .spins = 1 },
                                     { sizeof(lq_field_shape), LQ_SITES_ODD, .ls = 2 } };
  const lq_field_write_options options = { sizeof options, .description = "a <b> & c" };
  for (int i = 0; i < 2; i++) {
    g_autoptr(lq_field) field = NULL;
    FUZZ_MUST(lq_field_new(fuzz_context(), (const int[]){ 2, 2, 2, 2 }, &shapes[i], &field));
    FUZZ_MUST(lq_field_write(field, fuzz_seed_path(), &options));
  }
  FUZZ_MUST(
    lq_multigrid_setup(the_operator(), &(lq_multigrid_options){ sizeof(lq_multigrid_options), .vectors = { 2 } }));
  FUZZ_MUST(lq_multigrid_save(the_operator(), fuzz_seed_path()));
  for (int even_odd = 0; even_odd < 2; even_odd++) {
    const lq_eigen_options eigen = { sizeof eigen, 2, .even_odd = even_odd, .precision = 32 };
    g_autoptr(lq_modes) modes = NULL;
    FUZZ_MUST(lq_eigen_solve(the_operator(), &eigen, &modes, NULL));
    FUZZ_MUST(lq_modes_save(modes, fuzz_seed_path()));
  }
}

static void try_fermions(const char *bytes, size_t count) {
  const char *path = fuzz_file("fermions", bytes, count);
  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  if (!fuzz_accepted(lq_field_probe(fuzz_context(), path, &info))) return;
  g_autoptr(lq_modes) modes = NULL;
  fuzz_accepted(lq_multigrid_load(the_operator(), path, NULL));
  fuzz_accepted(lq_modes_load(the_operator(), path, &modes));
  fuzz_accepted(lq_deflation_load(the_operator(), path, NULL));
  const lq_field_shape shape = { sizeof shape, info.sites,   info.precision, info.vectors,
                                 info.spins,   info.colours, info.flavours,  info.ls };
  g_autoptr(lq_field) field = NULL;
  if (fuzz_accepted(lq_field_new(fuzz_context(), info.size, &shape, &field)))
    fuzz_accepted(lq_field_read(field, path, 0));
}

FUZZ_TARGET(propagator, fermion_seeds, try_fermions)

/* Links of 18 reals in 64 bits, or of 8 in 32. */
static lq_chain *the_chain(bool packed) {
  static lq_chain *chains[2];
  if (chains[packed]) return chains[packed];
  const lq_gauge_options options = { sizeof options, packed ? 32 : 64, packed ? 8 : 18 };
  g_autoptr(lq_gauge) gauge = NULL;
  FUZZ_MUST(lq_gauge_new(fuzz_context(), (const int[]){ 2, 2, 2, 2 }, &options, &gauge));
  FUZZ_MUST(lq_gauge_randomize(gauge, 1));
  FUZZ_MUST(lq_chain_new(gauge, &(lq_chain_options){ sizeof(lq_chain_options), .beta = 5.5 }, &chains[packed]));
  return chains[packed];
}

static void checkpoint_seeds(void) {
  for (int packed = 0; packed < 2; packed++) FUZZ_MUST(lq_chain_save(the_chain(packed), fuzz_seed_path(), "a note"));
}

/* No mutation would get past the two checksums, so they are made to fit. */
static void mend_sums(uint8_t *bytes, size_t count) {
  enum { NOTE_BYTES_AT = 112, LINKS_SUM_AT = 120, HEAD_SUM_AT = 128, NOTE_AT = 136, SITES = 16 };
  if (count < NOTE_AT) return;
  const size_t note = MIN(lq_load_integer(bytes + NOTE_BYTES_AT, 8, true), count - NOTE_AT);
  const size_t site_bytes = (count - NOTE_AT - note) / SITES;
  lq_checksum sum = { .kind = LQ_SUM_SCIDAC };
  for (size_t site = 0; site < SITES; site++)
    lq_checksum_add(&sum, site, bytes + NOTE_AT + note + site * site_bytes, site_bytes, true);
  lq_store_integer(bytes + LINKS_SUM_AT, (uint64_t)sum.word[0] << 32 | sum.word[1], 8, true);
  lq_store_integer(bytes + HEAD_SUM_AT, crc32_z(crc32_z(0, bytes, HEAD_SUM_AT), bytes + NOTE_AT, note), 8, true);
}

static void try_checkpoint(const char *bytes, size_t count) {
  g_autofree char *copy = memcpy(g_malloc(count + 1), bytes, count + 1);
  for (int mended = 0; mended < 2; mended++) {
    if (mended) mend_sums((uint8_t *)copy, count);
    const char *path = fuzz_file("checkpoint", copy, count);
    for (int packed = 0; packed < 2; packed++) {
      g_autofree char *note = NULL;
      fuzz_accepted(lq_chain_restore(the_chain(packed), path, &note));
    }
  }
}

FUZZ_TARGET(checkpoint, checkpoint_seeds, try_checkpoint)
