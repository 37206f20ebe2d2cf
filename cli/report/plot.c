/* Results as a plot in plain characters, which survives any terminal and a batch job's log. */
#include "cli/frame/output.h"

#include <math.h>

enum { ROWS = 15, COLUMNS = 65, LABEL = 11 };

typedef struct range {
  double low, high;
} range;

static void widen(range *r, double value) {
  if (isfinite(value)) *r = (range){ fmin(r->low, value), fmax(r->high, value) };
}

static int place(range r, double value, int cells) {
  const double fraction = (value - r.low) / (r.high - r.low);
  return isfinite(fraction) ? (int)lround(CLAMP(fraction, 0, 1) * (cells - 1)) : cells / 2;
}

static double x_of(const cli_plot *plot, int i) { return plot->x ? plot->x[i] : i; }
static bool is_shown(const cli_plot *plot, int i) { return isfinite(x_of(plot, i)) && isfinite(plot->y[i]); }

static void draw(const cli_plot *plot, range x, range y, char canvas[ROWS][COLUMNS + 1]) {
  for (int row = 0; row < ROWS; row++) memset(canvas[row], ' ', COLUMNS);
  if (plot->has_level && isfinite(plot->level)) memset(canvas[place(y, plot->level, ROWS)], '-', COLUMNS);
  for (int i = 0; i < plot->count && plot->error; i++) {
    if (!is_shown(plot, i) || !isfinite(plot->error[i])) continue;
    const int top = place(y, plot->y[i] + plot->error[i], ROWS), column = place(x, x_of(plot, i), COLUMNS);
    for (int row = place(y, plot->y[i] - plot->error[i], ROWS); row <= top; row++) canvas[row][column] = '|';
  }
  for (int i = 0; i < plot->count; i++)
    if (is_shown(plot, i)) canvas[place(y, plot->y[i], ROWS)][place(x, x_of(plot, i), COLUMNS)] = '*';
}

void cli_plot_print(cli_run *cli, const cli_plot *plot) {
  range x = { INFINITY, -INFINITY }, y = x;
  for (int i = 0; i < plot->count; i++) {
    if (!is_shown(plot, i)) continue;
    widen(&x, x_of(plot, i));
    widen(&y, plot->y[i]);
  }
  if (x.low > x.high) return;
  if (plot->has_level) widen(&y, plot->level);
  /* Room for the error bars, but not so much that one wild bar flattens the rest. */
  const range points = y;
  const double room = points.high > points.low ? (points.high - points.low) / 2 : INFINITY;
  for (int i = 0; i < plot->count && plot->error; i++) {
    if (!is_shown(plot, i) || !isfinite(plot->error[i])) continue;
    widen(&y, fmax(plot->y[i] - plot->error[i], points.low - room));
    widen(&y, fmin(plot->y[i] + plot->error[i], points.high + room));
  }
  char canvas[ROWS][COLUMNS + 1] = { "" };
  draw(plot, x, y, canvas);

  cli_print(cli, "\n%*s  %s\n", LABEL, "", plot->title);
  for (int row = ROWS - 1; row >= 0; row--) {
    if (row % (ROWS / 2) == 0)
      cli_print(cli, "%*.5g +", LABEL, y.low + (y.high - y.low) * row / (ROWS - 1));
    else
      cli_print(cli, "%*s |", LABEL, "");
    cli_print(cli, "%s\n", g_strchomp(canvas[row]));
  }
  g_autofree char *axis = g_strnfill(COLUMNS, '-');
  cli_print(cli, "%*s +%s\n%*s  %-*g%*g\n", LABEL, "", axis, LABEL, "", COLUMNS / 2, x.low, COLUMNS - COLUMNS / 2,
            x.high);
}
