/* Asking the host for what it has, in ways that cannot abort. */
#include "site/host/backend.h"

#include <fcntl.h>
#include <unistd.h>

const char *lq_system_file(const char *path, char *text, size_t size) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  const ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
  if (file >= 0) close(file);
  text[MAX(length, 0)] = '\0';
  return text;
}
