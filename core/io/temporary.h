/* The file that is written before it gets its name, as one process sees it. The calls return an errno, or 0.
 *
 * Where it can, the file has no name at all, so that nothing stays however the process ends. Else it is
 * .NAME.lattiq-HOST-XXXXXX.part beside the target, and locked for as long as its writer lives. */
#ifndef LQ_CORE_IO_TEMPORARY_H
#define LQ_CORE_IO_TEMPORARY_H

#include "core/runtime/error.h"

#include <limits.h>
#include <sys/stat.h>

typedef struct lq_temporary {
  bool open; /* else nothing below counts */
  int descriptor;
  int folder;                /* it stays the one that the file was begun in, even if that is moved */
  char name[NAME_MAX + 1];   /* in the folder, or empty */
  char target[NAME_MAX + 1]; /* the name that it will get */
} lq_temporary;

/* Where a path's last name starts, after the folder and its slash. */
static inline int lq_name_offset(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (int)(slash + 1 - path) : 0;
}

/* Make the empty file, and remove those that dead writers left in its folder. @p path gets a way to open it, which
 * only this process can use unless the file is @p shared. */
int lq_temporary_create(lq_temporary *file, const char *target, bool shared, mode_t mode, char path[PATH_MAX]);

/* Give it its hidden name if it has none. */
int lq_temporary_link(lq_temporary *file);

/* Then rename it to the @p target that it was made for, and sync the folder. This fails if that path no longer leads to
 * the same folder, which callers rely on so as not to write into another job's. */
int lq_temporary_rename(lq_temporary *file, const char *target);

/* Remove the file unless it was renamed. */
void lq_temporary_clear(lq_temporary *file);

/* Have lq_file_abandon_writes() remove this path, until the ticket is given back. A ticket of 0 is none. */
int lq_unfinished_add(const char *path);
void lq_unfinished_remove(int ticket);

#endif
