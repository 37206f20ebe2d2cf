/* The options that describe a quark: its action, and how it is solved for. */
#include "cli/files/gauge_file.h"
#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/frame/values.h"
#include "cli/quark/parameters.h"

#include <math.h>

static const cli_option action_options[] = {
  { "action", "NAME", "wilson, clover, twisted-mass, domain-wall, mobius, staggered, asqtad or hisq. Required." },
  { "mass", "M", "The bare quark mass. This or --kappa is required." },
  { "kappa", "K", "1 / (2 mass + 8), for wilson, clover and twisted-mass. The normalisation stays that of the mass." },
  { "csw", "C", "The clover coefficient: required by clover, optional for twisted-mass." },
  { "mu", "MU", "The twisted mass." },
  { "cf", "C", "With open boundaries, their improvement coefficient, for wilson, clover and twisted-mass. Default 1." },
  { "m5", "M5", "The height of the domain wall, such as 1.8, for domain-wall and mobius." },
  { "ls", "N", "The length of their fifth dimension." },
  { "b", "B", "With --c, the coefficients of mobius." },
  { "c", "C", "See --b." },
  { "omega", "LIST", "zMoebius: one number for each of the --ls slices, as in 1.4,0.3+0.1i,0.3-0.1i." },
  { "u0", "U0", "The tadpole factor of asqtad. Default 1." },
  { "naik-epsilon", "E", "The charm correction of hisq. Default 0." },
  { "representation", "NAME", "fundamental (default), adjoint, symmetric or antisymmetric." },
  { "gparity", "DIRECTIONS", "G-parity boundaries in any of x, y and z, as in xy." },
  { "time-boundary", "NAME", "antiperiodic (default) or periodic." },
  { "twist", "X,Y,Z", "The quarks' phases on crossing the spatial boundaries, in units of pi. Default 0,0,0." },
  { "stout", "RHO,N", "Stout-smear the links that the quarks see, N times." },
  { NULL, NULL, NULL },
};
const cli_group cli_action_group = { "The quark action", action_options };

static const cli_option solver_options[] = {
  { "solver", "NAME", "auto (default), cg, bicgstab, gcr or multigrid." },
  { "tol", "R",
    "The true relative residual that each source must reach. Default 1e-10. Each time slice is also solved to 300 "
    "times this, relative to its own size." },
  { "max-iterations", "N", "The most Krylov steps for one source, in all precisions together. Default 100000." },
  { "inner-precision", "BITS", "64, 32 or 16, for the solver's iterations. Chosen by default." },
  { "halo-precision", "BITS", "64, 32 or 16, for what ranks exchange in them. Chosen by default." },
  { "batch", "N", "The most sources to solve for at once. By default as many as fit the memory." },
  { NULL, NULL, NULL },
};
const cli_group cli_solver_group = { "The solver", solver_options };

static const cli_option deflation_options[] = {
  { "deflate", "N|FILE",
    "Solve by CG with the N lowest modes deflated, or with those that 'lattiq eigen --even-odd --save' wrote. For "
    "light staggered or domain-wall quarks, the auto solver does so by itself where that pays." },
  { NULL, NULL, NULL },
};
const cli_group cli_deflation_group = { "Low modes", deflation_options };

/* In the order of lq_action. */
static const char *const action_names[] = { "wilson",    "clover", "twisted-mass", "domain-wall", "mobius",
                                            "staggered", "asqtad", "hisq",         NULL };

enum {
  CLOVER = 1 << LQ_CLOVER,
  TWISTED = 1 << LQ_TWISTED_MASS,
  MOBIUS = 1 << LQ_MOBIUS,
  WILSON_LIKE = 1 << LQ_WILSON | CLOVER | TWISTED,
  FIVE_DIMENSIONAL = 1 << LQ_DOMAIN_WALL | MOBIUS
};

/* The actions that take each option, and those that need it. */
static const struct {
  const char *name;
  unsigned taken, needed;
} action_parameters[] = {
  { "kappa", WILSON_LIKE, 0 },
  { "csw", CLOVER | TWISTED, CLOVER },
  { "mu", TWISTED, TWISTED },
  { "cf", WILSON_LIKE, 0 },
  { "m5", FIVE_DIMENSIONAL, FIVE_DIMENSIONAL },
  { "ls", FIVE_DIMENSIONAL, FIVE_DIMENSIONAL },
  { "b", MOBIUS, MOBIUS },
  { "c", MOBIUS, MOBIUS },
  { "omega", MOBIUS, 0 },
  { "u0", 1 << LQ_ASQTAD, 0 },
  { "naik-epsilon", 1 << LQ_HISQ, 0 },
};

static void check_action_parameters(cli_run *cli, lq_action action) {
  g_autofree char *who = g_strconcat("--action ", action_names[action], NULL);
  g_autofree char *why = g_strconcat("with ", who, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(action_parameters); i++)
    if (!(action_parameters[i].taken >> action & 1)) cli_forbid(cli, action_parameters[i].name, why);
  for (size_t i = 0; i < G_N_ELEMENTS(action_parameters); i++)
    if (action_parameters[i].needed >> action & 1) cli_require(cli, action_parameters[i].name, who);
}

bool cli_action_takes(lq_action action, const char *option) {
  for (size_t i = 0; i < G_N_ELEMENTS(action_parameters); i++)
    if (strcmp(action_parameters[i].name, option) == 0) return action_parameters[i].taken >> action & 1;
  return true;
}

bool cli_action_is_staggered(lq_action action) { return !((WILSON_LIKE | FIVE_DIMENSIONAL) >> action & 1); }

static double read_mass(cli_run *cli, cli_quark *quark) {
  if (cli_given(cli, "mass") && cli_given(cli, "kappa"))
    cli_fail(cli, LQ_ERR_ARGUMENT, "--mass and --kappa are both given; leave one out");
  quark->kappa = cli_positive(cli, "kappa", 0);
  if (quark->kappa > 0) return 1 / (2 * quark->kappa) - 4;
  if (!cli_given(cli, "mass")) cli_fail(cli, LQ_ERR_ARGUMENT, "the quark has no mass; give --mass or --kappa");
  return cli_number(cli, "mass", 0);
}

static void read_omega(cli_run *cli, cli_quark *quark) {
  if (!cli_given(cli, "omega")) return;
  g_auto(GStrv) parts = g_strsplit(cli_text(cli, "omega", ""), ",", -1);
  const int ls = quark->action.ls;
  bool good = (int)g_strv_length(parts) == ls;
  for (long s = 0; s < ls && good; s++) good = cli_parse_complex(parts[s], quark->omega + 2 * s);
  g_autofree char *wanted = g_strdup_printf("as many numbers as --ls, %d, each like 1.4 or 0.3-0.1i", ls);
  if (!good) cli_bad_value(cli, "omega", wanted);
  quark->action.omega = quark->omega;
  cli_keep_list(quark, "omega", quark->omega, 2 * ls);
}

static void read_gparity(cli_run *cli, cli_quark *quark) {
  g_autofree char *text = g_ascii_strdown(cli_text(cli, "gparity", ""), -1);
  char directions[4] = "";
  for (int mu = 0; mu < 3; mu++) {
    if (!strchr(text, "xyz"[mu])) continue;
    quark->action.gparity |= 1U << mu;
    directions[strlen(directions)] = "xyz"[mu];
  }
  if (strlen(directions) != strlen(text)) cli_bad_value(cli, "gparity", "any of x, y and z, each once, as in xy");
  if (*directions) cli_json_text(quark->parameters, "gparity", directions);
}

static void read_twist(cli_run *cli, cli_quark *quark) {
  double twist[3] = { 0, 0, 0 };
  cli_numbers(cli, "twist", 3, twist);
  for (int mu = 0; mu < 3; mu++) quark->action.boundary_angle[mu] = G_PI * twist[mu];
  if (twist[0] != 0 || twist[1] != 0 || twist[2] != 0) cli_keep_list(quark, "twist", twist, 3);
}

static void read_stout(cli_run *cli, cli_quark *quark) {
  cli_keep_steps(cli, quark, "stout", &quark->stout_rho, &quark->stout_steps);
  const lq_link_smearing stout = { sizeof stout, LQ_SMEAR_STOUT, quark->stout_steps, { quark->stout_rho } };
  if (lq_link_smearing_check(&stout) != LQ_OK) cli_fail(cli, LQ_ERR_ARGUMENT, "--stout: %s", lq_last_error());
  if (quark->action.gparity && quark->stout_steps)
    cli_fail(cli, LQ_ERR_UNSUPPORTED,
             "--stout smears periodic links, so with --gparity the quarks would depend on the gauge; leave one out");
}

static void read_action(cli_run *cli, cli_quark *quark) {
  lq_operator_options *o = &quark->action;
  cli_require(cli, "action", cli->command->name);
  o->action = (lq_action)cli_keep_choice(cli, quark, "action", action_names);
  check_action_parameters(cli, o->action);
  o->mass = cli_keep_number(quark, "mass", read_mass(cli, quark), NAN);
  o->csw = cli_keep_number(quark, "csw", cli_number(cli, "csw", 0), 0);
  o->mu = cli_keep_number(quark, "mu", cli_number(cli, "mu", 0), 0);
  if (cli_given(cli, "cf")) o->cf = cli_keep_number(quark, "cf", cli_positive(cli, "cf", 1), 1);
  o->m5 = cli_keep_number(quark, "m5", cli_number(cli, "m5", 0), 0);
  o->ls = (int)cli_keep_number(quark, "ls", cli_integer(cli, "ls", 0, 1, LQ_MAX_LS), 0);
  o->b = cli_keep_number(quark, "b", cli_number(cli, "b", 0), 0);
  o->c = cli_keep_number(quark, "c", cli_number(cli, "c", 0), 0);
  read_omega(cli, quark);
  if (cli_given(cli, "u0")) o->u0 = cli_keep_number(quark, "u0", cli_positive(cli, "u0", 1), 1);
  o->naik_epsilon = cli_keep_number(quark, "naik-epsilon", cli_number(cli, "naik-epsilon", 0), 0);
  o->representation = (lq_representation)cli_keep_choice(
    cli, quark, "representation", CLI_WORDS("fundamental", "adjoint", "symmetric", "antisymmetric"));
  read_gparity(cli, quark);
  o->periodic_time = cli_keep_choice(cli, quark, "time-boundary", CLI_WORDS("antiperiodic", "periodic"));
  read_twist(cli, quark);
  read_stout(cli, quark);
  if (o->action == LQ_ASQTAD || o->action == LQ_HISQ) cli->options.halo_depth = 3;
}

static void read_solver(cli_run *cli, cli_quark *quark) {
  static const char *const precisions[] = { "64", "32", "16", NULL };
  lq_solve_options *o = &quark->solve;
  o->method = (lq_method)cli_choice(cli, "solver", 0, CLI_WORDS("auto", "cg", "bicgstab", "gcr", "multigrid"));
  o->tolerance = cli_keep_number(quark, "tol", cli_positive(cli, "tol", LQ_DEFAULT_TOLERANCE), NAN);
  o->max_iterations = cli_integer(cli, "max-iterations", 0, 1, G_MAXINT);
  o->inner_precision = cli_choice_number(cli, "inner-precision", 0, precisions);
  quark->action.halo_precision = cli_choice_number(cli, "halo-precision", 0, precisions);
  quark->propagator.batch = cli_integer(cli, "batch", 0, 1, LQ_MAX_BATCH);
}

static void read_deflation(cli_run *cli, cli_quark *quark) {
  const char *text = cli_text(cli, "deflate", NULL);
  const lq_method method = quark->solve.method;
  double number = 0;
  if (!text) return;
  if (method != LQ_METHOD_AUTO && method != LQ_METHOD_CG) cli_forbid(cli, "deflate", "on any solver but cg");
  if (cli_parse_number(text, &number)) {
    quark->solve.deflate = cli_integer(cli, "deflate", 0, 1, LQ_MAX_MODES);
    return;
  }
  quark->modes_path = text;
  if (!g_file_test(text, G_FILE_TEST_EXISTS))
    cli_bad_value(cli, "deflate", "a number of modes, or the path of a file that 'lattiq eigen --save' wrote");
  if (cli->operand_count > 1) cli_bad_value(cli, "deflate", "a number, since a file has the modes of one gauge field");
  if (cli_given(cli, "fix")) cli_bad_value(cli, "deflate", "a number, since --fix changes the links and their modes");
}

void cli_quark_action_options(cli_run *cli, cli_quark *quark) {
  *quark = (cli_quark){ .read = cli_gauge_file_options(cli),
                        .action = LQ_INIT(lq_operator_options),
                        .propagator = LQ_INIT(lq_propagator_options),
                        .solve = LQ_INIT(lq_solve_options),
                        .parameters = json_object_new() };
  read_action(cli, quark);
  read_solver(cli, quark);
  read_deflation(cli, quark);
  cli_keep_number(quark, "reunitarize", quark->read.reunitarize, 0);
  const lq_status status = lq_operator_check(&quark->action);
  if (status != LQ_OK) cli_fail(cli, status, "%s", lq_last_error());
}

void cli_quark_clear(cli_quark *quark) {
  g_clear_pointer(&quark->momenta, g_free);
  g_clear_pointer(&quark->partners, g_ptr_array_unref);
  g_clear_pointer(&quark->parameters, json_object_unref);
}

lq_status cli_quark_check_boundary(cli_run *cli, lq_gauge *gauge, bool *open) {
  CLI_TRY(lq_gauge_is_open(gauge, open));
  if (!*open) cli_forbid(cli, "cf", "on a field without open boundaries");
  return cli->status;
}
