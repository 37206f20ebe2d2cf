/* The disk fails at each step of a write in turn: create, claim space, write, sync, rename. Open MPI prints a line of
 * its own for each failed write. */
#include "core/field/field.h"
#include "core/gauge/chain.h"
#include "tests/support/scratch.h"
#include "tests/support/starve.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

typedef enum step { CREATE, CLAIM, WRITE, SYNC, RENAME, STEPS } step;

static struct {
  long countdown; /* of the steps before the failure, or -1 */
  int failed;     /* the step that it hit, or -1 */
} disk = { -1, -1 };

static bool is_temporary(const char *path) {
  return g_str_has_suffix(path, ".part") || (strstr(path, "/#") && g_str_has_suffix(path, " (deleted)"));
}

static bool fails(step now, const char *path) {
  if (disk.countdown < 0 || !is_temporary(path) || disk.countdown-- > 0) return false;
  disk.failed = (int)now;
  errno = ENOSPC;
  return true;
}

static bool fails_on(step now, int descriptor) {
  if (disk.countdown < 0) return false;
  char link[32];
  char path[1024] = "";
  g_snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  return readlink(link, path, sizeof path - 1) > 0 && fails(now, path);
}

/* These stand before the system's, for the plugins too. */
#define INTERPOSED __attribute__((visibility("default")))
#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
INTERPOSED gint g_mkstemp_full(gchar *name, gint flags, gint mode) {
  return fails(CREATE, name) ? -1 : REAL(g_mkstemp_full)(name, flags, mode);
}

INTERPOSED int fallocate(int descriptor, int mode, off_t offset, off_t bytes) {
  return fails_on(CLAIM, descriptor) ? -1 : REAL(fallocate64)(descriptor, mode, offset, bytes);
}

INTERPOSED ssize_t pwrite(int descriptor, const void *data, size_t bytes, off_t offset) {
  return fails_on(WRITE, descriptor) ? -1 : REAL(pwrite64)(descriptor, data, bytes, offset);
}

INTERPOSED int fsync(int descriptor) { return fails_on(SYNC, descriptor) ? -1 : REAL(fsync)(descriptor); }

INTERPOSED int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
  return fails(CREATE, to) ? -1 : REAL(linkat)(from_folder, from, to_folder, to, flags);
}

INTERPOSED int rename(const char *from, const char *to) { return fails(RENAME, from) ? -1 : REAL(rename)(from, to); }
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* After the gauge formats. */
enum { FERMIONS = LQ_FORMAT_TEXT + 1, CHECKPOINT, SMALL_FILE, KINDS };

static lq_status write_kind(int kind, const char *path) {
  static const int size[4] = { 2, 2, 2, 12 };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_field) field = NULL;
  g_autoptr(lq_chain) chain = NULL;
  if (kind == SMALL_FILE) return lq_file_replace(test_context(), path, "newer", 5);
  if (kind == FERMIONS) {
    LQ_TRY(lq_field_new(test_context(), size, &(lq_field_shape){ sizeof(lq_field_shape), LQ_SITES_ALL, .batch = 2 },
                        &field));
    return lq_field_write(field, path, NULL);
  }
  LQ_TRY(lq_gauge_new(test_context(), size, NULL, &gauge));
  if (kind != CHECKPOINT)
    return lq_gauge_write(gauge, path, &(lq_write_options){ sizeof(lq_write_options), .format = (lq_file_format)kind });
  LQ_TRY(lq_chain_new(gauge, &(lq_chain_options){ sizeof(lq_chain_options), .beta = 6 }, &chain));
  return lq_chain_save(chain, path, "a note");
}

/* Fail step number @p n of one rank. Returns which it was, or -1 if the write had no more. */
static int write_with_fault(const scratch *place, int kind, int rank, long n) {
  g_autoptr(GString) older = g_string_new("older");
  scratch_put(place->path, older);
  const int files = open_files();
  disk.failed = -1;
  disk.countdown = lq_context_rank(test_context()) == rank ? n : -1;
  const lq_status status = write_kind(kind, place->path);
  disk.countdown = -1;
  double failed = disk.failed;
  CU_ASSERT_EQUAL(lq_reduce(test_context(), &failed, 1, LQ_REDUCE_MAX), LQ_OK);
  REFUSED(status, failed < 0 ? LQ_OK : LQ_ERR_OUTPUT, failed < 0 ? NULL : place->path);
  CU_ASSERT(failed < 0 || strstr(lq_last_error(), strerror(ENOSPC)));
  g_autoptr(GString) found = scratch_get(place->path);
  AT_MOST(g_string_equal(found, older) != (failed >= 0), 0, "the older file, for kind %d and step %ld of rank %d", kind,
          n, rank);
  CU_ASSERT_EQUAL(scratch_count(place), 1);
  AT_MOST(open_files(), files, "the open files");
  return (int)failed;
}

TEST(disk_faults, every_step_leaves_the_older_file) {
  g_auto(scratch) place = scratch_new();
  const int ranks = lq_context_rank_count(test_context());
  MUST(write_kind(FERMIONS, place.path)); /* what the first call opens for good is no leak */
  for (int kind = LQ_FORMAT_MILC; kind < KINDS; kind++)
    for (int rank = 0; rank < ranks; rank += MAX(ranks - 1, 1)) {
      int hits[STEPS] = { 0 };
      long n = 0;
      for (int failed = 0; (failed = write_with_fault(&place, kind, rank, n)) >= 0; n++) hits[failed]++;
      if (rank == 0) CU_ASSERT(hits[CREATE] == 1 && hits[WRITE] > 0 && hits[SYNC] > 0 && hits[RENAME] == 1);
      if (kind != SMALL_FILE) CU_ASSERT(hits[CLAIM] > 0 && hits[SYNC] > 0);
    }
}
