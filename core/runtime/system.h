/* Asking the host for what it has, in a way that cannot abort. lattiq's own plugins use it. */
#ifndef LQ_CORE_SYSTEM_H
#define LQ_CORE_SYSTEM_H

#include <fcntl.h>
#include <unistd.h>

/* The start of a small file of the system, or "" if it cannot be read. */
static inline const char *lq_system_file(const char *path, char *text, size_t size) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  const ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
  if (file >= 0) close(file);
  text[length > 0 ? length : 0] = '\0';
  return text;
}

#endif
