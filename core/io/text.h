/* The text in files' headers: numbers and users' words. Nothing here depends on the locale. */
#ifndef LQ_CORE_IO_TEXT_H
#define LQ_CORE_IO_TEXT_H

#include "core/runtime/error.h"

enum { LQ_MOST_NUMBER_BYTES = 127 };

/* Each says whether the whole of @p text, which may be NULL, is such a number. */
bool lq_text_integer(const char *text, int *out);
bool lq_text_long(const char *text, int64_t *out);
bool lq_text_four(const char *text, int out[4]); /* integers between blanks */
bool lq_text_hex(const char *text, uint32_t *out);
bool lq_text_real(const char *text, double *out);

/* Half a unit in the last place of such a real. It is 0 with fewer than two decimals, which is how printf gives an
 * exact 1 or 0.5. */
double lq_text_rounding(const char *text);

/* Put ? for each byte that is no part of a UTF-8 character, and blanks for the control characters that are not in
 * @p kept. Returns @p text. */
char *lq_text_printable(char *text, const char *kept);

/* The word after the last @p key in free text such as "beta = 6.0, kappa = 0.1", or NULL. @p text may be NULL. */
char *lq_text_after(const char *text, const char *key);

#endif
