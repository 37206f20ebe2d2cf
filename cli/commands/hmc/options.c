#include "cli/commands/hmc/options.h"

#include "cli/frame/options.h"
#include "cli/frame/values.h"

static const cli_option action_options[] = {
  { "gauge-action", "NAME", "wilson (default), symanzik, iwasaki, dbw2, or one-loop, which is MILC's and takes --u0." },
  { "c1", "X", "In place of that, any weight of the rectangles." },
  { "u0", "U0", "The tadpole factor of the one-loop action." },
  { "sea", "\"KEY=VALUE ...\"",
    "Sea quarks: the quark action's options of propagator without their dashes, as in \"action=clover kappa=0.138 "
    "csw=1.76\". It also takes flavours (default 2), and hasenbusch, a list of masses or none. May be given many "
    "times." },
  { NULL, NULL, NULL },
};
static const cli_option plan_options[] = {
  { "length", "TAU", "Of a trajectory. Default 1." },
  { "integrator", "NAME",
    "leapfrog, omelyan2, omelyan4 or force-gradient; or a list of them, for each time scale. Chosen by default." },
  { "steps", "N",
    "The outermost steps; or a list, with those of each inner time scale for one move. Tuned by default." },
  { "time-scales", "N", "1, 2 or 3. Chosen by default, or the length of those lists." },
  { "solver", "NAME", "For the lightest Wilson or clover quarks: auto (default), cg, bicgstab or multigrid." },
  { "force-tol", "R", "The relative residual of the solves for forces. Default 1e-10 to 1e-8, by the volume." },
  { "max-iterations", "N", "The most Krylov steps of one solve. Default 100000." },
  { NULL, NULL, NULL },
};
static const cli_option check_options[] = {
  { "momenta", "KIND", "random (default), or zero to start each trajectory at rest." },
  { "no-metropolis", NULL, "Accept every trajectory." },
  { "check-reversibility", NULL, "Integrate back too, and report how far from the start that ends." },
  { NULL, NULL, NULL },
};
const cli_group cli_hmc_action_group = { "The action", action_options };
const cli_group cli_hmc_plan_group = { "A trajectory", plan_options };
const cli_group cli_hmc_check_group = { "Checks", check_options };

/* ---- A sea's text is read as a command line of its own ---- */

static bool is_sea_key(const char *key) {
  bool known = g_strv_contains(CLI_WORDS("flavours", "hasenbusch"), key);
  for (const cli_option *option = cli_action_group.options; option->name; option++)
    known |= strcmp(option->name, key) == 0;
  return known;
}

static void take_entries(cli_run *sea, const char *text) {
  g_autoptr(GRegex) blanks = g_regex_new("\\s*([=,])\\s*", G_REGEX_RAW, 0, NULL);
  g_autofree char *tight = g_regex_replace(blanks, text, -1, 0, "\\1", 0, NULL);
  g_auto(GStrv) entries = g_strsplit_set(tight ? tight : text, " \t\r\n", -1);
  for (char **entry = entries; *entry; entry++) {
    const char *value = strchr(*entry, '=');
    if (!**entry) continue;
    if (!value || !value[1]) {
      cli_fail(sea, LQ_ERR_ARGUMENT, "'%s' has no value; write KEY=VALUE, as in action=wilson kappa=0.156", *entry);
      return;
    }
    const char *start = *entry + strspn(*entry, "-");
    g_autofree char *key = g_strdelimit(g_ascii_strdown(start, value - start), "_", '-');
    const char *name = strcmp(key, "flavors") == 0 ? "flavours" : key;
    if (!is_sea_key(name))
      cli_fail(sea, LQ_ERR_ARGUMENT,
               "a sea has no '%s'; give flavours, hasenbusch, or the quark action's options of "
               "'lattiq propagator --help'",
               name);
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(values, g_strdup(value + 1));
    if (!g_hash_table_insert(sea->values, g_strdup(name), values))
      cli_fail(sea, LQ_ERR_ARGUMENT, "'%s' is there twice; give --sea again for other quarks", name);
  }
}

static void read_splitting(cli_run *sea, lq_hmc_plan *plan, int index) {
  const char *text = cli_text(sea, "hasenbusch", "auto");
  if (g_ascii_strcasecmp(text, "auto") == 0) return;
  plan->splits[index] = LQ_NO_SPLITTING;
  if (g_ascii_strcasecmp(text, "none") == 0) return;
  g_auto(GStrv) masses = cli_split_list(text, ',');
  const int count = (int)g_strv_length(masses);
  bool good = count >= 1 && count <= LQ_MAX_SPLITS;
  for (int i = 0; i < count && good; i++) good = cli_parse_number(masses[i], &plan->splitting[index][i]);
  if (good)
    plan->splits[index] = count;
  else
    cli_bad_value(sea, "hasenbusch", "auto, none, or up to 6 rising masses, as in 0.2,1");
}

static void read_sea(cli_run *cli, cli_hmc *hmc, int index, const char *text) {
  g_autoptr(GHashTable) values =
    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  cli_run sea = { .command = cli->command, .values = values };
  cli_quark *quark = &hmc->quarks[index];
  take_entries(&sea, text);
  cli_quark_action_options(&sea, quark);
  hmc->seas[index] = (lq_sea){ sizeof(lq_sea), &quark->action, cli_integer(&sea, "flavours", 2, 1, 32),
                               quark->stout_steps, quark->stout_rho };
  hmc->list[index] = &hmc->seas[index];
  read_splitting(&sea, &hmc->plan, index);
  if (cli_given(&sea, "cf"))
    cli_fail(&sea, LQ_ERR_UNSUPPORTED, "hmc has no open boundaries, which cf is for; leave it out");
  cli->options.halo_depth = MAX(cli->options.halo_depth, sea.options.halo_depth);
  if (sea.status == LQ_OK) return;
  g_autofree char *message = sea.message;
  g_autoptr(GRegex) dashes = g_regex_new("(^| )--(?!help|sea)", G_REGEX_RAW, 0, NULL);
  g_autofree char *plain = g_regex_replace(dashes, message, -1, 0, "\\1", 0, NULL);
  cli_fail(cli, sea.status, "--sea \"%s\": %s", text, plain ? plain : message);
}

/* ---- The rest ---- */

/* Returns the length of the list. */
static int read_integrators(cli_run *cli, lq_hmc_plan *plan) {
  g_auto(GStrv) names = cli_split_list(cli_text(cli, "integrator", "auto"), ',');
  const int count = (int)g_strv_length(names);
  bool good = count >= 1 && count <= LQ_MAX_TIME_SCALES;
  for (int i = 0; i < count && good; i++) {
    lq_integrator found = LQ_INTEGRATOR_AUTO;
    while (lq_integrator_name(found) && g_ascii_strcasecmp(g_strstrip(names[i]), lq_integrator_name(found)) != 0)
      found++;
    good = lq_integrator_name(found) != NULL;
    plan->integrators[i] = found;
  }
  if (!good) cli_bad_value(cli, "integrator", "leapfrog, omelyan2, omelyan4 or force-gradient, or a list of up to 3");
  return count;
}

static int read_steps(cli_run *cli, lq_hmc_plan *plan) {
  g_auto(GStrv) entries = cli_split_list(cli_text(cli, "steps", "auto"), ',');
  const int count = (int)g_strv_length(entries);
  bool good = count >= 1 && count <= LQ_MAX_TIME_SCALES;
  for (int i = 0; i < count && good; i++)
    good = g_ascii_strcasecmp(g_strstrip(entries[i]), "auto") == 0 ||
           (cli_parse_integers(entries[i], ',', 1, &plan->steps[i]) && plan->steps[i] >= 1 &&
            plan->steps[i] <= LQ_MAX_STEPS);
  if (!good) cli_bad_value(cli, "steps", "a whole number from 1 to 100000, or a list of up to 3");
  return count;
}

static void read_plan(cli_run *cli, cli_hmc *hmc) {
  static const lq_method solvers[] = { LQ_METHOD_AUTO, LQ_METHOD_CG, LQ_METHOD_BICGSTAB, LQ_METHOD_MULTIGRID };
  lq_hmc_plan *plan = &hmc->plan;
  const int integrators = read_integrators(cli, plan);
  const int listed = MAX(integrators, read_steps(cli, plan));
  plan->time_scales = cli_integer(cli, "time-scales", listed > 1 ? listed : 0, 1, LQ_MAX_TIME_SCALES);
  if (plan->time_scales && plan->time_scales < listed)
    cli_bad_value(cli, "time-scales", "at least as many as --steps and --integrator list");
  plan->solver = solvers[cli_choice(cli, "solver", 0, CLI_WORDS("auto", "cg", "bicgstab", "multigrid"))];
  bool has_choice = false;
  for (int i = 0; i < hmc->options.sea_count; i++) {
    const lq_operator_options *action = &hmc->quarks[i].action;
    has_choice |= action->action <= LQ_TWISTED_MASS && action->mu == 0 && hmc->seas[i].flavours > 1;
  }
  if (!has_choice && plan->solver != LQ_METHOD_AUTO && plan->solver != LQ_METHOD_CG)
    cli_bad_value(cli, "solver", "cg or auto, unless there are two or more Wilson or clover flavours in a sea");
}

static void read_gauge_action(cli_run *cli, lq_hmc_options *o) {
  o->gauge_action =
    (lq_gauge_action)cli_choice(cli, "gauge-action", 0, CLI_WORDS("wilson", "symanzik", "iwasaki", "dbw2", "one-loop"));
  if (cli_given(cli, "c1") && cli_given(cli, "gauge-action"))
    cli_fail(cli, LQ_ERR_ARGUMENT, "--gauge-action and --c1 are both given; leave one out");
  if (cli_given(cli, "c1")) o->gauge_action = LQ_GAUGE_RECTANGLES;
  o->c1 = cli_number(cli, "c1", 0);
  if (o->gauge_action == LQ_GAUGE_ONE_LOOP)
    cli_require(cli, "u0", "--gauge-action one-loop");
  else
    cli_forbid(cli, "u0", "without --gauge-action one-loop (that of asqtad quarks goes into their --sea)");
  o->u0 = cli_positive(cli, "u0", 0);
}

void cli_hmc_options(cli_run *cli, cli_hmc *hmc, double beta, int warmup) {
  lq_hmc_options *o = &hmc->options;
  hmc->plan = LQ_INIT(lq_hmc_plan);
  *o = (lq_hmc_options){ sizeof *o, beta, .seas = hmc->list, .warmup = warmup, .plan = &hmc->plan };
  read_gauge_action(cli, o);
  for (; o->sea_count < LQ_MAX_SEAS && cli_text_at(cli, "sea", o->sea_count); o->sea_count++)
    read_sea(cli, hmc, o->sea_count, cli_text_at(cli, "sea", o->sea_count));
  if (cli_text_at(cli, "sea", LQ_MAX_SEAS))
    cli_fail(cli, LQ_ERR_ARGUMENT, "--sea is given more than %d times; join equal quarks with flavours=N", LQ_MAX_SEAS);
  for (const char *const *name = CLI_WORDS("solver", "force-tol", "max-iterations"); *name && !o->sea_count; name++)
    cli_forbid(cli, *name, "without --sea");
  read_plan(cli, hmc);
  o->length = cli_positive(cli, "length", 1);
  o->force_tolerance = cli_positive(cli, "force-tol", 0);
  o->max_iterations = cli_integer(cli, "max-iterations", 0, 1, G_MAXINT);
  o->zero_momenta = cli_choice(cli, "momenta", 0, CLI_WORDS("random", "zero"));
  o->no_metropolis = cli_given(cli, "no-metropolis");
  o->check_reversibility = cli_given(cli, "check-reversibility");
  if (cli->status != LQ_OK) return;
  const lq_status status = lq_hmc_check(o, &hmc->action);
  if (status != LQ_OK) cli_fail(cli, status, "%s", lq_last_error());
}

void cli_hmc_clear(cli_hmc *hmc) {
  for (int i = 0; i < hmc->options.sea_count; i++) cli_quark_clear(&hmc->quarks[i]);
  free(hmc->action);
}
