/* The text in files' headers: numbers, users' words and XML. Nothing here allocates or depends on the locale. */
#ifndef LQ_CORE_IO_TEXT_H
#define LQ_CORE_IO_TEXT_H

#include "core/error.h"

/* Each says whether the whole of @p text, which may be NULL, is such a number. */
bool lq_text_integer(const char *text, int *out);
bool lq_text_long(const char *text, int64_t *out);
bool lq_text_hex(const char *text, uint32_t *out);
bool lq_text_real(const char *text, double *out);

/* Put ? for each byte that is no part of a UTF-8 character, and blanks for the control characters that are not in
 * @p kept. Returns @p text. */
char *lq_text_printable(char *text, const char *kept);

/* Make a user's text safe to stand in an XML element. @p out needs LQ_XML_GROWTH bytes for each of its bytes, and 1. */
enum { LQ_XML_GROWTH = 6 };
void lq_xml_escape(const char *text, char *out);

/* What stands in the first element of this name, unescaped, without outer blanks and cut to fit: @p out, or NULL if
 * there is none. It is a plain search, because real files hold XML that is not well formed. @p xml may be NULL. */
char *lq_xml_text(const char *xml, const char *tag, char *out, size_t room);

/* The same for a number or a keyword, until the end of the enclosing block. */
enum { LQ_WORD_BYTES = 128 };
#define LQ_XML_WORD(xml, tag) lq_xml_text(xml, tag, (char[LQ_WORD_BYTES]){ "" }, LQ_WORD_BYTES)

/* The word after the last @p key in free text such as "beta = 6.0, kappa = 0.1", or NULL. @p text may be NULL. */
char *lq_text_after(const char *text, const char *key, char out[LQ_WORD_BYTES]);
#define LQ_WORD_AFTER(text, key) lq_text_after(text, key, (char[LQ_WORD_BYTES]){ "" })

#endif
