/* An entry is the file KEY.KIND: a line with the format's version, the SHA-256 of the key and the contents, and then
 * the contents. */
#include "core/driver/cache.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

static const char magic[] = "lattiq cache 1 ";
enum { DIGEST_LENGTH = 64, HEADER_BYTES = sizeof magic + DIGEST_LENGTH, LARGEST_ENTRY = 8 << 20 };

/* What is in the cache gets run, so nobody else may be able to change it. */
static bool is_private(const GStatBuf *status) {
  return (status->st_uid == geteuid() || status->st_uid == 0) && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

char *lq_cache_folder(const lq_host *host) {
  const char *given = g_getenv("LATTIQ_CACHE");
  g_autofree char *folder =
    given && *given ? g_strdup(given) : g_build_filename(g_get_user_cache_dir(), "lattiq", NULL);
  GStatBuf status;
  if (g_mkdir_with_parents(folder, 0700) != 0 || g_stat(folder, &status) != 0)
    host->log(host, LQ_LOG_WARNING,
              "the kernel cache %s cannot be made, so every run compiles anew; set LATTIQ_CACHE to another folder",
              folder);
  else if (!is_private(&status))
    host->log(host, LQ_LOG_WARNING,
              "other users can write to the kernel cache %s, so it is not used; chmod go-w it, or set LATTIQ_CACHE",
              folder);
  else
    return g_steal_pointer(&folder);
  return NULL;
}

static char *header_for(const char *key, const void *data, size_t bytes) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_checksum_update(checksum, (const guchar *)key, -1);
  g_checksum_update(checksum, data, (gssize)bytes);
  return g_strconcat(magic, g_checksum_get_string(checksum), "\n", NULL);
}

static char *path_for(const char *folder, const char *key, const char *kind) {
  return g_strdup_printf("%s/%s.%s", folder, key, kind);
}

/* The checks are made on the open file, which nobody can swap for another. A pipe must not block. */
static GBytes *read_private(const char *path) {
  const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return NULL;
  GStatBuf status;
  const bool trusted =
    fstat(file, &status) == 0 && S_ISREG(status.st_mode) && is_private(&status) && status.st_size <= LARGEST_ENTRY;
  g_autofree char *contents = trusted ? g_try_malloc((size_t)status.st_size) : NULL;
  const bool whole = contents && read(file, contents, (size_t)status.st_size) == status.st_size;
  close(file);
  return whole ? g_bytes_new_take(g_steal_pointer(&contents), (size_t)status.st_size) : NULL;
}

GBytes *lq_cache_read(const char *folder, const char *key, const char *kind) {
  if (!folder) return NULL;
  g_autofree char *path = path_for(folder, key, kind);
  g_autoptr(GBytes) entry = read_private(path);
  gsize bytes = 0;
  const char *contents = entry ? g_bytes_get_data(entry, &bytes) : NULL;
  if (bytes < HEADER_BYTES) return NULL;
  g_autofree char *header = header_for(key, contents + HEADER_BYTES, bytes - HEADER_BYTES);
  /* A copy, because the driver wants its code aligned. */
  return memcmp(header, contents, HEADER_BYTES) == 0 ? g_bytes_new(contents + HEADER_BYTES, bytes - HEADER_BYTES)
                                                     : NULL;
}

bool lq_cache_write(const char *folder, const char *key, const char *kind, const void *data, size_t bytes) {
  if (!folder) return false;
  g_autofree char *path = path_for(folder, key, kind);
  g_autofree char *header = header_for(key, data, bytes);
  g_autoptr(GString) entry = g_string_append_len(g_string_new(header), data, (gssize)bytes);
  /* g_file_set_contents() would let the umask decide, and an entry that the group can write is never read. */
  g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
  const int file = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0644);
  if (file < 0) return false;
  const bool whole = write(file, entry->str, entry->len) == (ssize_t)entry->len;
  if (close(file) == 0 && whole && g_rename(temporary, path) == 0) return true;
  g_unlink(temporary);
  return false;
}
