/* Finding and choosing plugins, and what a bad one does to the others. tests/plugins/faulty.c has the faults. */
#include "tests/support/problem.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/stat.h>

/* A folder of this rank's own, at the front of the search path. */
typedef struct shelf {
  char *folder;
  fixture_variable path, backend, config;
  char *plugin;
  gsize bytes;
} shelf;

static shelf shelf_new(void) {
  shelf self = { .folder = g_dir_make_tmp("lattiq-XXXXXX", NULL) };
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *tests = g_path_get_dirname(program);
  g_autofree char *faulty = g_build_filename(tests, "plugins", ".libs", "lattiq-faulty.so", NULL);
  g_file_get_contents(faulty, &self.plugin, &self.bytes, NULL);
  g_autofree char *path = g_strconcat(self.folder, ":", g_getenv("LATTIQ_PLUGIN_PATH"), NULL);
  self.path = fixture_setenv("LATTIQ_PLUGIN_PATH", path);
  self.backend = fixture_setenv("LATTIQ_BACKEND", NULL);
  self.config = fixture_setenv("LATTIQ_CONFIG", "/dev/null");
  return self;
}

static void shelf_clear(shelf *self) {
  g_autoptr(GDir) listing = g_dir_open(self->folder, 0, NULL);
  for (const char *entry = NULL; (entry = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(self->folder, entry, NULL);
    g_remove(path);
  }
  g_rmdir(self->folder);
  fixture_restore(&self->path);
  fixture_restore(&self->backend);
  fixture_restore(&self->config);
  g_free(self->folder);
  g_free(self->plugin);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(shelf, shelf_clear)

static const char unbuilt[] = "plugins/.libs/lattiq-faulty.so is not beside the test program";

static char *plugin_path(const shelf *self, const char *name) {
  return g_strdup_printf("%s/lattiq-%s.so", self->folder, name);
}

static void put_bytes(const shelf *self, const char *name, const char *bytes, size_t count) {
  g_autofree char *path = plugin_path(self, name);
  CU_ASSERT(g_file_set_contents(path, bytes, (gssize)count, NULL));
}

static void put(const shelf *self, const char *fault) { put_bytes(self, fault, self->plugin, self->bytes); }

/* A copy in which a name that the dynamic linker reads starts with another letter. */
static void put_altered(const shelf *self, const char *name, const char *word) {
  g_autofree char *copy = memcpy(g_malloc(self->bytes), self->plugin, self->bytes);
  char *found = memmem(copy, self->bytes, word, strlen(word));
  CU_ASSERT_PTR_NOT_NULL(found);
  if (found) *found = 'Q';
  put_bytes(self, name, copy, self->bytes);
}

static lq_status start(const char *backend, lq_context **out) {
  const lq_context_options options = { sizeof options, .backend = backend, .comm = "single" };
  return lq_context_new(&options, out);
}

static bool starts(const char *backend, const char *want) {
  g_autoptr(lq_context) context = NULL;
  return start(backend, &context) == LQ_OK && strcmp(lq_context_backend(context), want) == 0;
}

static void note_reason(void *reasons, const lq_plugin_report *report) {
  CU_ASSERT(report->usable == !report->reason);
  g_hash_table_insert(reasons, g_strdup(report->name), g_strdup(report->usable ? "usable" : report->reason));
}

static GHashTable *survey(void) {
  GHashTable *reasons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  CU_ASSERT_EQUAL(lq_plugins_survey(note_reason, reasons), LQ_OK);
  return reasons;
}

TEST(loader, a_bad_plugin_is_reported_and_spoils_no_other) {
  static const char *const cases[][2] = {
    { "abi", "ABI 2" },
    { "table-abi", "stencil table has ABI 2" },
    { "short", "field table is too short" },
    { "long", "stencil table is longer" },
    { "short-optional", "kernel table is too short" },
    { "empty", "field.algebra is empty" },
    { "no-table", "no stencil table" },
    { "null", "no plugin table" },
    { "absent", "no such accelerator" },
    { "boasting", "stencil.fifth" },
    { "no-library", "Qibc.so" },
    { "no-entry", "lq_plugin_entry" },
    { "text", "cannot be loaded" },
    { "blank", "cannot be loaded" },
    { "cut", "cut short" },
    { "pipe", "not a regular file" },
  };
  g_auto(shelf) s = shelf_new();
  if (!s.plugin) SKIP(unbuilt);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) put(&s, cases[i][0]);
  put(&s, "eager");
  put_altered(&s, "no-library", "libc.so");
  put_altered(&s, "no-entry", "lq_plugin_entry");
  put_bytes(&s, "text", "a note\n", 7);
  put_bytes(&s, "blank", "", 0);
  put_bytes(&s, "cut", s.plugin, 5000);
  g_autofree char *pipe = plugin_path(&s, "pipe");
  CU_ASSERT(g_remove(pipe) == 0 && mkfifo(pipe, 0600) == 0);

  g_autoptr(GHashTable) reasons = survey();
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *reason = g_hash_table_lookup(reasons, cases[i][0]);
    AT_MOST(!reason || !strstr(reason, cases[i][1]), 0, "the report on %s is '%s'", cases[i][0], reason ? reason : "");
    lq_context *context = NULL;
    REFUSED(start(cases[i][0], &context), strcmp(cases[i][0], "absent") ? LQ_ERR_PLUGIN : LQ_ERR_DEVICE, cases[i][1]);
    CU_ASSERT_PTR_NULL(context);
  }
  CU_ASSERT(g_strcmp0(g_hash_table_lookup(reasons, "cpu"), "usable") == 0);
  CU_ASSERT(starts("cpu", "cpu"));
  CU_ASSERT(starts(NULL, "eager"));
}

TEST(loader, the_order_is_argument_environment_file_best) {
  static const char setting[] = "[lattiq]\nbackend=filed\n";
  g_auto(shelf) s = shelf_new();
  if (!s.plugin) SKIP(unbuilt);
  put(&s, "named");
  put(&s, "variable");
  put(&s, "filed");
  g_autoptr(lq_context) context = NULL;
  MUST(start(NULL, &context));
  CU_ASSERT(g_strv_contains((const char *[]){ "cpu", "cuda", NULL }, lq_context_backend(context)));
  put(&s, "eager");
  CU_ASSERT(starts(NULL, "eager"));

  g_autofree char *file = g_build_filename(s.folder, "lattiq.conf", NULL);
  CU_ASSERT(g_file_set_contents(file, setting, -1, NULL));
  g_setenv("LATTIQ_CONFIG", file, TRUE);
  CU_ASSERT(starts(NULL, "filed"));
  g_setenv("LATTIQ_BACKEND", "variable", TRUE);
  CU_ASSERT(starts(NULL, "variable"));
  CU_ASSERT(starts("named", "named"));

  lq_context *none = NULL;
  g_setenv("LATTIQ_BACKEND", "unheard-of", TRUE);
  REFUSED(start(NULL, &none), LQ_ERR_ARGUMENT, "named, variable");
  REFUSED(start("/nowhere/lattiq-x.so", &none), LQ_ERR_ARGUMENT, "/nowhere");
}

TEST(loader, a_lack_of_memory_does_not_change_the_backend) {
  g_auto(shelf) s = shelf_new();
  if (!s.plugin) SKIP(unbuilt);
  put(&s, "full");
  g_autoptr(lq_context) context = NULL;
  REFUSED(start(NULL, &context), LQ_ERR_MEMORY, "the full backend cannot run: another job");
}

TEST(loader, a_plugin_does_not_take_the_programs_signals) {
  g_auto(shelf) s = shelf_new();
  if (!s.plugin) SKIP(unbuilt);
  put(&s, "grasping");
  struct sigaction outside;
  struct sigaction after;
  sigaction(SIGHUP, &(struct sigaction){ .sa_handler = SIG_DFL }, &outside);
  CU_ASSERT(starts("grasping", "grasping"));
  sigaction(SIGHUP, &outside, &after);
  CU_ASSERT(after.sa_handler == SIG_DFL);
}

TEST(loader, an_earlier_folder_hides_a_later_one) {
  g_auto(shelf) s = shelf_new();
  if (!s.plugin) SKIP(unbuilt);
  put_bytes(&s, "cpu", "a note\n", 7);
  lq_context *context = NULL;
  REFUSED(start("cpu", &context), LQ_ERR_PLUGIN, s.folder);
}

TEST(loader, never_looks_in_the_working_directory) {
  static const char *const paths[] = { "", ":", "/nowhere:", "::/nowhere" };
  g_auto(shelf) s = shelf_new();
  if (!s.plugin) SKIP(unbuilt);
  put(&s, "eager");
  g_autofree char *before = g_get_current_dir();
  CU_ASSERT(g_chdir(s.folder) == 0);
  for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
    g_setenv("LATTIQ_PLUGIN_PATH", paths[i], TRUE);
    CU_ASSERT(!starts(NULL, "eager") && !starts("eager", "eager") && !starts("lattiq-eager.so", "eager"));
  }
  CU_ASSERT(starts("./lattiq-eager.so", "eager"));
  CU_ASSERT(g_chdir(before) == 0);
}

/* The core composes the slots that the example lacks, and the cpu plugin builds its links and clover term. */
TEST(vendor, the_example_backend_solves_with_the_required_slots) {
  g_auto(shelf) s = shelf_new();
  if (!s.plugin) SKIP(unbuilt);
  put(&s, "example");
  g_setenv("LATTIQ_BACKEND", "example", TRUE);
  g_auto(fixture_variable) comm = fixture_setenv("LATTIQ_COMM", "single");
  g_auto(fixture_variable) halo = fixture_setenv("LATTIQ_SELF_HALO", NULL);
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_get(CLOVER, problem_solver_size, NAIVE_SMOOTH, 2), (rig_options){ 0 }));
  for (int form = 0; form < FORMS; form++) rig_check(&r, form, form % 2, 64, naive_tolerance(64));
  for (lq_method method = LQ_METHOD_CG; method <= LQ_METHOD_BICGSTAB; method++) {
    g_autofree naive_field *solution = NULL;
    MUST(rig_solve(&r, r.problem->in, (lq_solve_options){ .method = method }, NULL, &solution));
    AT_MOST(rig_residual(&r, r.problem->in, solution), 1e-10, "%s", lq_method_name(method));
  }
  CU_ASSERT(fixture_logged(r.log, "the cpu plugin is used"));

  g_autofree naive_field *solution = NULL;
  REFUSED(rig_solve(&r, r.problem->in, (lq_solve_options){ .inner_precision = 32 }, NULL, &solution),
          LQ_ERR_UNSUPPORTED, "32-bits");
  static const struct {
    problem_action action;
    unsigned self_halo;
    const char *word;
  } lacks[] = { { TWISTED_MASS, 0, "twisted-mass" },
                { ANGLES, 0, "complex-phases" },
                { ADJOINT, 0, "representations" },
                { GPARITY_X, 0, "g-parity" },
                { SHAMIR, 0, "domain-wall" },
                { STAGGERED, 0, "staggered" },
                { WILSON, 8, "halo" } };
  for (size_t i = 0; i < G_N_ELEMENTS(lacks); i++) {
    g_auto(rig) other = { 0 };
    problem *task = problem_get(lacks[i].action, problem_solver_size, NAIVE_UNIT, 1);
    REFUSED(rig_init(&other, task, (rig_options){ .self_halo = lacks[i].self_halo }), LQ_ERR_UNSUPPORTED,
            lacks[i].word);
  }
}
