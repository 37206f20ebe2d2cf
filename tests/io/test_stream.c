/* Files that are large enough to be cut into chunks, and to be converted on several threads. */
#include "core/io/crc.h"
#include "tests/support/naive_files.h"

#include <math.h>
#include <zlib.h>

TEST(stream, the_crc_is_zlibs) {
  uint8_t bytes[700];
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)g_rand_int(random);
  for (unsigned count = 0; count < sizeof bytes - 3; count++)
    AT_MOST(lq_crc32(bytes + count % 4, count) != crc32(0, bytes + count % 4, count), 0, "%u bytes", count);
}

/* On two ranks the cut direction has an odd length. */
static lq_status threaded_context(const int size[4], int mu, int threads, lq_context **out) {
  lq_context_options options = { sizeof options, .threads = threads, .ranks = { 1, 1, 1, 1 } };
  options.ranks[mu] = lq_context_rank_count(test_context());
  *out = NULL;
  return size[mu] % (options.ranks[mu] * (mu == 0 ? 2 : 1)) == 0 ? lq_context_new(&options, out) : LQ_OK;
}

static void read_and_write(lq_context *context, const naive_gauge *links, naive_style style, const GString *file,
                           uint64_t *fingerprint) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_gauge) narrow = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  lq_read_options options = READ_OPTIONS(.format = style.format);
  memcpy(options.size, links->size, sizeof options.size);
  scratch_put(place.path, file);
  MUST(lq_gauge_read(context, place.path, &options, &gauge, &info));
  AT_MOST(fixture_gauge_error(gauge, links), 0, "the links of format %d", style.format);
  if (!*fingerprint) *fingerprint = info.fingerprint;
  CU_ASSERT_EQUAL(info.fingerprint, *fingerprint);

  /* A field of 32 bits goes through the chunks' values, as one on a GPU does. */
  MUST(lq_gauge_new(context, links->size, &(lq_gauge_options){ sizeof(lq_gauge_options), .precision = 32 }, &narrow));
  MUST(lq_gauge_copy(narrow, gauge));
  style.backwards = false;
  g_autoptr(GString) data = naive_file_links(links, style);
  for (int i = 0; i < 2; i++) {
    bool matches = false;
    MUST(lq_gauge_matches_file(i ? narrow : gauge, place.path, &matches));
    CU_ASSERT(matches);
    const lq_write_options writing = { sizeof writing, .format = style.format, .precision = style.precision };
    MUST(lq_gauge_write(i ? narrow : gauge, place.path, &writing));
    g_autoptr(GString) written = scratch_get(place.path);
    AT_MOST(!memmem(written->str, written->len, data->str, data->len), 0, "the bytes of format %d", style.format);
    g_autoptr(lq_gauge) checked = NULL;
    MUST(lq_gauge_read(context, place.path, &options, &checked, NULL));
  }
}

TEST(stream, every_order_in_chunks_on_threads) {
  static const int size[4] = { 12, 10, 6, 2 };
  static const naive_style styles[] = {
    { .format = LQ_FORMAT_ILDG, .precision = 64, .big_endian = true },
    { .format = LQ_FORMAT_NERSC, .precision = 32, .big_endian = true },
    { .format = LQ_FORMAT_MILC, .precision = 32, .backwards = true },
    { .format = LQ_FORMAT_OPENQCD, .precision = 64 },
    { .format = LQ_FORMAT_HIREP, .precision = 64, .big_endian = true },
  };
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 1);
  naive_round(links, 32);
  uint64_t fingerprint = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(styles); i++) {
    g_autoptr(GString) file = naive_file(links, styles[i]);
    for (int mu = 0; mu < (lq_context_rank_count(test_context()) > 1 ? 4 : 2); mu++) {
      g_autoptr(lq_context) context = NULL;
      MUST(threaded_context(size, mu, mu % 2 ? 1 : 3, &context));
      if (context) read_and_write(context, links, styles[i], file, &fingerprint);
    }
  }
}

static long bytes_read(void) {
  g_autofree char *text = NULL;
  return g_file_get_contents("/proc/self/io", &text, NULL, NULL) ? g_ascii_strtoll(text + strlen("rchar:"), NULL, 10)
                                                                 : -1;
}

TEST(stream, reading_ahead_takes_the_ranks_slices) {
  enum { MEGABYTE = 1 << 20 };
  g_auto(scratch) place = scratch_new();
  g_autofree char *zeros = g_malloc0(8L * MEGABYTE);
  g_autoptr(GString) file = g_string_new_len(zeros, 8L * MEGABYTE);
  CU_ASSERT(!lq_read_ahead_new(place.path, NULL) && !lq_read_ahead_new(place.folder, NULL));
  scratch_put(place.path, file);
  const long before = bytes_read();
  if (before < 0) SKIP("the system does not count what a process reads");
  const lq_geometry quarter = { .global[3] = 8, .local[3] = 2, .origin[3] = 4, .ranks = { 1, 1, 1, 4 } };
  lq_read_ahead *ahead = lq_read_ahead_new(place.path, &quarter);
  for (const double end = lq_now() + 20; bytes_read() < before + 2L * MEGABYTE && lq_now() < end;) g_usleep(10000);
  lq_read_ahead_free(ahead);
  AT_MOST(fabs((double)(bytes_read() - before) / MEGABYTE - 2.75), 0.75, "the megabytes");
}

TEST(stream, the_first_bad_link_is_named) {
  static const int size[4] = { 8, 6, 6, 12 };
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 2);
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(threaded_context(size, 3, 3, &context));
  if (!context) SKIP("the ranks do not divide its lattice");
  for (size_t site = 8 * 6 * 6 * 2 + 8 * 6 * 5 + 3; site < naive_volume(size) / 4; site += 7)
    links->links[4 * site + 1].e[4] = NAN;
  g_autoptr(GString) file = naive_file(links, naive_styles[4]);
  scratch_put(place.path, file);
  REFUSED(lq_gauge_read(context, place.path, NULL, &gauge, NULL), LQ_ERR_INPUT, "the y link at 3,0,5,2 is not finite");
  MUST(lq_gauge_new(context, size, NULL, &gauge));
  MUST(fixture_gauge_plant(gauge, links));
  REFUSED(lq_gauge_write(gauge, place.path, NULL), LQ_ERR_ARGUMENT, "the y link at 3,0,5,2 is not finite");
}
