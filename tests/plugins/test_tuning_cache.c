/* The cuda plugin's tuner and its cache, on a made-up device whose clock the test sets. */
#include "core/driver/cache.h"
#include "cuda/gpu.h"
#include "tests/support/scratch.h"

#include <glib/gstdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANDIDATES = 4, NOBODY = 65534 };

static int fastest, last_run, trials;

static lq_status trial(G_GNUC_UNUSED cuda_device *gpu, G_GNUC_UNUSED void *data, int candidate) {
  last_run = candidate;
  trials++;
  return LQ_OK;
}

static CUresult record(G_GNUC_UNUSED CUevent event, G_GNUC_UNUSED CUstream stream) { return CUDA_SUCCESS; }
static CUresult synchronize(G_GNUC_UNUSED CUevent event) { return CUDA_SUCCESS; }
static CUresult elapsed(float *milliseconds, G_GNUC_UNUSED CUevent start, G_GNUC_UNUSED CUevent end) {
  *milliseconds = last_run == fastest ? 1 : 2;
  return CUDA_SUCCESS;
}

static cuda_device *device_new(const scratch *place, const char *name) {
  static const lq_services services = { .cache_read = lq_cache_read, .cache_write = lq_cache_write };
  cuda_device *gpu = g_new0(cuda_device, 1);
  gpu->base.host = &test_context()->host;
  gpu->base.options.tune = true;
  gpu->api = (cuda_api){ .cuEventRecord = record, .cuEventSynchronize = synchronize, .cuEventElapsedTime = elapsed };
  gpu->base.core = &services;
  gpu->base.cache_folder = (char *)place->folder;
  g_strlcpy(gpu->name, name, sizeof gpu->name);
  return gpu;
}

/* What a new process chooses on a device where this candidate is the fastest: -1 after an error. */
static int choice(const scratch *place, const char *name, int best, bool tune) {
  g_autofree cuda_device *gpu = device_new(place, name);
  cuda_kernel kernel = { .key = "a kernel" };
  int chosen = -1;
  gpu->base.options.tune = tune;
  fastest = best;
  trials = 0;
  return cuda_tune(gpu, &kernel, CANDIDATES, true, trial, NULL, &chosen) == LQ_OK ? chosen : -1;
}

TEST(tuning_cache, serves_only_its_own_device_and_keeps_no_defaults) {
  SKIP_UNLESS_ALONE();
  g_auto(scratch) place = scratch_new();
  CU_ASSERT(choice(&place, "H100", 2, false) == 0 && trials == 0 && scratch_count(&place) == 0);
  CU_ASSERT(choice(&place, "H100", 2, true) == 2 && trials > 0);
  CU_ASSERT(choice(&place, "H100", 1, true) == 2 && trials == 0);
  CU_ASSERT(choice(&place, "H200", 1, true) == 1 && trials > 0);
  CU_ASSERT(choice(&place, "H100", 1, false) == 0 && trials == 0);
}

TEST(tuning_cache, damage_is_a_miss) {
  SKIP_UNLESS_ALONE();
  g_auto(scratch) place = scratch_new();
  CU_ASSERT_EQUAL(choice(&place, "H100", 2, true), 2);
  g_autofree char *path = scratch_only_entry(&place);
  g_autoptr(GString) whole = scratch_get(path);
  for (size_t length = 0; length <= whole->len; length++) {
    g_autoptr(GString) bytes = g_string_new_len(whole->str, (gssize)length);
    if (length == whole->len) bytes->str[length - 1] ^= 1;
    scratch_put(path, bytes);
    CU_ASSERT(choice(&place, "H100", 1, true) == 1 && trials > 0);
  }
  /* A sound entry that names no candidate. */
  g_autofree char *key = g_path_get_basename(path);
  *strchr(key, '.') = '\0';
  CU_ASSERT(lq_cache_write(place.folder, key, "tuning", &(guint8){ CANDIDATES }, 1));
  CU_ASSERT_EQUAL(choice(&place, "H100", 3, true), 3);
  /* A pipe, which must not be waited for. */
  CU_ASSERT(g_unlink(path) == 0 && mkfifo(path, 0600) == 0);
  CU_ASSERT_EQUAL(choice(&place, "H100", 1, true), 1);
}

TEST(tuning_cache, serves_under_a_umask_that_lets_the_group_write) {
  SKIP_UNLESS_ALONE();
  g_auto(scratch) place = scratch_new();
  const mode_t before = umask(002);
  CU_ASSERT_EQUAL(choice(&place, "H100", 2, true), 2);
  umask(before);
  CU_ASSERT(choice(&place, "H100", 1, true) == 2 && trials == 0);
}

static bool succeeded(pid_t child) {
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

TEST(tuning_cache, a_read_only_folder_serves_what_it_has) {
  SKIP_UNLESS_ALONE();
  g_auto(scratch) place = scratch_new();
  CU_ASSERT_EQUAL(choice(&place, "H100", 2, true), 2);
  g_autofree char *path = scratch_only_entry(&place);
  CU_ASSERT(g_chmod(path, 0444) == 0 && g_chmod(place.folder, 0555) == 0);
  const pid_t child = fork();
  if (child == 0) { /* root could write all the same */
    if (chdir(place.folder) != 0 || (geteuid() == 0 && setuid(NOBODY) != 0)) _exit(2);
    g_strlcpy(place.folder, ".", sizeof place.folder);
    _exit(choice(&place, "H100", 1, true) == 2 && choice(&place, "H200", 1, true) == 1 ? 0 : 1);
  }
  CU_ASSERT(succeeded(child));
  CU_ASSERT(g_chmod(place.folder, 0700) == 0 && scratch_count(&place) == 1);
}

/* Write one entry again and again, with contents of this process's own, and read it back: always someone's, whole. */
static bool write_and_read(const scratch *place, char own) {
  enum { BYTES = 200, ROUNDS = 100 };
  g_autofree char *contents = g_strnfill((size_t)own * BYTES, own);
  for (int round = 0; round < ROUNDS; round++) {
    if (!lq_cache_write(place->folder, "key", "cubin", contents, strlen(contents))) return false;
    for (int i = 0; i < 4; i++) {
      g_autoptr(GBytes) found = lq_cache_read(place->folder, "key", "cubin");
      gsize bytes = 0;
      const char *data = found ? g_bytes_get_data(found, &bytes) : NULL;
      if (!data || bytes != (size_t)data[0] * BYTES || memcmp(data, data + 1, bytes - 1) != 0) return false;
    }
  }
  return true;
}

TEST(tuning_cache, processes_that_write_at_once_never_see_a_partial_entry) {
  SKIP_UNLESS_ALONE();
  g_auto(scratch) place = scratch_new();
  pid_t children[3];
  for (int i = 0; i < 3; i++)
    if ((children[i] = fork()) == 0) _exit(!write_and_read(&place, (char)('a' + i)));
  for (int i = 0; i < 3; i++) CU_ASSERT(succeeded(children[i]));
  CU_ASSERT_EQUAL(scratch_count(&place), 1);
}
