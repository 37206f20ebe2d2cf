/* Results as lines and tables. */
#include "cli/frame/output.h"

#include "cli/frame/values.h"

#include <math.h>
#include <stdio.h>

enum { LABEL_WIDTH = 20 };

struct cli_table {
  int columns;
  GPtrArray *cells;
};

/* A failed write leaves its mark on the stream, which the frame checks at the end. */
void cli_print(cli_run *cli, const char *format, ...) {
  if (cli->wants_json || !cli_is_root(cli)) return;
  cli_progress_clear(cli);
  va_list arguments;
  va_start(arguments, format);
  (void)vprintf(format, arguments);
  va_end(arguments);
}

void cli_fact(cli_run *cli, const char *label, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *value = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  cli_print(cli, "%-*s %s\n", LABEL_WIDTH, label, value);
}

cli_table *cli_table_new(int columns) {
  cli_table *table = g_new(cli_table, 1);
  *table = (cli_table){ columns, g_ptr_array_new_with_free_func(g_free) };
  return table;
}

void cli_table_cell(cli_table *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(table->cells, g_utf8_make_valid(text, -1));
}

void cli_table_number(cli_table *table, double value, int digits) {
  if (isfinite(value))
    cli_table_cell(table, "%#.*g", digits, value);
  else
    cli_table_cell(table, "-");
}

void cli_table_print(cli_run *cli, cli_table *table) {
  const guint columns = table->columns, count = table->cells->len;
  g_autofree int *width = g_new0(int, columns);
  g_autofree bool *words = g_new0(bool, columns);
  for (guint i = 0; i < count; i++) {
    const char *cell = g_ptr_array_index(table->cells, i);
    double number = 0;
    width[i % columns] = MAX(width[i % columns], (int)g_utf8_strlen(cell, -1));
    words[i % columns] |= i >= columns && *cell && strcmp(cell, "-") != 0 && !cli_parse_number(cell, &number);
  }
  g_autoptr(GString) line = g_string_new(NULL);
  for (guint i = 0; i < count; i++) {
    const char *cell = g_ptr_array_index(table->cells, i);
    const guint column = i % columns;
    const int padding = width[column] - (int)g_utf8_strlen(cell, -1), before = words[column] ? 0 : padding;
    g_string_append_printf(line, "%*s%s%*s", before, "", cell, padding - before + 2, "");
    if (column + 1 < columns && i + 1 < count) continue;
    cli_print(cli, "%s\n", g_strchomp(line->str));
    g_string_truncate(line, 0);
  }
  g_ptr_array_unref(table->cells);
  g_free(table);
}
