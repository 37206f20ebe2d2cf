/* Standard output. Every rank may make every call here: text appears only on rank 0 and only without --json. */
#ifndef LQ_CLI_OUTPUT_H
#define LQ_CLI_OUTPUT_H

#include "cli/frame/cli.h"

/* ---- Text (text.c, plot.c) ---- */

void cli_print(cli_run *cli, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* One line of a list of facts, with the values aligned. */
void cli_fact(cli_run *cli, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A table takes its cells row by row, the headings first. Columns of numbers go to the right, others to the left. */
typedef struct cli_table cli_table;
cli_table *cli_table_new(int columns);
void cli_table_cell(cli_table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void cli_table_number(cli_table *table, double value, int digits); /* significant digits; "-" unless finite */
void cli_table_print(cli_run *cli, cli_table *table);              /* and free it */

/* A plot in characters, of the points that are finite. */
typedef struct cli_plot {
  const char *title;
  int count;
  const double *x; /* or NULL for 0, 1, 2 and so on */
  const double *y;
  const double *error; /* or NULL */
  bool has_level;      /* whether to rule a line at `level`, such as a mean or a fit */
  double level;
} cli_plot;
void cli_plot_print(cli_run *cli, const cli_plot *plot);

/* ---- Members of cli->json, or of an object inside it (json.c). Numbers that are not finite become null. ---- */

void cli_json_number(JsonObject *object, const char *key, double value);
void cli_json_integer(JsonObject *object, const char *key, int64_t value);
void cli_json_numbers(JsonObject *object, const char *key, const double *values, size_t count);
void cli_json_integers(JsonObject *object, const char *key, const int *values, size_t count);
void cli_json_matrix(JsonObject *object, const char *key, const double *values, size_t rows, size_t columns);

/* NULL becomes null, and bytes that are not UTF-8 become U+FFFD. */
void cli_json_text(JsonObject *object, const char *key, const char *text);
void cli_json_append_text(JsonArray *array, const char *text);

/* These add an empty member or element and return it. Its parent owns it. */
JsonObject *cli_json_object(JsonObject *object, const char *key);
JsonArray *cli_json_array(JsonObject *object, const char *key);
JsonObject *cli_json_append_object(JsonArray *array);

/* The caller frees the text. */
char *cli_json_format(JsonObject *object);

#endif
