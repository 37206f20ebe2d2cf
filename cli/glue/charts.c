#include "cli/glue/charts.h"

#include "cli/frame/options.h"
#include "cli/report/svg.h"

#include <math.h>

enum { WIDTH = 780, LEFT = 100, RIGHT = 755, HEAD = 70, CHART_HEIGHT = 280, PANEL_HEIGHT = 215, Y_TICKS = 6 };

static const char *const data_colour = "#0072b2", *const mark_colour = "#d55e00";

static void open_group(GString *svg, const char *colour) {
  g_string_append_printf(svg, "<g fill=\"%s\" stroke=\"%s\" stroke-width=\"1.3\">\n", colour, colour);
}

/* A range with no width would have no ticks. */
static void add_margins(double *low, double *high, double share) {
  const double scale = fmax(fabs(*low), fabs(*high));
  const double margin = *high - *low > 1e-6 * scale ? share * (*high - *low) : scale > 0 ? 0.01 * scale : 1;
  *low -= margin;
  *high += margin;
}

/* Returns whether there is anything to draw. */
static bool frame(cli_panel *panel, const cli_chart *chart, const double *x) {
  const cli_plot *plot = &chart->plot;
  panel->x_low = panel->y_low = INFINITY;
  panel->x_high = panel->y_high = -INFINITY;
  for (int i = 0; i < plot->count; i++) {
    if (!isfinite(plot->y[i])) continue;
    const double reach = plot->error && isfinite(plot->error[i]) ? plot->error[i] : 0;
    panel->x_low = fmin(panel->x_low, x[i]);
    panel->x_high = fmax(panel->x_high, x[i]);
    panel->y_low = fmin(panel->y_low, plot->y[i] - reach);
    panel->y_high = fmax(panel->y_high, plot->y[i] + reach);
  }
  if (panel->x_low > panel->x_high) return false;
  if (plot->has_level) {
    panel->y_low = fmin(panel->y_low, plot->level);
    panel->y_high = fmax(panel->y_high, plot->level);
  }
  add_margins(&panel->x_low, &panel->x_high, 0.02);
  add_margins(&panel->y_low, &panel->y_high, 0.06);
  return true;
}

static void draw_mark(const cli_panel *panel, const cli_chart *chart) {
  const double x = chart->mark_x;
  const double error = chart->mark_error;
  if (!chart->mark || !isfinite(x)) return;
  if (isfinite(error)) cli_panel_box(panel, x - error, x + error, panel->y_low, panel->y_high, 0.25);
  cli_panel_curve(panel, (const double[]){ x, x }, (const double[]){ panel->y_low, panel->y_high }, NULL, 2);
  g_autofree char *value = cli_series_format(x, error);
  g_autofree char *label = g_strconcat(chart->mark, " = ", value, NULL);
  cli_svg_text(panel->svg, RIGHT, panel->top - 4, "text-anchor=\"end\" stroke=\"none\"", label);
}

static bool draw(GString *svg, const cli_chart *chart, int top) {
  const cli_plot *plot = &chart->plot;
  g_autofree double *x = g_new(double, plot->count + 1);
  bool is_whole = true;
  for (int i = 0; i < plot->count; i++) {
    x[i] = plot->x ? plot->x[i] : i;
    is_whole &= x[i] == floor(x[i]);
  }
  cli_panel panel = { .svg = svg, .left = LEFT, .right = RIGHT, .top = top, .bottom = top + PANEL_HEIGHT };
  if (!frame(&panel, chart, x)) return false;
  (is_whole ? cli_panel_axes : cli_panel_real_axes)(&panel, chart->x_label, plot->title, Y_TICKS);
  open_group(svg, mark_colour);
  if (plot->has_level) cli_panel_band(&panel, panel.x_low, panel.x_high, plot->level, NAN);
  draw_mark(&panel, chart);
  g_string_append(svg, "</g>\n");
  open_group(svg, data_colour);
  const bool joined = chart->joined && plot->count > 1;
  if (joined) cli_panel_curve(&panel, x, plot->y, plot->error, plot->count);
  for (int i = 0; i < plot->count && !joined; i++)
    cli_panel_point(&panel, x[i], plot->y[i], plot->error ? plot->error[i] : NAN, CLI_CIRCLE);
  g_string_append(svg, "</g>\n");
  return true;
}

lq_status cli_charts_write(cli_run *cli, const cli_series *series, const char *title, const char *what,
                           const cli_chart *charts, size_t count) {
  const char *path = cli_text(cli, "plot", NULL);
  if (!path) return LQ_OK;
  const int *size = series->first.size;
  g_autofree char *caption = g_strdup_printf("%s; %d configuration%s of %dx%dx%dx%d", what, series->count,
                                             series->count == 1 ? "" : "s", size[0], size[1], size[2], size[3]);
  GString *svg = g_string_new(NULL);
  cli_svg_text(svg, LEFT, 28, "font-size=\"17\"", title);
  cli_svg_text(svg, LEFT, 48, "fill=\"#555\"", caption);
  int height = HEAD;
  for (size_t i = 0; i < count; i++) height += draw(svg, &charts[i], height + 8) ? CHART_HEIGHT : 0;
  g_autofree char *page = cli_svg_page(svg, WIDTH, height, title, caption);
  return lq_file_replace(cli->context, path, page, strlen(page));
}
