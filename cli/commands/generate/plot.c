/* The picture of a run: its plaquettes, and below them its changes of H. */
#include "cli/commands/generate/history.h"
#include "cli/report/svg.h"

#include <math.h>

enum { WIDTH = 780, LEFT = 90, RIGHT = 755, TOP = 70, PANEL = 220, GAP = 60, COLUMNS = 2 * (RIGHT - LEFT) };

/* The start of the warm-up would flatten all the rest, so it may fall outside. */
static void frame(cli_panel *panel, const double *values, int count, int warmup) {
  panel->y_low = INFINITY;
  panel->y_high = -INFINITY;
  for (int i = MIN(warmup, count / 2) / 2; i < count; i++) {
    panel->y_low = fmin(panel->y_low, values[i]);
    panel->y_high = fmax(panel->y_high, values[i]);
  }
  if (panel->y_low > panel->y_high) panel->y_low = panel->y_high = 0;
  const double room = fmax(0.15 * (panel->y_high - panel->y_low), 1e-6);
  panel->y_low -= room;
  panel->y_high += room;
}

/* A long run is drawn as the range of each column, so that the file's size has a bound. */
static void draw_series(const cli_panel *panel, const double *values, int count, int warmup) {
  const int width = (count + COLUMNS - 1) / COLUMNS;
  g_string_append(panel->svg, "<path fill=\"none\" stroke-linejoin=\"round\" stroke-linecap=\"round\" d=\"");
  bool drawing = false;
  for (int first = 0; first < count; first += width) {
    double ends[2] = { NAN, NAN };
    for (int i = first; i < MIN(count, first + width); i++) {
      ends[0] = fmin(ends[0], values[i]);
      ends[1] = fmax(ends[1], values[i]);
    }
    const double across = (first + 1 - warmup - panel->x_low) / (panel->x_high - panel->x_low);
    for (int end = 0; end < 2 && !isnan(ends[0]); end++) {
      const double up = CLAMP((ends[end] - panel->y_low) / (panel->y_high - panel->y_low), 0, 1);
      if (!drawing || end == 0 || ends[0] != ends[1])
        g_string_append_printf(panel->svg, "%c%.1f %.1f", drawing || end ? 'L' : 'M', LEFT + (RIGHT - LEFT) * across,
                               panel->bottom - PANEL * up);
    }
    drawing = !isnan(ends[0]);
  }
  g_string_append(panel->svg, "\"/>\n");
}

static void draw_panel(GString *svg, int place, const char *name, const double *values, int count, int warmup) {
  const double top = TOP + place * (PANEL + GAP);
  cli_panel panel = { svg, LEFT, RIGHT, top, top + PANEL, -warmup, MAX(1, count) - warmup, 0, 0 };
  frame(&panel, values, count, warmup);
  g_string_append(svg, "<g fill=\"#888\">\n");
  if (warmup > 0) cli_panel_box(&panel, -warmup, 0, panel.y_low, panel.y_high, 0.15);
  g_string_append(svg, "</g>\n");
  cli_panel_axes(&panel, warmup > 0 ? "update (the warm-up is shaded)" : "update", name, 6);
  g_string_append_printf(svg, "<g stroke=\"%s\" stroke-width=\"1.2\">\n", place ? "#d55e00" : "#0072b2");
  draw_series(&panel, values, count, warmup);
  g_string_append(svg, "</g>\n");
}

char *cli_history_svg(const cli_history *history, int warmup, const char *caption) {
  const int count = (int)history->plaquettes->len;
  const int panels = history->trajectories->len ? 2 : 1;
  const int height = TOP + panels * (PANEL + GAP);
  g_autofree char *title = cli_svg_escape(caption);
  GString *svg = g_string_new(NULL);
  g_string_printf(svg,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
                  "font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n<title>Monte Carlo history: %s</title>\n"
                  "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                  WIDTH, height, WIDTH, height, title);
  cli_svg_text(svg, LEFT, 28, "font-size=\"17\"", "Monte Carlo history");
  cli_svg_text(svg, LEFT, 48,
               strlen(caption) > 110
                 ? "fill=\"#555\" font-size=\"11\" textLength=\"665\" lengthAdjust=\"spacingAndGlyphs\""
                 : "fill=\"#555\" font-size=\"11\"",
               caption);
  draw_panel(svg, 0, "plaquette", (const double *)(const void *)history->plaquettes->data, count, warmup);
  if (panels == 2) {
    const double spike = 10; /* beyond this, how large it is says nothing more */
    g_autofree double *changes = g_new(double, count);
    for (int i = 0; i < count; i++) changes[i] = CLAMP(cli_history_trajectory(history, i)->delta_h, -spike, spike);
    draw_panel(svg, 1, "delta H", changes, count, warmup);
  }
  return g_string_free(g_string_append(svg, "</svg>\n"), FALSE);
}
