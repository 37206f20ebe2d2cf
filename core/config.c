/* GKeyFile does not read this file: it refuses a byte-order mark, minds letter case and gives no line numbers. */
#include "core/config.h"

#include "core/memory.h"
#include "core/plugin/loader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BYTES = 1 << 16 };

const char *lq_environment(const char *name) {
  const char *value = g_getenv(name);
  return value && *value ? value : NULL;
}

/* UTF-8 with no byte-order mark, or NULL if the bytes are no text. Windows also saves text as UTF-16. */
static char *decode(const char *bytes, size_t count) {
  if (count >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0))
    return g_convert(bytes, (gssize)count, "UTF-8", "UTF-16", NULL, NULL, NULL);
  const size_t mark = count >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  return memchr(bytes, 0, count) ? NULL : g_utf8_make_valid(bytes + mark, (gssize)(count - mark));
}

/* Also the spaces that come with text copied from a web page. */
static char *trim(char *text) {
  while (*text && g_unichar_isspace(g_utf8_get_char(text))) text = g_utf8_next_char(text);
  for (char *last = g_utf8_find_prev_char(text, text + strlen(text)); last && g_unichar_isspace(g_utf8_get_char(last));
       last = g_utf8_find_prev_char(text, last))
    *last = '\0';
  return text;
}

static char *unquote(char *value) {
  const size_t length = strlen(value);
  if (length < 2 || !strchr("\"'", value[0]) || value[length - 1] != value[0]) return value;
  value[length - 1] = '\0';
  return trim(value + 1);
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

/* A plugin's name in the letter case of its file. */
static char *plugin_name(const char *value) {
  spelling word = { value, "" };
  return lq_plugin_visit_files(match_name, &word) == LQ_OK && *word.found ? g_strdup(word.found)
                                                                          : g_ascii_strdown(value, -1);
}

static lq_status take_setting(lq_config *config, const char *where, char *line) {
  char *equals = strchr(line, '=');
  if (!equals) return lq_fail(LQ_ERR_INPUT, "%s: '%.80s' is no setting; write one such as backend=cpu", where, line);
  *equals = '\0';
  const char *key = trim(line);
  char **setting = g_ascii_strcasecmp(key, "backend") == 0 ? &config->backend
                   : g_ascii_strcasecmp(key, "comm") == 0  ? &config->comm
                                                           : NULL;
  if (!setting)
    return lq_fail(LQ_ERR_INPUT, "%s: the key '%.80s' is unknown; the keys are backend and comm", where, key);
  char *value = unquote(trim(equals + 1));
  if (!*value) return lq_fail(LQ_ERR_INPUT, "%s: %s has no value; give one, or remove the line", where, key);
  g_free(*setting);
  *setting = plugin_name(value);
  return LQ_OK;
}

/* Say whether the line opens our section. */
static bool take_section(lq_config *config, const char *where, char *line) {
  line[strlen(line) - 1] = '\0';
  const char *name = trim(line + 1);
  if (g_ascii_strcasecmp(name, "lattiq") == 0) return true;
  if (!config->warning)
    config->warning = g_strdup_printf("%s: the section [%.80s] is skipped; settings go under [lattiq]", where, name);
  return false;
}

lq_status lq_config_parse(lq_config *config, const char *path, const char *bytes, size_t count) {
  g_autofree char *text = decode(bytes, count);
  if (!text) return lq_fail(LQ_ERR_INPUT, "the configuration file %s is not text; save it as UTF-8", path);
  bool ours = true;
  int number = 1;
  for (char *next = text; *next; number++) {
    char *line = next;
    next += strcspn(next, "\r\n");
    next += g_str_has_prefix(next, "\r\n") ? 2 : *next != '\0';
    line[strcspn(line, "#;\r\n")] = '\0';
    line = trim(line);
    if (!*line) continue;
    g_autofree char *where = g_strdup_printf("the configuration file %s, line %d", path, number);
    if (*line == '[' && g_str_has_suffix(line, "]"))
      ours = take_section(config, where, line);
    else if (ours)
      LQ_TRY(take_setting(config, where, line));
  }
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
