/* Plots in SVG. Shapes take their colour from the group that the caller has opened. */
#ifndef LQ_CLI_SVG_H
#define LQ_CLI_SVG_H

#include <glib.h>

/* A rectangle of the page, and the values at its edges. What lies outside is drawn on the edge. */
typedef struct cli_panel {
  GString *svg;
  double left, right, top, bottom;
  double x_low, x_high, y_low, y_high;
} cli_panel;

typedef enum cli_marker { CLI_CIRCLE, CLI_SQUARE, CLI_TRIANGLE } cli_marker;

/* Any bytes as text that XML takes. The caller frees it. */
char *cli_svg_escape(const char *text);

/* The whole file with this drawing, which it takes. The caller frees it. */
char *cli_svg_page(GString *svg, int width, int height, const char *title, const char *caption);

/* @p attributes are those of SVG, or "". */
void cli_svg_text(GString *svg, double x, double y, const char *attributes, const char *text);
void cli_svg_marker(GString *svg, double x, double y, cli_marker marker);

/* The two axes with about @p ticks numbers on each. Those of x are whole, and a NULL @p x_label leaves them out. */
void cli_panel_axes(const cli_panel *panel, const char *x_label, const char *y_label, int ticks);
void cli_panel_real_axes(const cli_panel *panel, const char *x_label, const char *y_label, int ticks); /* any x */

/* A line through finite points, in a band of their errors, which may be NULL. */
void cli_panel_curve(const cli_panel *panel, const double *x, const double *y, const double *error, int count);

/* A marker with its error bar, unless the value lies outside. */
void cli_panel_point(const cli_panel *panel, double x, double y, double error, cli_marker marker);

void cli_panel_box(const cli_panel *panel, double x_from, double x_to, double y_from, double y_to, double opacity);

/* A level line in a band of its error. */
void cli_panel_band(const cli_panel *panel, double x_from, double x_to, double y, double error);

#endif
