/* Host memory. GLib's own allocations abort the process when they fail, which the library may not do. So everything is
 * allocated here, and freed with g_free(). tests/allocators.sh keeps it that way. */
#ifndef LQ_CORE_MEMORY_H
#define LQ_CORE_MEMORY_H

#include "core/error.h"

/* Point @p pointer at @p count zeroed elements, or else at NULL, and give the status. LQ_NEW is collective: if it fails
 * for another rank's sake, the pointer is still set, and must be freed. LQ_NEW_LOCAL is for this rank alone. */
#define LQ_NEW(context, pointer, count) lq_agree_failure(context, LQ_NEW_LOCAL(pointer, count))
#define LQ_NEW_LOCAL(pointer, count)                                                                                   \
  (((pointer) = (__typeof__(pointer))lq_allocate(count, sizeof *(pointer))) ? LQ_OK : LQ_ERR_MEMORY)

/* NULL comes with a message for lq_last_error(). A count of zero is no failure. */
void *lq_allocate(size_t count, size_t size) G_GNUC_MALLOC;

/* Text of a bounded size (paths, headers, the configuration) is handled with GLib's strings and containers. Such work
 * starts with this check that @p bytes, which is far more than it needs, can still be had. Local to the rank. */
lq_status lq_headroom(size_t bytes);
enum { LQ_TEXT_HEADROOM = 8 << 20 };

#endif
