/* The picture of `spectrum`. An effective mass stands at t + 1/2, between its two time slices. */
#include "report_svg.h"

#include <math.h>

enum { WIDTH = 760, HEIGHT = 500, LEFT = 70, RIGHT = 735, TOP = 95, BOTTOM = 445, LEGEND_Y = 74, LEGEND_STEP = 225 };

/* Told apart by shape too, for print and for any colour vision. */
static const struct {
  const char *colour, *marker;
} styles[CLI_HADRONS] = {
  { "#0072b2", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z" },
  { "#d55e00", "m-3.5-3.5h7v7h-7z" },
  { "#009e73", "m0-5l4.5 8h-9z" },
};

typedef struct canvas {
  GString *svg;
  double t_max, low, high;
} canvas;

static double x_of(const canvas *c, double t) { return LEFT + (RIGHT - LEFT) * CLAMP(t / c->t_max, 0, 1); }

static double y_of(const canvas *c, double mass) {
  return BOTTOM - (BOTTOM - TOP) * CLAMP((mass - c->low) / (c->high - c->low), 0, 1);
}

/* 1, 2 or 5 times a power of ten, for at most about @p count steps. */
static double tick_step(double span, int count) {
  const double power = pow(10, floor(log10(span / count)));
  const double rest = span / count / power;
  return power * (rest > 5 ? 10 : rest > 2 ? 5 : rest > 1 ? 2 : 1);
}

/* The plateaus matter, so the steep first slices and points lost in noise may fall outside. */
static double highest_mass(const cli_masses *masses) {
  double fitted = 0;
  double measured = 0;
  for (int hadron = 0; hadron < CLI_HADRONS; hadron++) {
    fitted = fmax(fitted, masses->fit[hadron].mass);
    for (int t = 0; t < masses->points; t++)
      if (isfinite(masses->effective[hadron][t])) measured = fmax(measured, masses->effective[hadron][t]);
  }
  const double high = fitted > 0 ? fmax(1.15 * fitted, fmin(1.05 * measured, 2 * fitted)) : 1.05 * measured;
  return high > 0 ? high : 1;
}

static void draw_axes(const canvas *c, double step) {
  for (int i = 0; i * step < c->high + step / 2; i++) {
    const double y = y_of(c, i * step);
    g_string_append_printf(c->svg,
                           "<path d=\"M%d %.1fH%d\" stroke=\"#e4e4e4\"/>"
                           "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n",
                           LEFT, y, RIGHT, LEFT - 8, y + 4.5, i * step);
  }
  const int stride = (int)fmax(1, tick_step(c->t_max, 12));
  for (int t = 0; t <= c->t_max; t += stride)
    g_string_append_printf(c->svg,
                           "<path d=\"M%.1f %dv5\" stroke=\"#555\"/>"
                           "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%d</text>\n",
                           x_of(c, t), BOTTOM, x_of(c, t), BOTTOM + 20, t);
  g_string_append_printf(c->svg,
                         "<path d=\"M%d %dV%dH%d\" fill=\"none\" stroke=\"#555\"/>\n"
                         "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">time from the source, t / a</text>\n"
                         "<text transform=\"translate(22 %d) rotate(-90)\" text-anchor=\"middle\">effective mass, "
                         "a m</text>\n",
                         LEFT, TOP, BOTTOM, RIGHT, (LEFT + RIGHT) / 2, BOTTOM + 42, (TOP + BOTTOM) / 2);
}

static void draw_fit(const canvas *c, const lq_mass_fit *fit) {
  if (!isfinite(fit->mass)) return;
  const double from = x_of(c, fit->tmin);
  const double to = x_of(c, fit->tmax);
  if (isfinite(fit->error))
    g_string_append_printf(c->svg, "<path d=\"M%.1f %.1fH%.1fV%.1fH%.1fz\" stroke=\"none\" opacity=\"0.25\"/>\n", from,
                           y_of(c, fit->mass + fit->error), to, y_of(c, fit->mass - fit->error), from);
  g_string_append_printf(c->svg, "<path d=\"M%.1f %.1fH%.1f\"/>\n", from, y_of(c, fit->mass), to);
}

static void draw_legend(const canvas *c, int hadron, const lq_mass_fit *fit) {
  const int x = LEFT + 5 + hadron * LEGEND_STEP;
  g_string_append_printf(c->svg, "<path d=\"M%d %d%s\"/><text x=\"%d\" y=\"%d\" fill=\"#222\" stroke=\"none\">%s", x,
                         LEGEND_Y - 4, styles[hadron].marker, x + 12, LEGEND_Y, lq_hadron_name((lq_hadron)hadron));
  const int decimals = fit->error > 0 ? (int)CLAMP(1 - floor(log10(fit->error)), 0, 6) : 4;
  if (isfinite(fit->mass)) g_string_append_printf(c->svg, " %.*f", decimals, fit->mass);
  if (isfinite(fit->error)) g_string_append_printf(c->svg, " &#177; %.*f", decimals, fit->error);
  g_string_append(c->svg, "</text>\n");
}

static void draw_hadron(const canvas *c, const cli_masses *masses, int hadron) {
  const char *colour = styles[hadron].colour;
  bool measured = isfinite(masses->fit[hadron].mass);
  g_string_append_printf(c->svg, "<g fill=\"%s\" stroke=\"%s\" stroke-width=\"1.3\">\n", colour, colour);
  draw_fit(c, &masses->fit[hadron]);
  for (int t = 0; t < masses->points; t++) {
    const double mass = masses->effective[hadron][t];
    const double error = masses->error[hadron][t];
    const double x = x_of(c, t + 0.5) + 3 * (hadron - 1); /* apart, so that error bars do not hide each other */
    measured |= isfinite(mass);
    if (!(mass >= c->low && mass <= c->high)) continue;
    if (isfinite(error))
      g_string_append_printf(c->svg, "<path d=\"M%.1f %.1fV%.1f\"/>", x, y_of(c, mass - error), y_of(c, mass + error));
    g_string_append_printf(c->svg, "<path d=\"M%.1f %.1f%s\" stroke=\"none\"/>\n", x, y_of(c, mass),
                           styles[hadron].marker);
  }
  if (measured) draw_legend(c, hadron, &masses->fit[hadron]);
  g_string_append(c->svg, "</g>\n");
}

char *cli_masses_svg(const cli_masses *masses, const char *caption) {
  const double high = highest_mass(masses);
  const double step = tick_step(high, 10);
  const canvas c = { g_string_new(NULL), masses->points, 0, step * ceil(high / step) };
  g_autofree char *escaped = g_markup_escape_text(caption, -1);
  g_string_append_printf(c.svg,
                         "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
                         "font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n"
                         "<title>Effective masses: %s</title>\n"
                         "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
                         "<text x=\"%d\" y=\"28\" font-size=\"17\">Effective masses and fits</text>\n"
                         "<text x=\"%d\" y=\"48\" fill=\"#555\">%s</text>\n",
                         WIDTH, HEIGHT, WIDTH, HEIGHT, escaped, LEFT, LEFT, escaped);
  draw_axes(&c, step);
  for (int hadron = 0; hadron < CLI_HADRONS; hadron++) draw_hadron(&c, masses, hadron);
  g_string_append(c.svg, "</svg>\n");
  return g_string_free(c.svg, FALSE);
}
