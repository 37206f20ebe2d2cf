/* Damaged gauge files are refused with the cause. */
#include "core/gauge/chain.h"
#include "tests/support/naive_files.h"
#include "tests/support/starve.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static const int size[4] = { 2, 4, 2, 12 };

#define REFUSES(file, word) REFUSED(naive_read(&place, file, READ_OPTIONS(), NULL, NULL), LQ_ERR_INPUT, word)

static GString *sound_file(naive_style style) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 1);
  return naive_file(links, style);
}

TEST(gauge_damage, truncated_or_too_long) {
  g_auto(scratch) place = scratch_new();
  for (int i = 0; i < NAIVE_STYLES; i++) {
    g_autoptr(GString) file = sound_file(naive_styles[i]);
    const size_t lengths[] = { file->len - 8, file->len / 2, 100, 22, 3, 0 };
    const bool lime = naive_styles[i].format == LQ_FORMAT_ILDG || naive_styles[i].format == LQ_FORMAT_SCIDAC;
    REFUSES(g_string_append(file, "some more"), lime ? "ends within a header" : "too long");
    for (size_t k = 0; k < G_N_ELEMENTS(lengths); k++) REFUSES(g_string_truncate(file, lengths[k]), "truncated");
  }
}

TEST(gauge_damage, one_flipped_bit) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int i = 0; naive_styles[i].format < LQ_FORMAT_OPENQCD; i++) {
    g_autoptr(GString) file = sound_file(naive_styles[i]);
    for (int trial = 0; trial < 8; trial++) {
      char *byte = file->str + g_rand_int_range(random, 600, (int)file->len - 600);
      *byte = (char)(*byte ^ 1 << trial);
      REFUSES(file, "checksum");
      *byte = (char)(*byte ^ 1 << trial);
    }
  }
}

TEST(gauge_damage, a_wrong_checksum_can_be_ignored) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(GString) file = sound_file(naive_styles[0]);
  lq_file_info info = LQ_INIT(lq_file_info);
  file->str[95] ^= 1; /* the second sum */
  REFUSES(file, "--ignore-checksum");
  MUST(naive_read(&place, file, READ_OPTIONS(.ignore_checksum = true), NULL, &info));
  CU_ASSERT_EQUAL(info.checksum, LQ_CHECKSUM_BAD);
}

TEST(gauge_damage, header_values_that_do_not_match) {
  g_auto(scratch) place = scratch_new();
  for (int i = 0; i < 2; i++) {
    g_autoptr(GString) file = sound_file(naive_styles[2]);
    const char *key = i ? "LINK_TRACE = 0." : "PLAQUETTE = 0.";
    file->str[naive_find(file, key) + (gssize)strlen(key) + 4] ^= 1;
    REFUSES(file, i ? "link trace" : "plaquette");
    MUST(naive_read(&place, file, READ_OPTIONS(.ignore_checksum = true), NULL, NULL));
  }
  for (int i = NAIVE_STYLES - 2; i < NAIVE_STYLES; i++) {
    const lq_file_format format = naive_styles[i].format;
    g_autoptr(GString) file = sound_file(naive_styles[i]);
    file->str[16 + 4] ^= 0x40; /* 1e-4 in the plaquette */
    REFUSES(file, "plaquette");
    REFUSED(naive_read(&place, file, READ_OPTIONS(.format = format), NULL, NULL), LQ_ERR_INPUT, "plaquette");
    MUST(naive_read(&place, file, READ_OPTIONS(.format = format, .ignore_checksum = true), NULL, NULL));
  }
}

TEST(gauge_damage, links_that_are_not_finite) {
  g_auto(scratch) place = scratch_new();
  for (int i = 0; i < NAIVE_STYLES; i++)
    for (int k = 0; k < 3; k++) {
      g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 3);
      links->links[4 * naive_volume(size) - 2].e[k] = (const double[]){ NAN, -INFINITY, 1e30 }[k];
      g_autoptr(GString) file = naive_file(links, naive_styles[i]);
      if (naive_styles[i].format == LQ_FORMAT_NERSC) {
        naive_replace(file, "PLAQUETTE", "UNSTATED");
        naive_replace(file, "LINK_TRACE", "UNSTATED");
      }
      const lq_read_options options = READ_OPTIONS(.format = naive_styles[i].format, .ignore_checksum = true);
      REFUSED(naive_read(&place, file, options, NULL, NULL), LQ_ERR_INPUT,
              k < 2 ? "z link at 1,3,1,11 is not finite" : "z link at 1,3,1,11 is far too large");
    }
}

static void claim_extent(GString *file, naive_style style, uint32_t extent) {
  g_autofree char *ildg = g_strdup_printf("<lx>%1$u</lx><ly>%1$u</ly><lz>%1$u</lz><lt>%1$u</lt>", extent);
  g_autofree char *scidac = g_strdup_printf("<dims>%1$u %1$u %1$u %1$u</dims>", extent);
  g_autofree char *line = g_strdup_printf("= %u\n", extent);
  g_autoptr(GString) record = g_string_new(NULL);
  if (style.format == LQ_FORMAT_ILDG) naive_append_text(record, "ildg-format", ildg);
  if (style.format == LQ_FORMAT_SCIDAC) naive_append_text(record, "scidac-private-file-xml", scidac);
  g_string_prepend_len(file, record->str, (gssize)record->len);
  for (size_t mu = 0; mu < 4 && !record->len; mu++) {
    const uint32_t word = GUINT32_TO_LE(extent);
    if (style.format == LQ_FORMAT_NERSC)
      naive_replace(file, (const char *[]){ "= 2\n", "= 4\n", "= 2\n", "= 12\n" }[mu], line);
    else
      memcpy(file->str + 4 * (mu + (style.format == LQ_FORMAT_MILC)), &word, 4);
  }
}

/* Reading gets 100 MB of address space, beyond which even memory that is never touched is refused. */
static void refuse_at_once(const scratch *place, const GString *file, lq_status (*reader)(const char *, void *),
                           void *user, const char *word) {
  struct rlimit before;
  scratch_put(place->path, file);
  if (!limit_address_space(100000000, &before)) SKIP("the size of the process is unknown");
  const double start = lq_now();
  REFUSED(reader(place->path, user), LQ_ERR_INPUT, word);
  const double seconds = lq_now() - start;
  CU_ASSERT_EQUAL(setrlimit(RLIMIT_AS, &before), 0);
  AT_MOST(seconds, 1, "the seconds until the refusal");
}

static lq_status read_gauge(const char *path, void *context) {
  g_autoptr(lq_gauge) gauge = NULL;
  return lq_gauge_read(context, path, NULL, &gauge, NULL);
}

static lq_status read_field(const char *path, void *field) { return lq_field_read(field, path, 0); }
static lq_status read_chain(const char *path, void *chain) { return lq_chain_restore(chain, path, NULL); }

static const uint32_t huge[] = { 32, 4096, 70000, 1000001 };

TEST(gauge_damage, a_huge_size_is_refused_in_a_second_and_100_mb) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_context) context = NULL;
  MUST(lq_context_new(NULL, &context));
  lq_memory_usage before = LQ_INIT(lq_memory_usage);
  lq_memory_usage after = LQ_INIT(lq_memory_usage);
  MUST(lq_context_memory(context, &before));
  for (int i = 0; i < NAIVE_STYLES; i++)
    for (size_t k = 0; k < G_N_ELEMENTS(huge); k++) {
      g_autoptr(GString) file = sound_file(naive_styles[i]);
      claim_extent(file, naive_styles[i], huge[k]);
      refuse_at_once(&place, file, read_gauge, context, huge[k] > 4096 ? "beyond the limit" : "size");
    }
  MUST(lq_context_memory(context, &after));
  CU_ASSERT_EQUAL(after.peak, before.peak);
}

TEST(gauge_damage, so_is_one_in_our_own_formats) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_field) field = NULL;
  MUST(lq_field_new(test_context(), size, &(lq_field_shape){ sizeof(lq_field_shape), .sites = LQ_SITES_ALL }, &field));
  for (size_t k = 0; k < G_N_ELEMENTS(huge); k++) {
    MUST(lq_field_write(field, place.path, NULL));
    g_autoptr(GString) file = scratch_get(place.path);
    claim_extent(file, naive_styles[5], huge[k]);
    refuse_at_once(&place, file, read_field, field, huge[k] > 4096 ? "beyond the limit" : "do not fit");
  }
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  MUST(lq_chain_new(gauge, &(lq_chain_options){ sizeof(lq_chain_options), .beta = 6 }, &chain));
  MUST(lq_chain_save(chain, place.path, NULL));
  g_autoptr(GString) file = scratch_get(place.path);
  for (int word = 1; word <= 4; word++) file->str[16 + 8 * word + 6] = 8; /* over 2048 sites in each direction */
  refuse_at_once(&place, file, read_chain, chain, "damaged");
  file->str[16 + 8 * 12 + 4] = 0x20; /* and a note of 512 MiB */
  refuse_at_once(&place, file, read_chain, chain, "damaged");
}

TEST(gauge_damage, bad_headers) {
  static const struct {
    int style;
    const char *text, *other, *word;
  } edits[] = {
    { 2, "4D_SU3_GAUGE_3x3", "4D_SU2_GAUGE", "DATATYPE" },
    { 2, "IEEE64BIG", "IEEE16BIG", "FLOATING_POINT" },
    { 2, "DIMENSION_3", "DIMENSION3", "lacks DIMENSION_3" },
    { 2, "DIMENSION_3 = 2", "DIMENSION_3 = -2", "limit" },
    { 2, "DIMENSION_3", "DIMENSION_3 = 4\nDIMENSION_3", "two values" },
    { 2, "DIMENSION_3 = 2", "DIMENSION_3 = 4294967298", "DIMENSION_3 is" },
    { 2, "CHECKSUM = ", "CHECKSUM = x", "CHECKSUM" },
    { 2, "CHECKSUM = ", "CHECKSUM = 1", "CHECKSUM" },
    { 2, "PLAQUETTE = ", "PLAQUETTE = nan\nOTHER = ", "finite" },
    { 2, "END_HEADER", "END", "END_HEADER" },
    { 4, "su3gauge", "sp4gauge", "sp4gauge" },
    { 4, "> 64 <", "> 32 <", "precision" },
    { 4, "<lx>2", "<lx>x", "<lx>" },
    { 4, "<suma>", "<sumc>", "checksum" },
    { 4, "ildg-binary", "ildg-banary", "no record of links" },
    { 6, "<volfmt>0", "<volfmt>2", "several files" },
    { 6, "2 12 <", "2 1 2<", "four dimensions" },
  };
  g_auto(scratch) place = scratch_new();
  for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
    g_autoptr(GString) file = sound_file(naive_styles[edits[i].style]);
    naive_replace(file, edits[i].text, edits[i].other);
    REFUSES(file, edits[i].word);
  }
  g_autoptr(GString) both = sound_file(naive_styles[4]);
  naive_append_text(both, "scidac-private-file-xml", "<dims>4 2 2 12</dims>");
  REFUSES(both, "two sizes");

  g_autoptr(GString) listed = sound_file((naive_style){ .format = LQ_FORMAT_MILC, .precision = 32, .backwards = true });
  listed->str[88] ^= 1; /* a site twice */
  REFUSES(listed, "list of sites");
  listed->str[91] = 1; /* one outside the lattice */
  REFUSES(listed, "list of sites");
}

TEST(gauge_damage, limits_of_lime_files) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(GString) file = sound_file(naive_styles[6]);
  g_autofree char *text = g_strnfill((1 << 20) + 1, ' ');
  naive_append_text(file, "notes", text);
  MUST(naive_read(&place, file, READ_OPTIONS(), NULL, NULL));
  naive_append_text(file, "ildg-format", text);
  REFUSES(file, "limit");
  g_string_truncate(file, 0);
  for (int i = 0; i <= 1 << 16; i++) naive_append_text(file, "notes", "");
  REFUSES(file, "limit");
}

TEST(gauge_damage, wrong_files_and_options) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_gauge) gauge = NULL;
  REFUSED(lq_gauge_read(test_context(), place.path, NULL, &gauge, NULL), LQ_ERR_INPUT, place.path);
  REFUSED(lq_gauge_read(test_context(), place.folder, NULL, &gauge, NULL), LQ_ERR_INPUT, "regular file");
  g_autofree char *fifo = g_build_filename(place.folder, "fifo", NULL);
  if (lq_context_rank(test_context()) == 0) CU_ASSERT_EQUAL(mkfifo(fifo, 0600), 0);
  REFUSED(lq_gauge_read(test_context(), fifo, NULL, &gauge, NULL), LQ_ERR_INPUT, "regular file");
  g_autoptr(GString) prose = g_string_new("These are notes on an ensemble, and no gauge field.\n");
  REFUSES(prose, "format");

  g_autoptr(GString) file = sound_file(naive_styles[0]);
  REFUSED(naive_read(&place, file, READ_OPTIONS(.format = LQ_FORMAT_NERSC), NULL, NULL), LQ_ERR_INPUT, "NERSC");
  REFUSED(naive_read(&place, file, READ_OPTIONS(.format = (lq_file_format)9), NULL, NULL), LQ_ERR_ARGUMENT, "format");
  REFUSED(naive_read(&place, file, READ_OPTIONS(.size = { 4, 2, 2, 12 }), NULL, NULL), LQ_ERR_INPUT, "2x4x2x12");
  REFUSED(naive_read(&place, file, READ_OPTIONS(.size = { 2, 4 }), NULL, NULL), LQ_ERR_GEOMETRY, "size");
  g_autofree naive_gauge *odd = naive_gauge_new((const int[]){ 2, 3, 2, 12 }, NAIVE_UNIT, 0);
  g_autoptr(GString) uneven = naive_file(odd, naive_styles[0]);
  REFUSED(naive_read(&place, uneven, READ_OPTIONS(), NULL, NULL), LQ_ERR_GEOMETRY, "even");
}
