/* FUZZ_TARGET names the target, and FUZZ_WORK a folder that holds corpus/ and scratch/. Without the first, the program
 * lists its targets. */
#include "tests/fuzz/fuzz.h"

#include <lattiq/lattiq.h>
#include <stdio.h>
#include <unistd.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static fuzz_target targets[32];
static size_t target_count;
static const fuzz_target *running;
static lq_context *context;
static char *scratch;

/* Scratch files need not reach the disk, and a target that writes one would do little else than wait for it. */
int fsync(G_GNUC_UNUSED int fd) { return 0; }

void fuzz_register(fuzz_target target) {
  FUZZ_CHECK(target_count < G_N_ELEMENTS(targets));
  targets[target_count++] = target;
}

void fuzz_check(bool holds, const char *text) {
  if (holds) return;
  fprintf(stderr, "failed: %s\nthe library's last error: %s\n", text, lq_last_error());
  abort();
}

bool fuzz_accepted(lq_status status) {
  FUZZ_CHECK(status == LQ_OK || (status <= LQ_ERR_UNSUPPORTED && *lq_last_error()));
  return status == LQ_OK;
}

const char *fuzz_name(void) { return running->name; }
lq_context *fuzz_context(void) { return context; }
const char *fuzz_folder(void) { return scratch; }

lq_gauge *fuzz_gauge(void) {
  lq_gauge *gauge = NULL;
  FUZZ_MUST(lq_gauge_new(context, (const int[]){ 2, 2, 2, 2 }, NULL, &gauge));
  FUZZ_MUST(lq_gauge_randomize(gauge, 1));
  return gauge;
}

const char *fuzz_seed_path(void) {
  static char path[4096];
  static int number;
  g_snprintf(path, sizeof path, "%s/corpus/seed-%d", g_getenv("FUZZ_WORK"), number++);
  return path;
}

void fuzz_seed_text(const char *text) { FUZZ_MUST(lq_file_replace(context, fuzz_seed_path(), text, strlen(text))); }

const char *fuzz_file(const char *name, const char *bytes, size_t count) {
  static char path[4096];
  g_snprintf(path, sizeof path, "%s/%s", scratch, name);
  remove(path); /* truncating it instead would make some file systems flush it */
  FILE *file = fopen(path, "wb");
  FUZZ_CHECK(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);
  return path;
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc,
                         G_GNUC_UNUSED char ***argv) { /* NOLINT(readability-non-const-parameter) */
  const char *name = g_getenv("FUZZ_TARGET");
  for (size_t i = 0; i < target_count; i++) {
    if (!name) puts(targets[i].name);
    if (g_strcmp0(name, targets[i].name) == 0) running = &targets[i];
  }
  if (!name) exit(0);
  FUZZ_CHECK(running && g_getenv("FUZZ_WORK"));
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  scratch = g_build_filename(g_getenv("FUZZ_WORK"), "scratch", NULL);
  const lq_context_options options = { sizeof options, .backend = "cpu", .comm = "single", .threads = 1 };
  FUZZ_MUST(lq_context_new(&options, &context));
  running->write_seeds();
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *bytes = g_malloc0(size + 1);
  if (size > 0) memcpy(bytes, data, size);
  running->try_input(bytes, size);
  return 0;
}
