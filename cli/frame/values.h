/* Parsers of option values, as people type them. They take the whole text or nothing, allow blanks around a number,
 * and read it the same in every locale. On failure they leave their results alone. */
#ifndef LQ_CLI_VALUES_H
#define LQ_CLI_VALUES_H

#include <stdbool.h>
#include <stdint.h>

enum { CLI_MAX_LIST = 4 };

/* A finite decimal number. Its exponent may be Fortran's: 1d-10. */
bool cli_parse_number(const char *text, double *value);

/* The entries of a list, with @p separator between them or else only blanks. Free them with g_strfreev(). */
char **cli_split_list(const char *text, char separator);

/* Exactly @p count numbers, at most CLI_MAX_LIST: any with commas between them, or whole ones, such as 12 or 1e5, with
 * @p separator. */
bool cli_parse_numbers(const char *text, int count, double *values);
bool cli_parse_integers(const char *text, char separator, int count, int *values);

bool cli_parse_unsigned(const char *text, uint64_t *value);

/* Four extents above 0: 4x4x4x8, 4X4X4X8, 4,4,4,8 or 4^3x8. */
bool cli_parse_size(const char *text, int size[4]);

/* "1.4", "0.3-0.1i", "0.3 - 0.1i" or "2i", as re, im. */
bool cli_parse_complex(const char *text, double value[2]);

/* The first of the dashes and quotes that a word processor or a PDF puts for - ' and ", or NULL if the text has none.
 */
const char *cli_typographic_sign(const char *text);

/* The way back, in 15 digits if they give the same number and else in 17. The caller frees the text. */
char *cli_format_number(double value);

#endif
