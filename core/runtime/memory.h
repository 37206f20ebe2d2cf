/* Host memory whose size grows with the lattice or the input, so that a lack of it must be an error that returns. Free
 * it with g_free(). Things of a bounded size may use GLib's own allocators, which abort the process instead. */
#ifndef LQ_CORE_MEMORY_H
#define LQ_CORE_MEMORY_H

#include "core/runtime/error.h"

/* Point @p pointer at @p count zeroed elements, or else at NULL, and give the status. LQ_NEW is collective: if it fails
 * for another rank's sake, the pointer is still set, and must be freed. LQ_NEW_LOCAL is for this rank alone. */
#define LQ_NEW(context, pointer, count) lq_agree_failure(context, LQ_NEW_LOCAL(pointer, count))
#define LQ_NEW_LOCAL(pointer, count)                                                                                   \
  (((pointer) = (__typeof__(pointer))lq_allocate(count, sizeof *(pointer))) ? LQ_OK : LQ_ERR_MEMORY)

/* NULL comes with a message for lq_last_error(). A count of zero is no failure. */
void *lq_allocate(size_t count, size_t size) G_GNUC_MALLOC;

#endif
