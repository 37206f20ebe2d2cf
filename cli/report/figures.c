/* The picture of an ensemble: the effective masses, and below them the fits that each mass is an average of. */
#include "cli/report/masses.h"
#include "cli/report/svg.h"

#include <math.h>

enum { WIDTH = 780, LEFT = 90, RIGHT = 755, TOP = 95, BOTTOM = 425, LEGEND_Y = 74, LEGEND_STEP = 225 };

/* The fits of one mass, from the top of their part of the page. */
enum {
  FITS_TOP = 490,
  FITS_HEIGHT = 300,
  MASSES_TOP = 32,
  MASSES_BOTTOM = 182,
  WEIGHTS_TOP = 198,
  WEIGHTS_BOTTOM = 248
};

/* Told apart by shape too, for print and for any colour vision. The last is for all further correlators. */
static const char *const colours[CLI_HADRONS + 1] = { "#0072b2", "#d55e00", "#009e73", "#8e4585" };

static void open_group(GString *svg, const char *colour) {
  g_string_append_printf(svg, "<g fill=\"%s\" stroke=\"%s\" stroke-width=\"1.3\">\n", colour, colour);
}

static char *label_of(const cli_mass *mass) {
  const lq_mass_fit *fit = &mass->fit;
  if (!isfinite(fit->mass)) return g_strdup_printf("%s (no mass)", mass->name);
  if (!(fit->error > 1e-7 * fabs(fit->mass))) return g_strdup_printf("%s %.5g", mass->name, fit->mass);
  const int decimals = (int)CLAMP(1 - floor(log10(fit->error)), 0, 12);
  return g_strdup_printf("%s %.*f ± %.*f", mass->name, decimals, fit->mass, decimals, fit->error);
}

/* The plateaus matter, so the steep first slices and points lost in noise may fall outside. */
static double highest_mass(const cli_masses *masses) {
  double fitted = 0;
  double measured = 0;
  for (guint i = 0; i < CLI_HADRONS; i++) {
    fitted = fmax(fitted, cli_mass_at(masses, i)->fit.mass);
    for (int t = 0; t < masses->points; t++) measured = fmax(measured, cli_mass_at(masses, i)->effective[t]);
  }
  const double high = fitted > 0 ? fmax(1.15 * fitted, fmin(1.05 * measured, 2 * fitted)) : 1.05 * measured;
  return high > 0 ? high : 1;
}

/* An effective mass stands at t + 1/2, between its two time slices. */
static void draw_effective_masses(GString *svg, const cli_masses *masses) {
  const cli_panel panel = { svg, LEFT, RIGHT, TOP, BOTTOM, 0, masses->points, 0, highest_mass(masses) };
  const double apart = 3.0 * masses->points / (RIGHT - LEFT); /* so that error bars do not hide each other */
  cli_panel_axes(&panel, "time from the source, t / a", "effective mass, a m", 10);
  for (int i = 0; i < CLI_HADRONS; i++) {
    const cli_mass *mass = cli_mass_at(masses, i);
    if (!mass->measured) continue;
    open_group(svg, colours[i]);
    cli_panel_band(&panel, mass->fit.tmin, mass->fit.tmax, mass->fit.mass, mass->fit.error);
    /* A point too noisy to have an error would look exact beside the others. */
    for (int t = 0; t < masses->points; t++)
      if (!isnan(mass->error[t]) || isnan(mass->error[0]))
        cli_panel_point(&panel, t + 0.5 + apart * (i - 1), mass->effective[t], mass->error[t], (cli_marker)i);
    cli_svg_marker(svg, LEFT + 5 + i * LEGEND_STEP, LEGEND_Y - 4, (cli_marker)i);
    g_string_append(svg, "</g>\n");
    g_autofree char *label = label_of(mass);
    cli_svg_text(svg, LEFT + 17 + i * LEGEND_STEP, LEGEND_Y, "", label);
  }
}

/* The fits with one first slice and one number of states. They differ in their last slice and in their partners. */
typedef struct column {
  const lq_fit_trial *best;
  double weight;
} column;

/* Around the fit of the greatest weight, so that those which excited states spoil fall outside. */
static void frame(cli_panel *panel, const cli_mass *mass) {
  const lq_fit_trial *best = lq_fit_trials_get(mass->trials, 0);
  const lq_fit_trial *trial = NULL;
  panel->x_low = panel->x_high = best->tmin;
  for (int i = 0; (trial = lq_fit_trials_get(mass->trials, i)); i++) {
    if (trial->weight > best->weight) best = trial;
    panel->x_low = fmin(panel->x_low, trial->tmin);
    panel->x_high = fmax(panel->x_high, trial->tmin);
  }
  const double centre = isfinite(mass->fit.mass) ? mass->fit.mass : best->mass;
  const double reach = fmax(6 * fmax(best->error, mass->fit.error), 1e-3 * fabs(centre));
  panel->x_low -= 0.6;
  panel->x_high += 0.6;
  panel->y_low = centre - (reach > 0 ? reach : 1);
  panel->y_high = centre + (reach > 0 ? reach : 1);
}

static void draw_fits(GString *svg, const cli_mass *mass, const char *colour, double top) {
  cli_panel panel = {
    .svg = svg, .left = LEFT, .right = RIGHT, .top = top + MASSES_TOP, .bottom = top + MASSES_BOTTOM
  };
  frame(&panel, mass);
  const int slices = (int)panel.x_high + 1;
  g_autofree column *columns = g_new0(column, 2 * (size_t)slices);
  const lq_fit_trial *trial = NULL;
  double heaviest = 0;
  for (int i = 0; (trial = lq_fit_trials_get(mass->trials, i)); i++) {
    column *c = &columns[2 * trial->tmin + trial->states - 1];
    if (!c->best || trial->weight > c->best->weight) c->best = trial;
    heaviest = fmax(heaviest, c->weight += trial->weight);
  }
  const cli_panel weights = { svg,         LEFT,         RIGHT, top + WEIGHTS_TOP, top + WEIGHTS_BOTTOM,
                              panel.x_low, panel.x_high, 0,     1.05 * heaviest };
  g_autofree char *label = label_of(mass);
  cli_svg_text(svg, LEFT, top + 20, "font-size=\"15\"", label);
  cli_panel_axes(&panel, NULL, "fitted value", 6);
  cli_panel_axes(&weights, "first time slice of the fit", "weight", 3);
  open_group(svg, colour);
  cli_panel_band(&panel, panel.x_low, panel.x_high, mass->fit.mass, mass->fit.error);
  g_string_append(svg, "</g>\n");
  for (int two = 0; two < 2; two++) {
    const cli_marker marker = two ? CLI_SQUARE : CLI_CIRCLE;
    open_group(svg, two ? "#444" : colour);
    for (int t = 0; t < slices; t++) {
      const column *c = &columns[2 * t + two];
      const double x = t + (two ? 0.15 : -0.15);
      if (!c->best) continue;
      cli_panel_point(&panel, x, c->best->mass, c->best->error, marker);
      cli_panel_box(&weights, x - 0.14, x + 0.14, 0, c->weight, 1);
    }
    cli_svg_marker(svg, RIGHT - 180 + 100 * two, top + 16, marker);
    g_string_append(svg, "</g>\n");
    cli_svg_text(svg, RIGHT - 170 + 100 * two, top + 20, "", two ? "two states" : "one state");
  }
}

char *cli_masses_svg(const cli_masses *masses, const char *caption) {
  GString *svg = g_string_new(NULL);
  cli_svg_text(svg, LEFT, 28, "font-size=\"17\"", "Effective masses and fits");
  cli_svg_text(svg, LEFT, 48, "fill=\"#555\"", caption);
  draw_effective_masses(svg, masses);
  int height = FITS_TOP;
  for (guint i = 0; i < masses->list->len; i++) {
    if (!lq_fit_trials_get(cli_mass_at(masses, i)->trials, 0)) continue;
    draw_fits(svg, cli_mass_at(masses, i), colours[MIN(i, CLI_HADRONS)], height);
    height += FITS_HEIGHT;
  }
  return cli_svg_page(svg, WIDTH, height, "Effective masses", caption);
}
