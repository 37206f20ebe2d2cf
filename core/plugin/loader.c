#include "core/plugin/loader.h"

#include "core/config.h"

#include <dlfcn.h>

static const char prefix[] = "lattiq-";
static const char suffix[] = ".so";

static void plugin_file_free(void *data) {
  lq_plugin_file *file = data;
  g_free(file->name);
  g_free(file->path);
  g_free(file);
}

static gboolean has_name(gconstpointer file, gconstpointer name) {
  return strcmp(((const lq_plugin_file *)file)->name, name) == 0;
}

static gint by_name(gconstpointer a, gconstpointer b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static void add_folder(GPtrArray *files, const char *folder) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
  for (const char *entry = NULL; listing && (entry = g_dir_read_name(listing));)
    if (g_str_has_prefix(entry, prefix) && g_str_has_suffix(entry, suffix)) g_ptr_array_add(entries, g_strdup(entry));
  g_ptr_array_sort(entries, by_name);
  for (guint i = 0; i < entries->len; i++) {
    const char *entry = g_ptr_array_index(entries, i);
    g_autofree char *name = g_strndup(entry + strlen(prefix), strlen(entry) - strlen(prefix) - strlen(suffix));
    if (g_ptr_array_find_with_equal_func(files, name, has_name, NULL)) continue;
    lq_plugin_file *file = g_new(lq_plugin_file, 1);
    *file = (lq_plugin_file){ g_steal_pointer(&name), g_build_filename(folder, entry, NULL) };
    g_ptr_array_add(files, file);
  }
}

GPtrArray *lq_plugin_files(void) {
  GPtrArray *files = g_ptr_array_new_with_free_func(plugin_file_free);
  const char *search = lq_environment("LATTIQ_PLUGIN_PATH");
  g_auto(GStrv) folders = g_strsplit(search ? search : "", ":", -1);
  for (char **folder = folders; *folder; folder++)
    if (**folder) add_folder(files, *folder); /* an empty entry does not mean the working directory */

  Dl_info library;
  if (dladdr(prefix, &library) && library.dli_fname) {
    g_autofree char *resolved = realpath(library.dli_fname, NULL);
    g_autofree char *parent = g_path_get_dirname(resolved ? resolved : "/");
    g_autofree char *folder = g_build_filename(parent, "lattiq", NULL);
    add_folder(files, folder);
  }
  return files;
}

lq_status lq_plugin_load(const char *path, const lq_plugin **out) {
  LQ_TRY(lq_plugin_check_file(path));
  /* Bind now: a missing symbol should fail here, not an hour into the job. */
  void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (!module) return lq_fail(LQ_ERR_PLUGIN, "it cannot be loaded: %s", dlerror());
  const lq_plugin *(*entry)(void) = NULL;
  *(void **)&entry = dlsym(module, "lq_plugin_entry");
  dlclose(module);
  if (!entry) return lq_fail(LQ_ERR_PLUGIN, "it is no lattiq plugin: it does not export lq_plugin_entry");
  *out = entry();
  return lq_plugin_check(*out);
}

typedef enum plugin_kind { COMMUNICATOR, BACKEND, ANY_KIND } plugin_kind;

static bool is_of_kind(const lq_plugin *plugin, plugin_kind kind) {
  return kind == ANY_KIND || (kind == BACKEND ? plugin->device != NULL : plugin->comm != NULL);
}

static lq_status refuse_name(const GPtrArray *files, const char *name, plugin_kind kind) {
  static const char *const kinds[] = { "communicator", "backend", "plugin" };
  g_autoptr(GString) names = g_string_new(kind == COMMUNICATOR ? "single" : "");
  for (guint i = 0; i < files->len; i++) {
    const lq_plugin_file *file = g_ptr_array_index(files, i);
    const lq_plugin *plugin = NULL;
    if (lq_plugin_load(file->path, &plugin) == LQ_OK && plugin && is_of_kind(plugin, kind))
      g_string_append_printf(names, "%s%s", names->len ? ", " : "", file->name);
  }
  const char *choices = names->len ? names->str : "(none)";
  if (strchr(name, '/'))
    lq_fail(LQ_ERR_ARGUMENT, "there is no %s at %s; give another path, or choose from: %s", kinds[kind], name, choices);
  else
    lq_fail(LQ_ERR_ARGUMENT,
            "there is no %s '%s'; choose from: %s; or install lattiq-%s.so, or add its folder to LATTIQ_PLUGIN_PATH",
            kinds[kind], name, choices, name);
  return LQ_ERR_ARGUMENT;
}

static lq_status find(const char *name, plugin_kind kind, const lq_plugin **out) {
  g_autoptr(GPtrArray) files = lq_plugin_files();
  const bool is_path = strchr(name, '/') != NULL;
  guint index = 0;
  if (is_path ? !g_file_test(name, G_FILE_TEST_EXISTS)
              : !g_ptr_array_find_with_equal_func(files, name, has_name, &index))
    return refuse_name(files, name, kind);
  const char *path = is_path ? name : ((const lq_plugin_file *)g_ptr_array_index(files, index))->path;
  const lq_status status = lq_plugin_load(path, out);
  if (status != LQ_OK) return lq_fail(status, "cannot use the plugin %s: %s", path, lq_last_error());
  return is_of_kind(*out, kind) ? LQ_OK : refuse_name(files, name, kind);
}

lq_status lq_plugin_find(const char *name, bool backend, const lq_plugin **out) {
  return find(name, backend ? BACKEND : COMMUNICATOR, out);
}

lq_status lq_plugin_find_any(const char *name, const lq_plugin **out) { return find(name, ANY_KIND, out); }
