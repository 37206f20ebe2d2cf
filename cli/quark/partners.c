/* --partner "mass=0.4 csw=1.1" */
#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/frame/values.h"
#include "cli/quark/parameters.h"

#include <math.h>

#define NAMES "mass, kappa, csw, mu, naik-epsilon and twist"

static bool set_twist(const char *value, lq_operator_options *partner) {
  double twist[3];
  if (!cli_parse_numbers(value, 3, twist)) return false;
  for (int mu = 0; mu < 3; mu++) partner->boundary_angle[mu] = G_PI * twist[mu];
  return true;
}

static bool set_kappa(const char *value, lq_operator_options *partner) {
  double kappa = 0;
  if (!cli_parse_number(value, &kappa) || kappa <= 0) return false;
  partner->mass = 1 / (2 * kappa) - 4;
  return true;
}

static void set(cli_run *cli, const char *text, const char *name, const char *value, lq_operator_options *partner) {
  double *number = strcmp(name, "mass") == 0           ? &partner->mass
                   : strcmp(name, "csw") == 0          ? &partner->csw
                   : strcmp(name, "mu") == 0           ? &partner->mu
                   : strcmp(name, "naik-epsilon") == 0 ? &partner->naik_epsilon
                                                       : NULL;
  const bool twist = strcmp(name, "twist") == 0;
  if (!number && !twist && strcmp(name, "kappa") != 0)
    cli_fail(cli, LQ_ERR_ARGUMENT, "--partner is '%s', and %s cannot differ; give any of " NAMES, text, name);
  else if (!cli_action_takes(partner->action, name))
    cli_fail(cli, LQ_ERR_ARGUMENT, "--partner is '%s', and this action has no %s; leave it out", text, name);
  else if (!(number ? cli_parse_number(value, number) : twist ? set_twist(value, partner) : set_kappa(value, partner)))
    cli_fail(cli, LQ_ERR_ARGUMENT, "--partner is '%s'; give its %s as %s", text, name,
             twist    ? "three numbers, X,Y,Z"
             : number ? "a finite number"
                      : "a number above 0");
}

/* A name may have dashes before it, and the pairs may have commas between them. */
static void parse(cli_run *cli, const char *text, lq_operator_options *partner) {
  g_autofree char *lower = g_strdelimit(g_ascii_strdown(text, -1), "_", '-');
  g_auto(GStrv) parts = g_regex_split_simple("(?:^|[\\s,;])[\\s,;-]*+([a-z][a-z0-9-]*+)\\s*+=", lower, G_REGEX_RAW, 0);
  const guint count = g_strv_length(parts);
  bool has[2] = { false, false };
  if (count < 3 || count % 2 == 0 || *parts[0]) {
    cli_fail(cli, LQ_ERR_ARGUMENT, "--partner is '%s'; give what differs, as in \"mass=0.4 csw=1.1\", of " NAMES, text);
    return;
  }
  for (guint i = 1; i < count && cli->status == LQ_OK; i += 2) {
    for (guint k = 1; k < i; k += 2)
      if (strcmp(parts[k], parts[i]) == 0)
        cli_fail(cli, LQ_ERR_ARGUMENT, "--partner is '%s', with %s twice; give each partner a --partner of its own",
                 text, parts[i]);
    set(cli, text, parts[i], parts[i + 1], partner);
    has[0] |= strcmp(parts[i], "mass") == 0;
    has[1] |= strcmp(parts[i], "kappa") == 0;
  }
  if (has[0] && has[1]) cli_fail(cli, LQ_ERR_ARGUMENT, "--partner is '%s'; give a mass or a kappa, not both", text);
}

/* In one spelling, and whatever it has from the first quark. */
static void describe(GString *text, const lq_operator_options *partner) {
  const double *angle = partner->boundary_angle;
  const bool twisted = angle[0] != 0 || angle[1] != 0 || angle[2] != 0;
  const struct {
    const char *label;
    double value;
    bool shown;
  } parts[] = {
    { text->len ? "; mass=" : "mass=", partner->mass, true },
    { " csw=", partner->csw, partner->csw != 0 },
    { " mu=", partner->mu, partner->mu != 0 },
    { " naik-epsilon=", partner->naik_epsilon, partner->naik_epsilon != 0 },
    { " twist=", angle[0] / G_PI, twisted },
    { ",", angle[1] / G_PI, twisted },
    { ",", angle[2] / G_PI, twisted },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    g_autofree char *number = cli_format_number(parts[i].value);
    if (parts[i].shown) g_string_append_printf(text, "%s%s", parts[i].label, number);
  }
}

void cli_read_partners(cli_run *cli, cli_quark *quark) {
  g_autoptr(GString) all = g_string_new(NULL);
  const char *text = NULL;
  quark->partners = g_ptr_array_new_with_free_func(g_free);
  for (int i = 0; (text = cli_text_at(cli, "partner", i)); i++) {
    lq_operator_options *partner = g_new(lq_operator_options, 1);
    *partner = quark->action;
    g_ptr_array_add(quark->partners, partner);
    parse(cli, text, partner);
    const lq_status status = lq_operator_check(partner);
    if (status != LQ_OK) cli_fail(cli, status, "--partner is '%s': %s", text, lq_last_error());
    describe(all, partner);
  }
  quark->propagator.partners = (const lq_operator_options *const *)quark->partners->pdata;
  quark->propagator.partner_count = (int)quark->partners->len;
  if (all->len) cli_json_text(quark->parameters, "partners", all->str);
}
