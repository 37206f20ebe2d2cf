#include "core/runtime/error.h"

enum { LARGEST_STRUCT = 4096 };

static _Thread_local char last_error[LQ_MESSAGE_BYTES];

const char *lq_version(void) { return PACKAGE_VERSION; }

const char *lq_last_error(void) { return last_error; }

lq_status lq_fail(lq_status status, const char *format, ...) {
  char text[LQ_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  g_strlcpy(last_error, text, sizeof last_error);
  return status;
}

void lq_printf_onto(char *text, size_t size, const char *format, ...) {
  const size_t used = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(text + used, size - used, format, arguments);
  va_end(arguments);
}

static lq_status stated_size(const void *theirs, const char *caller, size_t *size) {
  memcpy(size, theirs, sizeof *size);
  if (*size >= sizeof *size && *size <= LARGEST_STRUCT) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "%s: a struct's struct_size is %zu; declare the struct with LQ_INIT", caller, *size);
}

lq_status lq_struct_read(void *ours, size_t size, const void *theirs, const char *caller) {
  size_t given = 0;
  memset(ours, 0, size);
  if (theirs) {
    LQ_TRY(stated_size(theirs, caller, &given));
    memcpy(ours, theirs, MIN(size, given));
  }
  memcpy(ours, &size, sizeof size);
  for (size_t i = size; i < given; i++)
    if (((const char *)theirs)[i])
      return lq_fail(LQ_ERR_UNSUPPORTED, "%s: an option is set that lattiq %s does not have; use a newer lattiq",
                     caller, lq_version());
  return LQ_OK;
}

lq_status lq_struct_write(void *theirs, const void *ours, size_t size, const char *caller) {
  size_t given = 0;
  if (!theirs) return LQ_OK;
  LQ_TRY(stated_size(theirs, caller, &given));
  memset(theirs, 0, given);
  memcpy(theirs, ours, MIN(size, given));
  memcpy(theirs, &given, sizeof given);
  return LQ_OK;
}
