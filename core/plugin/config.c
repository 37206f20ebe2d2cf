#include "core/plugin/config.h"

#include "core/plugin/loader.h"
#include "core/runtime/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define IN_FILE "the configuration file %s: "

enum { MOST_BYTES = 1 << 16 };

const char *lq_environment(const char *name) {
  const char *value = g_getenv(name);
  return value && *value ? value : NULL;
}

/* The same settings as GKeyFile wants them: under a section, with no byte-order mark, no comment after a value, and
 * plain spaces for those that come with text copied from a web page. NULL if they are not UTF-8. */
static char *plain_text(const char *bytes, size_t count) {
  g_autofree char *saved = g_strndup(bytes, count);
  if (strlen(saved) < count) return NULL;
  g_auto(GStrv) lines = g_strsplit_set(saved + (g_str_has_prefix(saved, "\xEF\xBB\xBF") ? 3 : 0), "\r\n", -1);
  g_autoptr(GString) text = g_string_new("[lattiq]\n");
  for (char **line = lines; *line; line++) g_string_append_printf(text, "%.*s\n", (int)strcspn(*line, "#;"), *line);
  return g_utf8_validate(text->str, -1, NULL) ? g_utf8_normalize(text->str, -1, G_NORMALIZE_NFKC) : NULL;
}

static char *unquote(char *value) {
  const size_t length = strlen(g_strstrip(value));
  if (length < 2 || !strchr("\"'", value[0]) || value[length - 1] != value[0]) return value;
  value[length - 1] = '\0';
  return g_strstrip(value + 1);
}

typedef struct spelling {
  const char *given;
  char found[NAME_MAX + 1];
} spelling;

static void match_name(void *data, const char *name, G_GNUC_UNUSED const char *path) {
  spelling *word = data;
  if (strcmp(name, word->given) == 0 || (!*word->found && g_ascii_strcasecmp(name, word->given) == 0))
    g_strlcpy(word->found, name, sizeof word->found);
}

/* A plugin's name in the letter case of its file. A path stays as it is. */
static char *plugin_name(const char *value) {
  if (strchr(value, '/')) return g_strdup(value);
  spelling word = { value, "" };
  return lq_plugin_visit_files(match_name, &word) == LQ_OK && *word.found ? g_strdup(word.found)
                                                                          : g_ascii_strdown(value, -1);
}

static lq_status take_setting(lq_config *config, const char *path, const char *key, char *text) {
  char **setting = g_ascii_strcasecmp(key, "backend") == 0 ? &config->backend
                   : g_ascii_strcasecmp(key, "comm") == 0  ? &config->comm
                                                           : NULL;
  if (!setting)
    return lq_fail(LQ_ERR_INPUT, IN_FILE "the key '%.80s' is unknown; the keys are backend and comm", path, key);
  const char *value = unquote(text);
  if (!*value) return lq_fail(LQ_ERR_INPUT, IN_FILE "%s has no value; give one, or remove the line", path, key);
  g_free(*setting);
  *setting = plugin_name(value);
  return LQ_OK;
}

static lq_status take_section(lq_config *config, const char *path, GKeyFile *file, const char *section) {
  g_autofree char *name = g_strstrip(g_strdup(section));
  if (g_ascii_strcasecmp(name, "lattiq") != 0) {
    if (!config->warning)
      config->warning =
        g_strdup_printf(IN_FILE "the section [%.80s] is skipped; settings go under [lattiq]", path, name);
    return LQ_OK;
  }
  g_auto(GStrv) keys = g_key_file_get_keys(file, section, NULL, NULL);
  for (char **key = keys; *key; key++) {
    g_autofree char *text = g_key_file_get_value(file, section, *key, NULL);
    LQ_TRY(take_setting(config, path, *key, text));
  }
  return LQ_OK;
}

lq_status lq_config_parse(lq_config *config, const char *path, const char *bytes, size_t count) {
  g_autofree char *text = plain_text(bytes, count);
  if (!text) return lq_fail(LQ_ERR_INPUT, "the configuration file %s is not UTF-8 text; save it as UTF-8", path);
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_autoptr(GError) error = NULL;
  /* Without this flag, a key such as backend[0] would be dropped in silence. */
  if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_KEEP_TRANSLATIONS, &error))
    return lq_fail(LQ_ERR_INPUT, IN_FILE "%.400s; write settings such as backend=cpu", path, error->message);
  g_auto(GStrv) sections = g_key_file_get_groups(file, NULL);
  for (char **section = sections; *section; section++) LQ_TRY(take_section(config, path, file, *section));
  return LQ_OK;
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

/* Anything else could make a read wait for ever. /dev/null is the usual way to say that there is no file. */
static const char *refuse_special(const char *path) {
  struct stat file;
  struct stat null;
  if (stat(path, &file) != 0) return g_strerror(errno);
  if (S_ISREG(file.st_mode) || (S_ISCHR(file.st_mode) && stat("/dev/null", &null) == 0 && file.st_rdev == null.st_rdev))
    return NULL;
  return S_ISDIR(file.st_mode) ? g_strerror(EISDIR) : "it is not a regular file";
}

/* Up to @p room bytes. Returns NULL, or why not. */
static const char *read_start(const char *path, char *bytes, size_t room, size_t *count) {
  const char *refusal = refuse_special(path);
  if (refusal) return refusal;
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return g_strerror(errno);
  int error = 0;
  while (*count < room && !error) {
    const ssize_t got = read(descriptor, bytes + *count, room - *count);
    if (got == 0) break;
    if (got > 0) *count += (size_t)got;
    if (got < 0 && errno != EINTR) error = errno;
  }
  close(descriptor);
  return error ? g_strerror(error) : NULL;
}

lq_status lq_config_read(lq_config *config) {
  g_autofree char *path = find_file();
  if (!path) return LQ_OK;
  g_autofree char *bytes = NULL;
  LQ_TRY(LQ_NEW_LOCAL(bytes, MOST_BYTES + 1));
  size_t count = 0;
  const char *error = read_start(path, bytes, MOST_BYTES + 1, &count);
  if (error) return lq_fail(LQ_ERR_INPUT, "cannot read the configuration file %s: %s", path, error);
  if (count > MOST_BYTES)
    return lq_fail(LQ_ERR_INPUT, "the configuration file %s is longer than the limit of %d bytes", path, MOST_BYTES);
  return lq_config_parse(config, path, bytes, count);
}

void lq_config_clear(lq_config *config) {
  g_clear_pointer(&config->backend, g_free);
  g_clear_pointer(&config->comm, g_free);
  g_clear_pointer(&config->warning, g_free);
}
