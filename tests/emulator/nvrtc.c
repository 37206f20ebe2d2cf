/* A stand-in for NVRTC. g++ compiles the program into a shared object, whose bytes are the "cubin". */
#include <glib.h>
#include <glib/gstdio.h>
#include <nvrtc.h>
#include <stdbool.h>

struct _nvrtcProgram {
  GHashTable *files; /* text by name */
  char *log;
  char *image;
  size_t image_bytes;
};

static const char main_file[] = "emulated_program.cc";

static int setting(const char *name, int fallback) {
  const char *text = g_getenv(name);
  return text ? (int)g_ascii_strtoll(text, NULL, 10) : fallback;
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
  const int version = setting("LATTIQ_EMULATOR_NVRTC", 1300);
  *major = version / 100;
  *minor = version % 100;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
  *count = 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures) {
  architectures[0] = setting("LATTIQ_EMULATOR_TARGET", 90);
  return NVRTC_SUCCESS;
}

const char *nvrtcGetErrorString(nvrtcResult result) {
  return result == NVRTC_SUCCESS             ? "NVRTC_SUCCESS"
         : result == NVRTC_ERROR_COMPILATION ? "NVRTC_ERROR_COMPILATION"
                                             : "NVRTC_ERROR_INVALID_INPUT";
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *out, const char *source, const char *name G_GNUC_UNUSED, int count,
                               const char *const *headers, const char *const *names) {
  nvrtcProgram program = g_new0(struct _nvrtcProgram, 1);
  program->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  program->log = g_strdup("");
  for (int i = 0; i < count; i++) g_hash_table_insert(program->files, g_strdup(names[i]), g_strdup(headers[i]));
  g_hash_table_insert(program->files, g_strdup(main_file), g_strconcat(source, "\nEMULATOR_EXPORT(lq_entry)\n", NULL));
  *out = program;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  if (!*program) return NVRTC_ERROR_INVALID_PROGRAM;
  g_hash_table_unref((*program)->files);
  g_free((*program)->log);
  g_free((*program)->image);
  g_clear_pointer(program, g_free);
  return NVRTC_SUCCESS;
}

static bool write_files(GHashTable *files, const char *folder, GError **error) {
  GHashTableIter files_left;
  void *name = NULL;
  void *text = NULL;
  for (g_hash_table_iter_init(&files_left, files); g_hash_table_iter_next(&files_left, &name, &text);) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    if (!g_file_set_contents(path, text, -1, error)) return false;
  }
  return true;
}

static void remove_tree(const char *path) {
  g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
  for (const char *entry = NULL; listing && (entry = g_dir_read_name(listing));) {
    g_autofree char *child = g_build_filename(path, entry, NULL);
    remove_tree(child);
  }
  g_remove(path);
}

static bool compile_in(const char *folder, nvrtcProgram program, int count, const char *const *options,
                       GError **error) {
  /* A GPU faults on a misaligned access, so trap here too. */
  g_autoptr(GString) command =
    g_string_new("g++ -std=c++17 -O1 -w -shared -fPIC -Wl,-Bsymbolic -fno-semantic-interposition -fno-gnu-unique "
                 "-fno-exceptions -fno-strict-aliasing -fno-math-errno -nostdinc -nodefaultlibs -fsanitize=alignment "
                 "-fsanitize-undefined-trap-on-error -fno-extern-tls-init -march=native -ffp-contract=off -D__CUDACC__ "
                 "-D__CUDACC_RTC__ -I. -o module.so");
  for (int i = 0; i < count; i++) {
    g_autofree char *quoted = g_shell_quote(options[i]);
    if (g_str_has_prefix(options[i], "-D")) g_string_append_printf(command, " %s", quoted);
  }
  g_autofree char *builtins = g_shell_quote(EMULATOR_FOLDER "/builtins.cuh");
  g_string_append_printf(command, " -include %s %s -lm -lc -lgcc", builtins, main_file);

  g_auto(GStrv) words = NULL;
  g_autofree char *module = g_build_filename(folder, "module.so", NULL);
  int status = 0;
  return write_files(program->files, folder, error) && g_shell_parse_argv(command->str, NULL, &words, error) &&
         g_spawn_sync(folder, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &program->log, &status, error) &&
         status == 0 && g_file_get_contents(module, &program->image, &program->image_bytes, error);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
  g_autoptr(GError) error = NULL;
  g_autofree char *folder = g_dir_make_tmp("lattiq-emulator-XXXXXX", &error);
  g_clear_pointer(&program->log, g_free);
  g_clear_pointer(&program->image, g_free);
  const bool compiled = folder && compile_in(folder, program, count, options, &error);
  if (folder) remove_tree(folder);
  if (error) {
    g_free(program->log);
    program->log = g_strdup(error->message);
  }
  return compiled ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *bytes) {
  *bytes = strlen(program->log) + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
  memcpy(log, program->log, strlen(program->log) + 1);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *bytes) {
  *bytes = program->image_bytes;
  return program->image ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_PROGRAM;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *image) {
  if (!program->image) return NVRTC_ERROR_INVALID_PROGRAM;
  memcpy(image, program->image, program->image_bytes);
  return NVRTC_SUCCESS;
}
