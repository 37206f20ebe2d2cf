/* Strict parsers of option values. They take the whole text or nothing, and read it the same in every locale. */
#ifndef LQ_CLI_VALUES_H
#define LQ_CLI_VALUES_H

#include <stdbool.h>

enum { CLI_MAX_LIST = 4 };

/* A finite decimal number. */
bool cli_parse_number(const char *text, double *value);

/* Exactly @p count whole numbers, at most CLI_MAX_LIST, with @p separator between them. */
bool cli_parse_integers(const char *text, char separator, int count, int *values);

/* "1.4", "0.3-0.1i" or "2i", as re, im. */
bool cli_parse_complex(const char *text, double value[2]);

/* The way back, in 15 digits if they give the same number and else in 17. The caller frees the text. */
char *cli_format_number(double value);

#endif
