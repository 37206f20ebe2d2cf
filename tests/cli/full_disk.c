/* Preloaded by tests/cli/writes.sh, as a small disk that needs no right to mount one. The folder FULL_DISK holds at
 * most FULL_DISK_BYTES. With FULL_DISK_LATE space cannot be claimed ahead, as on many network file systems, so it runs
 * out in the middle of a file. With FULL_DISK_SIGNAL the process gets the signal of that number as it writes there. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_inside(int descriptor, const char *folder) {
  char link[64];
  char path[PATH_MAX] = "";
  (void)snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  return readlink(link, path, sizeof path - 1) > 0 && strncmp(path, folder, strlen(folder)) == 0 &&
         path[strlen(folder)] == '/';
}

static off_t bytes_in(const char *folder) {
  DIR *listing = opendir(folder);
  off_t sum = 0;
  struct stat file;
  if (!listing) return 0;
  for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
    if (fstatat(dirfd(listing), entry->d_name, &file, 0) == 0 && S_ISREG(file.st_mode)) sum += file.st_size;
  closedir(listing);
  return sum;
}

static bool overflows(int descriptor, off_t end) {
  const char *folder = getenv("FULL_DISK");
  const char *room = getenv("FULL_DISK_BYTES");
  struct stat file;
  if (!folder || !room || !is_inside(descriptor, folder) || fstat(descriptor, &file) != 0) return false;
  const off_t listed = file.st_nlink > 0 ? file.st_size : 0; /* one with no name is not among the folder's */
  return end > file.st_size && bytes_in(folder) + end - listed > strtoll(room, NULL, 10);
}

static int refuse(int error) {
  errno = error;
  return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved */
int fallocate(int descriptor, int mode, off_t offset, off_t bytes) {
  if (getenv("FULL_DISK_LATE")) return refuse(EOPNOTSUPP);
  if (overflows(descriptor, offset + bytes)) return refuse(ENOSPC);
  return (int)syscall(SYS_fallocate, descriptor, mode, offset, bytes);
}

ssize_t pwrite(int descriptor, const void *data, size_t bytes, off_t offset) {
  const char *folder = getenv("FULL_DISK");
  const char *number = getenv("FULL_DISK_SIGNAL");
  if (folder && number && is_inside(descriptor, folder)) (void)raise((int)strtol(number, NULL, 10));
  if (overflows(descriptor, offset + (off_t)bytes)) return refuse(ENOSPC);
  return syscall(SYS_pwrite64, descriptor, data, bytes, offset);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
