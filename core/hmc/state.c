/* What a checkpoint keeps of an HMC chain, as a key file: the parameters that define it, and its state. */
#include "core/hmc/hmc.h"

#include <math.h>

#define PARAMETERS "hmc"
#define STATE "state"

typedef struct member {
  const char *key;
  size_t offset, bytes;
  bool real; /* else of ints or enumerators */
} member;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define MEMBER(name, real)                                                                                             \
  { #name, offsetof(lq_hmc_state, name), sizeof(((lq_hmc_state *)NULL)->name), real }
#define TRIAL(name)                                                                                                    \
  MEMBER(name.choice, false), MEMBER(name.steps, false), MEMBER(name.least_steps, false), MEMBER(name.error, true),    \
    MEMBER(name.work, true), MEMBER(name.weight, true)

static const member members[] = {
  MEMBER(plan.time_scales, false),
  MEMBER(plan.integrators, false),
  MEMBER(plan.steps, false),
  MEMBER(plan.splits, false),
  MEMBER(plan.splitting, true),
  MEMBER(plan.solver, false),
  MEMBER(range, true),
  MEMBER(gap, true),
  MEMBER(gap_changes, true),
  MEMBER(gap_count, true),
  MEMBER(quenched, false),
  MEMBER(stage, false),
  MEMBER(stage_end, false),
  TRIAL(now),
  TRIAL(best),
  MEMBER(singular, true),
  MEMBER(force, true),
};
/* NOLINTEND(bugprone-macro-parentheses) */

/* In 15 digits if they give the number, so that a refusal shows what was typed. Zeros are left out. */
static void add_number(GString *text, const char *name, double value) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  if (value == 0) return;
  if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.15g", value), NULL) != value)
    g_ascii_dtostr(digits, sizeof digits, value);
  g_string_append_printf(text, "%s%s%s", text->len ? " " : "", name, digits);
}

static void set_text(GKeyFile *file, const char *key, GString *text) {
  g_key_file_set_string(file, PARAMETERS, key, text->len ? text->str : "none");
  g_string_truncate(text, 0);
}

static void describe_sea(GString *text, const lq_quarks *q) {
  const lq_operator_options *o = &q->action;
  const struct {
    const char *name;
    double value;
  } numbers[] = { { "mass=", o->mass },
                  { "csw=", o->csw },
                  { "mu=", o->mu },
                  { "m5=", o->m5 },
                  { "ls=", o->ls },
                  { "b=", o->b },
                  { "c=", o->c },
                  { "u0=", o->u0 == 1 ? 0 : o->u0 },
                  { "naik-epsilon=", o->naik_epsilon },
                  { "angle-x=", o->boundary_angle[0] },
                  { "angle-y=", o->boundary_angle[1] },
                  { "angle-z=", o->boundary_angle[2] },
                  { "angle-t=", o->boundary_angle[3] },
                  { "periodic-time=", o->periodic_time },
                  { "stout-rho=", q->sea.stout_rho },
                  { "stout-steps=", q->sea.stout_steps },
                  { "flavours=", q->sea.flavours } };
  g_string_append_printf(text, "%saction=%s", text->len ? " and " : "", lq_action_word(o->action));
  for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) add_number(text, numbers[i].name, numbers[i].value);
  for (int i = 0; o->omega && i < 2 * o->ls; i++) add_number(text, i % 2 ? "im=" : "omega=", o->omega[i]);
}

/* The solvers' limits are not among them, so that a chain can go on after a failed solve. */
static GKeyFile *parameters(const lq_hmc *hmc) {
  const lq_hmc_options *o = &hmc->options;
  const lq_hmc_plan *given = &hmc->given;
  GKeyFile *file = g_key_file_new();
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i < o->sea_count; i++) describe_sea(text, &hmc->quarks[i]);
  set_text(file, "sea", text);
  if (o->gauge_action == LQ_GAUGE_ONE_LOOP)
    add_number(text, "one-loop u0=", o->u0);
  else
    add_number(text, "c1=", lq_hmc_c1(o));
  if (!text->len) g_string_append(text, "wilson");
  set_text(file, "gauge-action", text);
  for (int i = 0; i < o->term_count; i++) g_string_append_printf(text, "%s%s", i ? ", " : "", hmc->own[i].name);
  g_autofree char *names = g_strescape(text->str, NULL); /* a key file takes only UTF-8 */
  set_text(file, "terms", g_string_assign(text, names));
  add_number(text, "", o->length);
  set_text(file, "length", text);
  g_key_file_set_integer(file, PARAMETERS, "warmup", o->warmup);
  for (int i = 0; i < MAX(1, given->time_scales); i++)
    g_string_append_printf(text, "%s%s", i ? "," : "", lq_integrator_name(given->integrators[i]));
  set_text(file, "integrator", text);
  for (int i = 0; i < MAX(1, given->time_scales); i++) {
    g_autofree char *steps = given->steps[i] ? g_strdup_printf("%d", given->steps[i]) : g_strdup("auto");
    g_string_append_printf(text, "%s%s", i ? "," : "", steps);
  }
  set_text(file, "steps", text);
  g_key_file_set_integer(file, PARAMETERS, "time-scales", given->time_scales);
  for (int sea = 0; sea < o->sea_count; sea++) {
    g_string_append_printf(text, "%s%s", sea ? " and" : "",
                           given->splits[sea] > 0 ? ""
                           : given->splits[sea]   ? " none"
                                                  : " auto");
    for (int i = 0; i < given->splits[sea]; i++) add_number(text, "", given->splitting[sea][i]);
  }
  set_text(file, "hasenbusch", text);
  g_key_file_set_string(file, PARAMETERS, "momenta", o->zero_momenta ? "zero" : "random");
  g_key_file_set_boolean(file, PARAMETERS, "no-metropolis", o->no_metropolis);
  return file;
}

char *lq_hmc_describe_action(const lq_hmc *hmc) {
  g_autoptr(GKeyFile) file = parameters(hmc);
  g_autofree char *gauge = g_key_file_get_string(file, PARAMETERS, "gauge-action", NULL);
  g_autofree char *seas = g_key_file_get_string(file, PARAMETERS, "sea", NULL);
  return g_strdup_printf("gauge %s sea %s", gauge, seas);
}

char *lq_hmc_describe(const void *self) {
  const lq_hmc *hmc = self;
  g_autoptr(GKeyFile) file = parameters(hmc);
  for (const member *m = members; m < members + G_N_ELEMENTS(members); m++) {
    void *at = (char *)&hmc->state + m->offset;
    if (m->real)
      g_key_file_set_double_list(file, STATE, m->key, at, m->bytes / sizeof(double));
    else
      g_key_file_set_integer_list(file, STATE, m->key, at, m->bytes / sizeof(int));
  }
  return g_key_file_to_data(file, NULL, NULL);
}

static lq_status compare_parameters(const lq_hmc *hmc, GKeyFile *file) {
  g_autoptr(GKeyFile) ours = parameters(hmc);
  g_auto(GStrv) keys = g_key_file_get_keys(ours, PARAMETERS, NULL, NULL);
  for (char **key = keys; *key; key++) {
    g_autofree char *now = g_key_file_get_string(ours, PARAMETERS, *key, NULL);
    g_autofree char *then = g_key_file_get_string(file, PARAMETERS, *key, NULL);
    if (g_strcmp0(now, then) != 0)
      return lq_fail(LQ_ERR_INPUT, "%s: the saved chain has %s, and this one %s; continue with the same parameters",
                     *key, then ? g_strchug(then) : "none", g_strchug(now));
  }
  return LQ_OK;
}

static bool read_member(GKeyFile *file, const member *m, lq_hmc_state *state) {
  gsize count = 0;
  g_autofree double *reals = m->real ? g_key_file_get_double_list(file, STATE, m->key, &count, NULL) : NULL;
  g_autofree int *whole = m->real ? NULL : g_key_file_get_integer_list(file, STATE, m->key, &count, NULL);
  if ((!reals && !whole) || count * (m->real ? sizeof *reals : sizeof *whole) != m->bytes) return false;
  for (gsize i = 0; reals && i < count; i++)
    if (!isfinite(reals[i])) return false;
  memcpy((char *)state + m->offset, reals ? (void *)reals : (void *)whole, m->bytes);
  return true;
}

static bool is_sound(const lq_hmc *hmc, const lq_trial *trial) {
  const lq_hmc_plan plan = {
    sizeof plan, trial->choice.time_scales, { trial->choice.integrator }, .steps = { trial->steps }
  };
  return lq_hmc_check_plan(hmc, &plan, false) == LQ_OK && plan.time_scales >= MAX(1, hmc->given.time_scales) &&
         plan.integrators[0] && trial->steps > 0 && trial->least_steps > 0 && abs(trial->choice.more_splits) <= 1 &&
         trial->error >= 0 && trial->weight >= 0;
}

lq_status lq_hmc_take(void *self, const char *text, bool adopt) {
  lq_hmc *hmc = self;
  lq_hmc_state state = { .plan = LQ_INIT(lq_hmc_plan) };
  g_autoptr(GKeyFile) file = g_key_file_new();
  bool sound = g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE, NULL);
  if (sound) LQ_TRY(compare_parameters(hmc, file));
  for (size_t i = 0; i < G_N_ELEMENTS(members) && sound; i++) sound = read_member(file, &members[i], &state);
  if (!sound || lq_hmc_check_plan(hmc, &state.plan, true) != LQ_OK || !is_sound(hmc, &state.now) ||
      !is_sound(hmc, &state.best) || state.quenched < 0 || state.quenched > MIN(1, hmc->options.warmup))
    return lq_fail(LQ_ERR_INPUT, "the checkpoint's plan is damaged; restore the file from a copy");
  if (!adopt) return LQ_OK;
  if (hmc->given.solver) state.plan.solver = hmc->given.solver;
  hmc->state = state;
  hmc->ranged = 0;
  lq_hmc_build_terms(hmc);
  lq_hmc_forget(hmc);
  return LQ_OK;
}
