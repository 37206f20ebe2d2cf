/* The text in files' headers: numbers and users' words. Nothing here depends on the locale. */
#ifndef LQ_CORE_IO_TEXT_H
#define LQ_CORE_IO_TEXT_H

#include "core/runtime/error.h"

/* Each says whether the whole of @p text, which may be NULL, is such a number. */
bool lq_text_integer(const char *text, int *out);
bool lq_text_long(const char *text, int64_t *out);
bool lq_text_hex(const char *text, uint32_t *out);
bool lq_text_real(const char *text, double *out);

/* Put ? for each byte that is no part of a UTF-8 character, and blanks for the control characters that are not in
 * @p kept. Returns @p text. */
char *lq_text_printable(char *text, const char *kept);

/* The word after the last @p key in free text such as "beta = 6.0, kappa = 0.1", or NULL. @p text may be NULL. */
char *lq_text_after(const char *text, const char *key);

#endif
