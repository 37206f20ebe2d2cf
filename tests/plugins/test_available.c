/* What the cpu plugin takes the system's limits to be. */
#include "core/driver/device.h"
#include "core/gauge/gauge.h"
#include "core/runtime/system.h"
#include "cpu/available.h"
#include "tests/support/scratch.h"
#include "tests/support/starve.h"

#include <glib/gstdio.h>
#include <sys/mman.h>

#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__ || defined __clang__
#define SKIP_IF_SANITIZED() SKIP("a sanitizer cannot run in a limited address space")
#else
#define SKIP_IF_SANITIZED() (void)0
#endif

/* A made-up /proc and /sys. */
typedef struct system_files {
  scratch place;
  GPtrArray *made;
} system_files;

static void put(system_files *self, const char *name, const char *text) {
  char *path = g_build_filename(self->place.folder, name, NULL);
  g_autofree char *folder = g_path_get_dirname(path);
  CU_ASSERT(g_mkdir_with_parents(folder, 0700) == 0 && g_file_set_contents(path, text, -1, NULL));
  g_ptr_array_add(self->made, path);
}

static system_files system_files_new(const char *memberships) {
  system_files self = { scratch_new(), g_ptr_array_new_with_free_func(g_free) };
  put(&self, "proc/meminfo", "MemTotal:  9000 kB\nMemFree:  10 kB\nMemAvailable:    8000 kB\n");
  put(&self, "proc/self/cgroup", memberships);
  return self;
}

static void system_files_clear(system_files *self) {
  for (guint i = 0; i < self->made->len; i++) {
    char *path = g_ptr_array_index(self->made, i);
    while (strlen(path) > strlen(self->place.folder) && g_remove(path) == 0) *strrchr(path, '/') = '\0';
  }
  g_ptr_array_unref(self->made);
  scratch_clear(&self->place);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(system_files, system_files_clear)

TEST(system_limits, a_job_is_bound_by_its_control_groups) {
  SKIP_UNLESS_ALONE();
  g_auto(system_files) files = system_files_new("0::/batch/job 7/step\n");
  const char *root = files.place.folder;
  put(&files, "sys/fs/cgroup/batch/job 7/step/memory.max", "max\n");
  CU_ASSERT_EQUAL(cpu_available_memory(root), 8000UL * 1024);
  put(&files, "sys/fs/cgroup/batch/job 7/memory.max", "5000\n");
  put(&files, "sys/fs/cgroup/batch/job 7/memory.current", "3000\n");
  CU_ASSERT_EQUAL(cpu_available_memory(root), 2000);
  put(&files, "sys/fs/cgroup/batch/job 7/memory.stat", "anon 2500\ninactive_file 400\nactive_file 100\n");
  CU_ASSERT_EQUAL(cpu_available_memory(root), 2500);
  put(&files, "sys/fs/cgroup/memory.max", "1000\n");
  put(&files, "sys/fs/cgroup/memory.current", "1001\n");
  CU_ASSERT_EQUAL(cpu_available_memory(root), 0);
}

TEST(system_limits, and_by_those_of_the_older_interface) {
  SKIP_UNLESS_ALONE();
  g_auto(system_files) files = system_files_new("5:cpuset:/\n4:memory:/job\n0::/\n");
  put(&files, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  put(&files, "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "7000\n");
  put(&files, "sys/fs/cgroup/memory/job/memory.usage_in_bytes", "3000\n");
  put(&files, "sys/fs/cgroup/memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 20\ntotal_active_file 3\n");
  CU_ASSERT_EQUAL(cpu_available_memory(files.place.folder), 4023);
}

TEST(system_limits, a_system_that_says_nothing_has_no_limit) {
  g_auto(scratch) place = scratch_new();
  CU_ASSERT(cpu_available_memory(place.folder) > SIZE_MAX / 4);
}

/* The system itself would grant this block. With millions of ranks on the machine, it is more than one rank's share. */
TEST(system_limits, a_large_block_must_fit_what_is_left) {
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  SKIP_UNLESS_ALONE();
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .backend = "cpu" }, &context));
  context->backend.device->options.node_size = 1 << 24;
  REFUSED(lq_gauge_new(context, (int[]){ 8, 8, 8, 16 }, NULL, &gauge), LQ_ERR_MEMORY, "4718592 more bytes");
}

TEST(system_limits, threads_that_cannot_start_are_an_error) {
  SKIP_UNLESS_ALONE();
  SKIP_IF_SANITIZED();
  struct rlimit before;
  const lq_context_options options = { sizeof options, .backend = "cpu", .comm = "single", .threads = 4000 };
  g_autoptr(lq_context) context = NULL;
  CU_ASSERT_FATAL(limit_address_space(64 << 20, &before));
  const lq_status status = lq_context_new(&options, &context);
  CU_ASSERT_EQUAL(setrlimit(RLIMIT_AS, &before), 0);
  REFUSED(status, LQ_ERR_MEMORY, "of 4000 threads");
}

/* Take all that the heap has left, as a list. */
static void **fill_heap(void) {
  void **last = NULL;
  for (void **block = malloc(1200); block; block = malloc(1200)) {
    *block = last;
    last = block;
  }
  return last;
}

static void free_list(void **last) {
  while (last) {
    void **before = *last;
    free(last);
    last = before;
  }
}

/* OpenMP would end the process if it had to allocate. */
TEST(system_limits, kernels_run_when_the_heap_is_full) {
  SKIP_UNLESS_ALONE();
  SKIP_IF_SANITIZED();
  for (int threads = 1; threads <= 2; threads++) {
    const lq_context_options options = { sizeof options, .backend = "cpu", .comm = "single", .threads = threads };
    g_autoptr(lq_context) context = NULL;
    g_autoptr(lq_gauge) gauge = NULL;
    double before = 0, after = 0;
    struct rlimit limit;
    MUST(lq_context_new(&options, &context));
    MUST(lq_gauge_new(context, (int[]){ 4, 4, 4, 8 }, NULL, &gauge));
    MUST(lq_gauge_plaquette(gauge, &before, NULL, NULL));
    CU_ASSERT_FATAL(limit_address_space(0, &limit));
    void *beyond = mmap(NULL, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void **blocks = beyond == MAP_FAILED ? fill_heap() : NULL;
    const lq_status measured = lq_gauge_plaquette(gauge, &after, NULL, NULL), zeroed = lq_gauge_zero(gauge);
    free_list(blocks);
    CU_ASSERT_EQUAL(setrlimit(RLIMIT_AS, &limit), 0);
    if (beyond != MAP_FAILED) SKIP("this system does not enforce a limit on the address space");
    CU_ASSERT(measured == LQ_OK && zeroed == LQ_OK && before == 1 && after == 1);
  }
}
