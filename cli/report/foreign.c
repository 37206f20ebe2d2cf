/* Correlators that are as defined, and yet do not hold the state that they are named after. */
#include "cli/archive/archive.h"
#include "cli/frame/values.h"
#include "cli/report/masses.h"

#include <math.h>

static bool ends_with_part(const char *name, const char *part) {
  const char *slash = strrchr(name, '/');
  return strcmp(slash ? slash + 1 : name, part) == 0;
}

/* On the corners of a cube, the signs of these mesons add up to nothing. */
static bool is_lost_on_a_wall(JsonObject *parameters, const char *name) {
  return CLI_PARAMETER_IS(parameters, "action", "staggered", "asqtad", "hisq") &&
         CLI_PARAMETER_IS(parameters, "source", "wall") &&
         (ends_with_part(name, "rho") || (strstr(name, "staggered_mesons/") && !ends_with_part(name, "ps")));
}

/* Along an axis on which a baryon is not periodic, a sum with any momentum also holds the lowest. */
static bool mixes_momenta(JsonObject *parameters, const int size[4], const char *name) {
  const char *text = cli_parameter_text(parameters, "twist");
  double twist[3];
  int n[3];
  if (!text || !strstr(name, "nucleon_momenta/") || !cli_parse_numbers(text, 3, twist) ||
      !cli_parse_integers(strrchr(name, '/') + 1, ',', 3, n))
    return false;
  bool mixes = false;
  for (int mu = 0; mu < 3; mu++) mixes |= n[mu] % size[mu] && fabs(remainder(3 * twist[mu], 2)) > 1e-9;
  return mixes;
}

static bool has_opposite_mu(JsonObject *parameters, const char *name) {
  const char *text = cli_parameter_text(parameters, "partners");
  const char *number = strstr(name, "partners/");
  if (!text || !number) return false;
  g_auto(GStrv) partners = g_strsplit(text, ";", -1);
  const guint64 index = g_ascii_strtoull(number + strlen("partners/"), NULL, 10);
  const char *mu = index < g_strv_length(partners) ? strstr(partners[index], " mu=") : NULL;
  return mu && g_ascii_strtod(mu + strlen(" mu="), NULL) * cli_parameter_number(parameters, "mu") < 0;
}

const char *cli_foreign_state(const cli_report *report, const char *name) {
  if (is_lost_on_a_wall(report->parameters, name))
    return "a whole wall of staggered quarks does not make this meson, and leaves only noise; use --source corner";
  if (mixes_momenta(report->parameters, report->size, name))
    return "with --twist along its momentum, the sum also holds the nucleons of lower momenta; leave out one of the "
           "two";
  if (has_opposite_mu(report->parameters, name))
    return "with twisted masses of opposite signs this is another meson; at maximal twist, --also-fit the partner's "
           "mesons/1 for the pion and mesons/gx for the rho";
  return NULL;
}
