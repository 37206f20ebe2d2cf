#include "core/io/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#define MARK ".lattiq-"
#define UNIQUE "XXXXXX"
#define SUFFIX ".part"

enum {
  HOST_DIGITS = 8,
  MOST_UNFINISHED = 16,
  ENTRIES_PER_WRITE = 256,     /* how many of a folder's entries a write looks at, on average */
  LOCKING_SECONDS = 60,        /* far more than passes between making a file and locking it */
  FOREIGN_SECONDS = 7 * 86400, /* longer than batch systems let a job run */
};

/* ---- Names ---- */

static void host_tag(char tag[HOST_DIGITS + 1]) {
  char host[HOST_NAME_MAX + 1] = "";
  (void)gethostname(host, HOST_NAME_MAX);
  g_snprintf(tag, HOST_DIGITS + 1, "%08lx", crc32(0, (const Bytef *)host, (uInt)strlen(host)));
}

static void compose_name(const lq_temporary *file, const char *unique, char name[NAME_MAX + 1]) {
  char host[HOST_DIGITS + 1];
  host_tag(host);
  g_snprintf(name, NAME_MAX + 1, ".%s" MARK "%s-%s" SUFFIX, strlen(file->target) > NAME_MAX / 2 ? "long" : file->target,
             host, unique);
  g_strdelimit(name, ":", '_'); /* MPI-IO takes what comes before a colon for the kind of file system */
}

/* Where the host's tag stands in such a name; NULL for any other name. */
static const char *tag_in(const char *name) {
  const char *mark = *name == '.' ? g_strrstr(name, MARK) : NULL;
  if (!mark || !g_str_has_suffix(name, SUFFIX)) return NULL;
  const char *tag = mark + strlen(MARK);
  return strspn(tag, "0123456789abcdef") == HOST_DIGITS && strlen(tag + HOST_DIGITS) == strlen("-" UNIQUE SUFFIX)
           ? tag
           : NULL;
}

/* ---- What dead writers left ---- */

/* A free lock proves a writer dead only on its own host: some cluster file systems keep their locks local. */
static bool is_abandoned(int descriptor, bool this_host) {
  struct stat about;
  if (fstat(descriptor, &about) != 0 || !S_ISREG(about.st_mode) || about.st_uid != geteuid()) return false;
  const double idle = difftime(time(NULL), about.st_mtime);
  if (about.st_size == 0 && idle < LOCKING_SECONDS) return false;
  const bool locked = flock(descriptor, LOCK_SH | LOCK_NB) == 0;
  if (!locked && errno == EWOULDBLOCK) return false;
  return (locked && this_host) || idle > FOREIGN_SECONDS;
}

/* Returns the number of the folder's entries. */
static long sweep(int folder) {
  const int readable = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (readable < 0) return 0;
  DIR *listing = fdopendir(readable);
  if (!listing) {
    close(readable);
    return 0;
  }
  char host[HOST_DIGITS + 1];
  host_tag(host);
  long count = 0;
  for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing), count++) {
    const char *tag = tag_in(entry->d_name);
    const int descriptor = tag ? openat(folder, entry->d_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC) : -1;
    if (descriptor < 0) continue;
    if (is_abandoned(descriptor, g_str_has_prefix(tag, host))) (void)unlinkat(folder, entry->d_name, 0);
    close(descriptor);
  }
  closedir(listing);
  return count;
}

/* Listing a folder at each write would make the cost of filling it quadratic. */
static void sweep_if_due(int folder) {
  static int writes_to_skip;
  if (g_atomic_int_add(&writes_to_skip, -1) <= 0)
    g_atomic_int_set(&writes_to_skip, (int)(sweep(folder) / ENTRIES_PER_WRITE));
}

/* ---- The file ---- */

static void descriptor_path(int descriptor, char path[PATH_MAX]) {
  g_snprintf(path, PATH_MAX, "/proc/self/fd/%d", descriptor);
}

/* Network file systems have no unnamed files. */
static bool create_unnamed(lq_temporary *file, mode_t mode, char path[PATH_MAX]) {
  if (!g_file_test("/proc/self/fd", G_FILE_TEST_IS_DIR)) return false;
  file->descriptor = openat(file->folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  descriptor_path(file->descriptor, path);
  return file->descriptor >= 0;
}

static int create_named(lq_temporary *file, const char *target, mode_t mode, char path[PATH_MAX]) {
  const int folder = lq_name_offset(target);
  char name[NAME_MAX + 1];
  compose_name(file, UNIQUE, name);
  if (g_snprintf(path, PATH_MAX, "%.*s%s", folder, target, name) >= PATH_MAX) return ENAMETOOLONG;
  file->descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, (int)mode);
  if (file->descriptor < 0) return errno;
  g_strlcpy(file->name, path + folder, sizeof file->name);
  return 0;
}

int lq_temporary_create(lq_temporary *file, const char *target, bool shared, mode_t mode, char path[PATH_MAX]) {
  *file = (lq_temporary){ .descriptor = -1 };
  const int offset = lq_name_offset(target);
  char folder[PATH_MAX + 1];
  if (g_strlcpy(file->target, target + offset, sizeof file->target) >= sizeof file->target) return ENAMETOOLONG;
  g_snprintf(folder, sizeof folder, "%.*s.", offset, target);
  file->folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (file->folder < 0) return errno;
  file->open = true;
  sweep_if_due(file->folder);
  const int error = !shared && create_unnamed(file, mode, path) ? 0 : create_named(file, target, mode, path);
  if (!error) (void)flock(file->descriptor, LOCK_EX | LOCK_NB); /* without locks, only its age tells */
  return error;
}

int lq_temporary_link(lq_temporary *file) {
  char path[PATH_MAX];
  descriptor_path(file->descriptor, path);
  for (uint64_t number = (uint64_t)g_get_monotonic_time(); !*file->name; number++) {
    char unique[sizeof UNIQUE];
    char name[NAME_MAX + 1];
    g_snprintf(unique, sizeof unique, "%06x", (unsigned)(number & 0xFFFFFF));
    compose_name(file, unique, name);
    if (linkat(AT_FDCWD, path, file->folder, name, AT_SYMLINK_FOLLOW) == 0)
      g_strlcpy(file->name, name, sizeof file->name);
    else if (errno != EEXIST)
      return errno;
  }
  return 0;
}

int lq_temporary_rename(lq_temporary *file, const char *target) {
  char path[PATH_MAX];
  if (g_snprintf(path, sizeof path, "%.*s%s", lq_name_offset(target), target, file->name) >= PATH_MAX)
    return ENAMETOOLONG;
  if (rename(path, target) != 0) return errno;
  *file->name = '\0';
  const int readable = openat(file->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (readable < 0) return 0;
  (void)fsync(readable); /* some file systems cannot, and the file is whole either way */
  close(readable);
  return 0;
}

void lq_temporary_clear(lq_temporary *file) {
  if (!file->open) return;
  if (file->descriptor >= 0) close(file->descriptor); /* first, or NFS would keep it under another hidden name */
  if (*file->name) (void)unlinkat(file->folder, file->name, 0);
  close(file->folder);
  file->open = false;
}

/* ---- For signal handlers, which can neither lock nor follow pointers into another thread's memory ---- */

enum { FREE, TAKEN, READY };

static struct {
  int state;
  char path[PATH_MAX];
} unfinished[MOST_UNFINISHED];

int lq_unfinished_add(const char *path) {
  for (int i = 0; i < MOST_UNFINISHED; i++) {
    if (!g_atomic_int_compare_and_exchange(&unfinished[i].state, FREE, TAKEN)) continue;
    g_strlcpy(unfinished[i].path, path, PATH_MAX);
    g_atomic_int_set(&unfinished[i].state, READY);
    return i + 1;
  }
  return 0;
}

void lq_unfinished_remove(int ticket) {
  if (ticket) g_atomic_int_set(&unfinished[ticket - 1].state, FREE);
}

void lq_file_abandon_writes(void) {
  const int error = errno;
  for (int i = 0; i < MOST_UNFINISHED; i++)
    if (g_atomic_int_get(&unfinished[i].state) == READY) (void)unlink(unfinished[i].path);
  errno = error;
}
