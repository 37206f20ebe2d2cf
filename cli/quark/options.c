/* The options that describe a measurement: its source and sink, and its further correlators. */
#include "cli/frame/options.h"
#include "cli/files/gauge_file.h"
#include "cli/frame/output.h"
#include "cli/frame/values.h"
#include "cli/glue/links.h"
#include "cli/quark/parameters.h"

#include <math.h>

static const cli_option source_options[] = {
  { "source", "KIND",
    "point (default), wall, corner (for staggered quarks), z2 (a wall of noise), or a file of vectors from lattiq, "
    "MILC, Chroma, QUDA or tmLQCD." },
  { "basis", "NAME", "The spin basis of a file from QUDA: degrand-rossi, ukqcd or chiral." },
  { "source-at", "x,y,z,t",
    "Where the source is. Times in the correlators count from there. By default 0,0,0,0; on an open field 0,0,0,1; and "
    "for a file, where its own source was." },
  { "sources", "N", "Average over N sources, spread evenly in time. With --seed each has a random place in space." },
  { "seed", "N",
    "The seed of a z2 source, and of the places of --sources. Without it, and always in spectrum, each configuration "
    "has noise of its own." },
  { "fix", "GAUGE", "Fix the gauge first, as wall sources need: coulomb or landau." },
  { "smear-source", "ALPHA,N", "N steps of Gaussian smearing on the source." },
  { "smear-sink", "ALPHA,N", "The same on the sink. The unsmeared sink's correlators are then in point_sink." },
  { "smear-links", "KIND:PARAMS", "The links that those two use: " CLI_LINK_SMEARINGS "." },
  { NULL, NULL, NULL },
};
const cli_group cli_source_group = { "Source and sink", source_options };

static const cli_option hadron_options[] = {
  { "momentum", "nx,ny,nz",
    "Also project the pion, the nucleon and any currents of a point source on this momentum. May be given many "
    "times." },
  { "no-baryons", NULL, "Leave out the nucleon and the delta, and with a twisted mass their second solve." },
  { "partner", "\"mass=M ...\"",
    "A second quark, for mesons such as the kaon. Name what differs: mass, kappa, csw, mu, naik-epsilon or twist. May "
    "be given many times." },
  { "ca", "C", "The axial current's improvement coefficient in the PCAC mass. Default 0." },
  { "three-point", "HADRON", "pion or nucleon: its connected three-point functions, with all 16 local currents." },
  { "sink-time", "T", "Their sink's time, from the source. Required with --three-point." },
  { "sink-momentum", "nx,ny,nz", "Their sink's momentum. Default 0,0,0." },
  { "projector", "NAME", "The nucleon's: unpolarized (default), x, y or z." },
  { NULL, NULL, NULL },
};
const cli_group cli_hadron_group = { "Hadrons", hadron_options };

static void read_momenta(cli_run *cli, cli_quark *quark) {
  int count = 0;
  while (cli_text_at(cli, "momentum", count)) count++;
  quark->momenta = g_new0(int, 3 * (size_t)count);
  g_autoptr(GString) all = g_string_new(NULL);
  for (int i = 0; i < count; i++) {
    const char *text = cli_text_at(cli, "momentum", i);
    int *n = quark->momenta + 3L * i;
    if (!cli_parse_integers(text, ',', 3, n))
      cli_fail(cli, LQ_ERR_ARGUMENT, "--momentum is '%s'; give three whole numbers, as in 1,0,0", text);
    g_string_append_printf(all, "%s%d,%d,%d", i ? " " : "", n[0], n[1], n[2]);
  }
  quark->propagator.momenta = quark->momenta;
  quark->propagator.momentum_count = count;
  if (count > 0) cli_json_text(quark->parameters, "momentum", all->str);
}

static void keep_place(const cli_quark *quark, const int at[4]) {
  cli_keep_list(quark, "source-at", (const double[]){ at[0], at[1], at[2], at[3] }, 4);
}

lq_status cli_quark_locate(cli_run *cli, const cli_quark *quark, lq_gauge *gauge) {
  bool open = false;
  int at[4];
  CLI_TRY(cli_quark_check_boundary(cli, gauge, &open));
  CLI_TRY(lq_propagator_source_place(cli->context, &quark->propagator, open, at));
  keep_place(quark, at);
  return LQ_OK;
}

static void read_source(cli_run *cli, cli_quark *quark) {
  static const char *const names[] = { "point", "wall", "z2", "corner", NULL };
  static const lq_source kinds[] = { LQ_SOURCE_POINT, LQ_SOURCE_WALL, LQ_SOURCE_Z2, LQ_SOURCE_CORNER };
  lq_propagator_options *o = &quark->propagator;
  const char *source = cli_word_or_text(cli, "source", names[0], names);
  o->source = LQ_SOURCE_FILE;
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (strcmp(source, names[i]) == 0) o->source = kinds[i];
  if (o->source == LQ_SOURCE_FILE) o->source_path = source;
  if (o->source_path && !g_file_test(source, G_FILE_TEST_EXISTS))
    cli_bad_value(cli, "source", "point, wall, corner, z2, or the path of a file of vectors");
  cli_json_text(quark->parameters, "source", source);
  if (!o->source_path) cli_forbid(cli, "basis", "without a file as --source");
  o->has_basis = cli_given(cli, "basis");
  if (o->has_basis) o->basis = (lq_basis)cli_keep_choice(cli, quark, "basis", cli_basis_names);
  o->exact_place = cli_integers(cli, "source-at", 4, o->source_at);
  keep_place(quark, o->source_at);
}

static void read_randomness(cli_run *cli, cli_quark *quark) {
  lq_propagator_options *o = &quark->propagator;
  o->sources = (int)cli_keep_number(quark, "sources", cli_integer(cli, "sources", 1, 1, LQ_MAX_EXTENT), 1);
  o->scattered = cli_given(cli, "sources") && cli_given(cli, "seed");
  if (o->scattered) cli_json_text(quark->parameters, "places", "random");
  o->seed = cli_seed(cli, "seed", 0);
  g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, o->seed);
  if (o->source == LQ_SOURCE_Z2 || o->scattered)
    cli_json_text(quark->parameters, "seed", seed);
  else
    cli_forbid(cli, "seed", "without --source z2 or --sources");
}

static void read_smearing(cli_run *cli, cli_quark *quark) {
  lq_propagator_options *o = &quark->propagator;
  cli_keep_steps(cli, quark, "smear-source", &o->source_smearing.alpha, &o->source_smearing.steps);
  cli_keep_steps(cli, quark, "smear-sink", &o->sink_smearing.alpha, &o->sink_smearing.steps);
  quark->smearing_links = cli_link_smearing(cli, "smear-links");
  if (!cli_given(cli, "smear-source") && !cli_given(cli, "smear-sink"))
    cli_forbid(cli, "smear-links", "without --smear-source or --smear-sink");
  g_autofree char *links = cli_link_smearing_text(&quark->smearing_links);
  if (cli_given(cli, "smear-links") && (quark->smearing_links.kind || quark->stout_steps))
    cli_json_text(quark->parameters, "smear-links", links);
  quark->has_smearing_links = json_object_has_member(quark->parameters, "smear-links");
  quark->gauge_condition = cli_gauge_condition(cli, "fix");
  if (quark->gauge_condition) cli_json_text(quark->parameters, "fix", cli_gauge_condition_name(quark->gauge_condition));
  if (quark->action.gparity && (quark->gauge_condition || quark->smearing_links.kind))
    cli_fail(cli, LQ_ERR_UNSUPPORTED,
             "--%s takes the links as periodic, so with --gparity the quarks would depend on the gauge; leave one out",
             quark->gauge_condition ? "fix" : "smear-links");
}

static void read_three_point(cli_run *cli, cli_quark *quark) {
  lq_propagator_options *o = &quark->propagator;
  if (!cli_given(cli, "three-point")) {
    for (const char *const *name = CLI_WORDS("sink-time", "sink-momentum", "projector"); *name; name++)
      cli_forbid(cli, *name, "without --three-point");
    return;
  }
  if (cli_action_is_staggered(quark->action.action))
    cli_fail(cli, LQ_ERR_UNSUPPORTED, "--three-point is not for staggered quarks, which --action %s has; use another",
             json_object_get_string_member(quark->parameters, "action"));
  o->three_point = (lq_three_point)(1 + cli_keep_choice(cli, quark, "three-point", CLI_WORDS("pion", "nucleon")));
  cli_require(cli, "sink-time", "--three-point");
  o->sink_time = (int)cli_keep_number(quark, "sink-time", cli_integer(cli, "sink-time", 0, 0, LQ_MAX_EXTENT - 1), NAN);
  const int *n = o->sink_momentum;
  cli_integers(cli, "sink-momentum", 3, o->sink_momentum);
  cli_keep_list(quark, "sink-momentum", (const double[]){ n[0], n[1], n[2] }, 3);
  if (o->three_point == LQ_THREE_POINT_PION)
    cli_forbid(cli, "projector", "on the pion");
  else
    o->projector = (lq_projector)cli_keep_choice(cli, quark, "projector", CLI_WORDS("unpolarized", "x", "y", "z"));
}

static void read_hadrons(cli_run *cli, cli_quark *quark) {
  lq_propagator_options *o = &quark->propagator;
  read_momenta(cli, quark);
  o->no_baryons = cli_given(cli, "no-baryons");
  if (o->no_baryons) cli_json_text(quark->parameters, "baryons", "none");
  cli_read_partners(cli, quark);
  if (cli_action_is_staggered(quark->action.action))
    cli_forbid(cli, "ca", "on staggered quarks, which have no PCAC mass");
  o->ca = cli_keep_number(quark, "ca", cli_number(cli, "ca", 0), 0);
  read_three_point(cli, quark);
}

void cli_quark_options(cli_run *cli, cli_quark *quark) {
  cli_quark_action_options(cli, quark);
  read_source(cli, quark);
  read_randomness(cli, quark);
  read_smearing(cli, quark);
  read_hadrons(cli, quark);
}

const char *cli_quark_output(cli_run *cli, const cli_quark *quark, const char *name) {
  const char *path = cli_text(cli, name, NULL);
  bool is_input = cli_same_file(path, quark->propagator.source_path) || cli_same_file(path, quark->modes_path);
  for (int i = 0; i < cli->operand_count; i++) is_input |= cli_same_file(path, cli->operands[i]);
  if (is_input) cli_bad_value(cli, name, "a path that is not one of this run's inputs");
  return path;
}
