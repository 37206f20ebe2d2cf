/* A file that gets its name only once it is whole and on the disk. All calls but lq_output_flush() and
 * lq_output_clear() are collective. */
#ifndef LQ_CORE_IO_OUTPUT_H
#define LQ_CORE_IO_OUTPUT_H

#include "core/context/context.h"
#include "core/io/temporary.h"

typedef struct lq_output {
  lq_context *context;
  char path[PATH_MAX];      /* as the caller gave it */
  char target[PATH_MAX];    /* rank 0: the same, with a symbolic link followed */
  char temporary[PATH_MAX]; /* by which every rank can open it; empty once committed */
  lq_temporary made;        /* rank 0 */
  int ticket;               /* from lq_unfinished_add() */
  lq_file *file;            /* open between lq_output_begin() and lq_output_end() */
} lq_output;

/* Make the empty temporary file. */
lq_status lq_output_open(lq_output *output, lq_context *context, const char *path);

/* Claim the disk space for a length of @p bytes, where the file system can. */
lq_status lq_output_reserve(const lq_output *output, uint64_t bytes);

/* Rank 0 writes its @p data. */
lq_status lq_output_put(const lq_output *output, uint64_t offset, const void *data, size_t bytes);

/* Put these around the writing of all ranks to output->file, as by lq_stream_write(). lq_output_end() takes the status
 * of that work, and returns it or its own failure. */
lq_status lq_output_begin(lq_output *output);
lq_status lq_output_end(lq_output *output, lq_status status);

/* Have the disk start on what has been written, so that little is left for the sync. Local, and safe on any thread. */
void lq_output_flush(const lq_output *output);

/* Sync, give the file the access rights of the one that it replaces, rename, and sync the folder. */
lq_status lq_output_commit(lq_output *output);

/* Remove the file unless it was committed. */
void lq_output_clear(lq_output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_output, lq_output_clear)

#endif
