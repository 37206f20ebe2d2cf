#include "core/config.h"

const char *lq_environment(const char *name) {
  const char *value = g_getenv(name);
  return value && *value ? value : NULL;
}

static char *find_file(void) {
  if (lq_environment("LATTIQ_CONFIG")) return g_strdup(lq_environment("LATTIQ_CONFIG"));
  const char *const *system = g_get_system_config_dirs();
  for (const char *folder = g_get_user_config_dir(); folder; folder = *system++) {
    g_autofree char *path = g_build_filename(folder, "lattiq", "lattiq.conf", NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) return g_steal_pointer(&path);
  }
  return NULL;
}

lq_status lq_config_read(lq_config *config) {
  g_autofree char *path = find_file();
  if (!path) return LQ_OK;
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_autoptr(GError) error = NULL;
  if (!g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, &error))
    return lq_fail(LQ_ERR_INPUT, "cannot read the configuration file %s: %s", path, error->message);
  config->backend = g_key_file_get_string(file, "lattiq", "backend", NULL);
  config->comm = g_key_file_get_string(file, "lattiq", "comm", NULL);
  return LQ_OK;
}

void lq_config_clear(lq_config *config) {
  g_clear_pointer(&config->backend, g_free);
  g_clear_pointer(&config->comm, g_free);
}
