/* The search path of plugins. Locating one by name allocates nothing, so that a rank that is out of memory can still
 * load the communicator and tell the others. */
#include "core/plugin/config.h"
#include "core/plugin/loader.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <sys/stat.h>

static const char prefix[] = "lattiq-";
static const char suffix[] = ".so";

/* Folder number @p index: those of LATTIQ_PLUGIN_PATH, then the one beside the library. False past the last. */
static bool folder_at(int index, char folder[PATH_MAX]) {
  for (const char *rest = lq_environment("LATTIQ_PLUGIN_PATH"); rest && *rest;) {
    const size_t length = strcspn(rest, ":");
    /* An empty entry does not mean the working directory. */
    if (length > 0 && length < PATH_MAX && index-- == 0) {
      g_strlcpy(folder, rest, length + 1);
      return true;
    }
    rest += length + (rest[length] == ':');
  }
  Dl_info library;
  if (index > 0 || !dladdr(prefix, &library) || !library.dli_fname || !realpath(library.dli_fname, folder))
    return false;
  *strrchr(folder, '/') = '\0';
  return g_strlcat(folder, "/lattiq", PATH_MAX) < PATH_MAX;
}

/* The number of the first folder that has this plugin, or -1. */
static int locate(const char *name, char path[PATH_MAX]) {
  for (int index = 0; folder_at(index, path); index++) {
    struct stat facts;
    lq_printf_onto(path, PATH_MAX, "%s%s%s%s", g_str_has_suffix(path, "/") ? "" : "/", prefix, name, suffix);
    if (strlen(path) < PATH_MAX - 1 && lstat(path, &facts) == 0) return index;
  }
  return -1;
}

bool lq_plugin_locate(const char *name, char path[PATH_MAX]) { return locate(name, path) >= 0; }

static int is_plugin(const struct dirent *entry) {
  return g_str_has_prefix(entry->d_name, prefix) && g_str_has_suffix(entry->d_name, suffix);
}

/* Not alphasort(), which depends on the locale. */
static int by_name(const struct dirent **a, const struct dirent **b) { return strcmp((*a)->d_name, (*b)->d_name); }

lq_status lq_plugin_visit_files(lq_plugin_file_fn visit, void *user) {
  char folder[PATH_MAX];
  char path[PATH_MAX];
  for (int index = 0; folder_at(index, folder); index++) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_plugin, by_name);
    /* A folder may be absent or private. One that was passed over for a shortage would change the backend quietly. */
    if (count < 0 && (errno == ENOMEM || errno == EMFILE || errno == ENFILE))
      return lq_fail(errno == ENOMEM ? LQ_ERR_MEMORY : LQ_ERR_PLUGIN, "cannot look for plugins in %s: %s", folder,
                     strerror(errno));
    for (int i = 0; i < count; i++) {
      char *name = entries[i]->d_name + strlen(prefix);
      name[strlen(name) - strlen(suffix)] = '\0';
      if (locate(name, path) == index) visit(user, name, path);
      free(entries[i]);
    }
    free(entries);
  }
  return LQ_OK;
}
