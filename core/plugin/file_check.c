/* Refusing a file that dlopen() would not survive: it waits on a pipe, and faults on a library that is cut short. */
#include "core/plugin/loader.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

/* How far the segments reach into the file, or 0 if it has no header of this machine's kind, which dlopen() refuses. */
static uint64_t mapped_length(int descriptor) {
  ElfW(Ehdr) header;
  ElfW(Phdr) segment;
  if (pread(descriptor, &header, sizeof header, 0) != (ssize_t)sizeof header ||
      memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phentsize != sizeof segment)
    return 0;
  uint64_t length = 0;
  for (size_t i = 0; i < header.e_phnum; i++) {
    const off_t offset = (off_t)(header.e_phoff + i * sizeof segment);
    if (pread(descriptor, &segment, sizeof segment, offset) != (ssize_t)sizeof segment) break;
    if (segment.p_type == PT_LOAD) length = MAX(length, segment.p_offset + segment.p_filesz);
  }
  return length;
}

lq_status lq_plugin_check_file(const char *path) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return lq_fail(LQ_ERR_PLUGIN, "it cannot be read: %s", strerror(errno));
  struct stat facts;
  const bool regular = fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
  const bool whole = regular && mapped_length(descriptor) <= (uint64_t)facts.st_size;
  close(descriptor);
  if (!regular) return lq_fail(LQ_ERR_PLUGIN, "it is no lattiq plugin: it is not a regular file");
  return whole ? LQ_OK : lq_fail(LQ_ERR_PLUGIN, "the file is cut short; install it again");
}
