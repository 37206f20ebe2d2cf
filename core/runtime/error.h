/* Failing with a message, and the structs that callers size. */
#ifndef LQ_CORE_ERROR_H
#define LQ_CORE_ERROR_H

#include "core/runtime/cleanup.h"
#include "core/runtime/try.h"

enum { LQ_MESSAGE_BYTES = 2048 };

/* Store the text for lq_last_error(), which may itself be an argument, and return @p status. */
lq_status lq_fail(lq_status status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Add to the text in the array @p text, as far as it fits. */
#define LQ_APPEND(text, ...) lq_printf_onto(text, sizeof(text), __VA_ARGS__)
void lq_printf_onto(char *text, size_t size, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Refuse a NULL argument of a public call. */
#define LQ_REQUIRE(pointer)                                                                                            \
  do {                                                                                                                 \
    if (!(pointer)) {                                                                                                  \
      lq_fail(LQ_ERR_ARGUMENT, "%s: '%s' is NULL", __func__, #pointer);                                                \
      return LQ_ERR_ARGUMENT;                                                                                          \
    }                                                                                                                  \
  } while (0)

/* Copy the caller's struct, which may be NULL, older or newer, to ours. What it lacks becomes zero. */
#define LQ_READ_STRUCT(ours, theirs) lq_struct_read(ours, sizeof *(ours), theirs, __func__)
lq_status lq_struct_read(void *ours, size_t size, const void *theirs, const char *caller);

/* Copy as much of our struct as the caller's, which may be NULL, has room for. */
#define LQ_WRITE_STRUCT(theirs, ours) lq_struct_write(theirs, ours, sizeof *(ours), __func__)
lq_status lq_struct_write(void *theirs, const void *ours, size_t size, const char *caller);

#endif
