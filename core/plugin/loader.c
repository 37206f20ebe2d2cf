#include "core/plugin/loader.h"

#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

static lq_status open_module(const char *path, const lq_plugin **out) {
  /* Bind now: a missing symbol should fail here, not an hour into the job. */
  void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (!module) return lq_fail(LQ_ERR_PLUGIN, "it cannot be loaded: %s", dlerror());
  const lq_plugin *(*entry)(void) = NULL;
  *(void **)&entry = dlsym(module, "lq_plugin_entry");
  dlclose(module);
  if (!entry) return lq_fail(LQ_ERR_PLUGIN, "it is no lattiq plugin: it does not export lq_plugin_entry");
  return lq_plugin_check(entry(), out);
}

/* A plugin's libraries may take the program's signals as they load: the UCX under an MPI takes SIGHUP. */
lq_status lq_plugin_load(const char *path, const lq_plugin **out) {
  static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU };
  LQ_TRY(lq_plugin_check_file(path));
  struct sigaction before[G_N_ELEMENTS(signals)];
  for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) (void)sigaction(signals[i], NULL, &before[i]);
  const lq_status status = open_module(path, out);
  for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) (void)sigaction(signals[i], &before[i], NULL);
  return status;
}

static bool is_of_kind(const lq_plugin *plugin, lq_plugin_kind kind) {
  return kind == LQ_ANY_PLUGIN || (kind == LQ_BACKEND_PLUGIN ? plugin->device != NULL : plugin->comm != NULL);
}

typedef struct choices {
  lq_plugin_kind kind;
  char names[LQ_MESSAGE_BYTES / 2];
} choices;

static void add_choice(void *data, const char *name, const char *path) {
  choices *found = data;
  const lq_plugin *plugin = NULL;
  if (lq_plugin_load(path, &plugin) == LQ_OK && plugin && is_of_kind(plugin, found->kind))
    LQ_APPEND(found->names, "%s%s", *found->names ? ", " : "", name);
}

static lq_status refuse_name(const char *name, lq_plugin_kind kind) {
  static const char *const kinds[] = { "communicator", "backend", "plugin" };
  choices found = { kind, "" };
  if (kind == LQ_COMM_PLUGIN) LQ_APPEND(found.names, "single");
  LQ_TRY(lq_plugin_visit_files(add_choice, &found));
  const char *names = *found.names ? found.names : "(none)";
  if (strchr(name, '/'))
    lq_fail(LQ_ERR_ARGUMENT, "there is no %s at %s; give another path, or choose from: %s", kinds[kind], name, names);
  else
    lq_fail(LQ_ERR_ARGUMENT,
            "there is no %s '%s'; choose from: %s; or install lattiq-%s.so, or add its folder to LATTIQ_PLUGIN_PATH",
            kinds[kind], name, names, name);
  return LQ_ERR_ARGUMENT;
}

lq_status lq_plugin_find(const char *name, lq_plugin_kind kind, const lq_plugin **out) {
  char located[PATH_MAX];
  const bool is_path = strchr(name, '/') != NULL;
  if (is_path ? access(name, F_OK) != 0 : !lq_plugin_locate(name, located)) return refuse_name(name, kind);
  const char *path = is_path ? name : located;
  const lq_status status = lq_plugin_load(path, out);
  if (status != LQ_OK) return lq_fail(status, "cannot use the plugin %s: %s", path, lq_last_error());
  return is_of_kind(*out, kind) ? LQ_OK : refuse_name(name, kind);
}
