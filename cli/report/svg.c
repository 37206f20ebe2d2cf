#include "cli/report/svg.h"

#include <math.h>

static double x_of(const cli_panel *p, double x) {
  return p->left + (p->right - p->left) * CLAMP((x - p->x_low) / (p->x_high - p->x_low), 0, 1);
}

static double y_of(const cli_panel *p, double y) {
  return p->bottom - (p->bottom - p->top) * CLAMP((y - p->y_low) / (p->y_high - p->y_low), 0, 1);
}

void cli_svg_text(GString *svg, double x, double y, const char *attributes, const char *text) {
  g_autofree char *escaped = cli_svg_escape(text);
  g_string_append_printf(svg, "<text x=\"%.1f\" y=\"%.1f\"%s%s>%s</text>\n", x, y, *attributes ? " " : "", attributes,
                         escaped);
}

char *cli_svg_escape(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  for (char *c = valid; *c; c++)
    if (g_ascii_iscntrl(*c)) *c = ' '; /* XML has no way to write these */
  return g_markup_escape_text(valid, -1);
}

void cli_svg_marker(GString *svg, double x, double y, cli_marker marker) {
  static const char *const paths[] = { [CLI_CIRCLE] = "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
                                       [CLI_SQUARE] = "m-3.5-3.5h7v7h-7z",
                                       [CLI_TRIANGLE] = "m0-5l4.5 8h-9z" };
  g_string_append_printf(svg, "<path d=\"M%.1f %.1f%s\"/>\n", x, y, paths[marker]);
}

/* 1, 2 or 5 times a power of ten, for at most about @p count steps. */
static double tick_step(double span, int count) {
  const double power = pow(10, floor(log10(span / count)));
  const double rest = span / count / power;
  return power * (rest > 5 ? 10 : rest > 2 ? 5 : rest > 1 ? 2 : 1);
}

static void number(const cli_panel *p, double x, double y, const char *attributes, double value) {
  g_autofree char *text = g_strdup_printf("%.7g", value);
  cli_svg_text(p->svg, x, y, attributes, text);
}

static void draw_axes(const cli_panel *p, const char *x_label, const char *y_label, int ticks, double least_stride) {
  const double step = tick_step(p->y_high - p->y_low, ticks);
  for (int i = 0; i <= ticks; i++) {
    const double value = (ceil(p->y_low / step) + i) * step;
    if (value > p->y_high) break;
    g_string_append_printf(p->svg, "<path d=\"M%.0f %.1fH%.0f\" stroke=\"#e4e4e4\"/>", p->left, y_of(p, value),
                           p->right);
    number(p, p->left - 6, y_of(p, value) + 4.5, "text-anchor=\"end\"", value);
  }
  const double stride = fmax(least_stride, tick_step(p->x_high - p->x_low, 10));
  for (int i = 0; i <= 10 && x_label; i++) {
    const double x = (ceil(p->x_low / stride) + i) * stride;
    if (x > p->x_high) break;
    g_string_append_printf(p->svg, "<path d=\"M%.1f %.0fv5\" stroke=\"#555\"/>", x_of(p, x), p->bottom);
    number(p, x_of(p, x), p->bottom + 19, "text-anchor=\"middle\"", x);
  }
  g_string_append_printf(p->svg, "<path d=\"M%.0f %.0fV%.0fH%.0f\" fill=\"none\" stroke=\"#555\"/>\n", p->left, p->top,
                         p->bottom, p->right);
  if (x_label) cli_svg_text(p->svg, (p->left + p->right) / 2, p->bottom + 38, "text-anchor=\"middle\"", x_label);
  cli_svg_text(p->svg, -(p->top + p->bottom) / 2, p->left - 66, "transform=\"rotate(-90)\" text-anchor=\"middle\"",
               y_label);
}

void cli_panel_axes(const cli_panel *panel, const char *x_label, const char *y_label, int ticks) {
  draw_axes(panel, x_label, y_label, ticks, 1);
}

void cli_panel_real_axes(const cli_panel *panel, const char *x_label, const char *y_label, int ticks) {
  draw_axes(panel, x_label, y_label, ticks, 0);
}

void cli_panel_curve(const cli_panel *panel, const double *x, const double *y, const double *error, int count) {
  if (error && isfinite(error[count - 1])) {
    g_string_append(panel->svg, "<path stroke=\"none\" fill-opacity=\"0.25\" d=\"M");
    for (int k = 0; k < 2 * count; k++) {
      const int i = k < count ? k : 2 * count - 1 - k;
      const double reach = isfinite(error[i]) ? error[i] : 0;
      g_string_append_printf(panel->svg, " %.1f %.1f", x_of(panel, x[i]),
                             y_of(panel, y[i] + (k < count ? reach : -reach)));
    }
    g_string_append(panel->svg, "z\"/>\n");
  }
  g_string_append(panel->svg, "<path fill=\"none\" d=\"M");
  for (int i = 0; i < count; i++)
    g_string_append_printf(panel->svg, " %.1f %.1f", x_of(panel, x[i]), y_of(panel, y[i]));
  g_string_append(panel->svg, "\"/>\n");
}

char *cli_svg_page(GString *svg, int width, int height, const char *title, const char *caption) {
  g_autofree char *escaped = cli_svg_escape(caption);
  g_autofree char *head =
    g_strdup_printf("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
                    "font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n"
                    "<title>%s: %s</title>\n"
                    "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                    width, height, width, height, title, escaped);
  return g_string_free(g_string_append(g_string_prepend(svg, head), "</svg>\n"), FALSE);
}

void cli_panel_point(const cli_panel *panel, double x, double y, double error, cli_marker marker) {
  if (!(y >= panel->y_low && y <= panel->y_high)) return;
  if (isfinite(error))
    g_string_append_printf(panel->svg, "<path d=\"M%.1f %.1fV%.1f\"/>", x_of(panel, x), y_of(panel, y - error),
                           y_of(panel, y + error));
  cli_svg_marker(panel->svg, x_of(panel, x), y_of(panel, y), marker);
}

void cli_panel_box(const cli_panel *panel, double x_from, double x_to, double y_from, double y_to, double opacity) {
  g_string_append_printf(panel->svg, "<path d=\"M%.1f %.1fH%.1fV%.1fH%.1fz\" stroke=\"none\" fill-opacity=\"%g\"/>\n",
                         x_of(panel, x_from), y_of(panel, y_from), x_of(panel, x_to), y_of(panel, y_to),
                         x_of(panel, x_from), opacity);
}

void cli_panel_band(const cli_panel *panel, double x_from, double x_to, double y, double error) {
  if (!isfinite(y)) return;
  if (isfinite(error)) cli_panel_box(panel, x_from, x_to, y - error, y + error, 0.25);
  g_string_append_printf(panel->svg, "<path d=\"M%.1f %.1fH%.1f\"/>\n", x_of(panel, x_from), y_of(panel, y),
                         x_of(panel, x_to));
}
