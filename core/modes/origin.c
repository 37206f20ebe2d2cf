/* Which links and which operator a set of modes belongs to. */
#include "core/gauge/run.h"
#include "core/modes/modes.h"

#include "kernels/block.h"

#include <math.h>

/* Rounding the links to 32 bits moves their fingerprint by 3e-8, and other links by about 1. */
static const double same_links = 1e-6;

/* Twelve digits, so that a mass may be given as a kappa. */
static void add_number(char *text, size_t size, const char *name, double value) {
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  if (value != 0) lq_printf_onto(text, size, " %s=%s", name, g_ascii_formatd(number, sizeof number, "%.12g", value));
}

static void add_omega(const lq_operator *op, lq_origin *origin) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  for (int i = 0; i < 2 * op->options.ls; i++) {
    char entry[64] = "";
    add_number(entry, sizeof entry, "omega", op->omega[i]);
    g_checksum_update(checksum, (const guchar *)entry, (gssize)strlen(entry) + 1);
  }
  LQ_APPEND(origin->action, " omega=%.16s", g_checksum_get_string(checksum));
}

void lq_origin_name_action(const lq_operator *op, lq_origin *origin) {
  const lq_operator_options *o = &op->options;
  const struct {
    const char *name;
    double value;
  } numbers[] = {
    { "mass", lq_action_is_staggered(o->action) ? 0 : o->mass },
    { "csw", o->csw },
    { "mu", o->mu },
    { "cf", o->cf },
    { "m5", o->m5 },
    { "ls", o->ls },
    { "b", o->b },
    { "c", o->c },
    { "u0", o->u0 == 1 ? 0 : o->u0 },
    { "naik-epsilon", o->naik_epsilon },
    { "representation", o->representation },
    { "gparity", o->gparity },
    { "periodic-time", o->periodic_time },
    { "angle-x", o->boundary_angle[0] },
    { "angle-y", o->boundary_angle[1] },
    { "angle-z", o->boundary_angle[2] },
    { "angle-t", o->boundary_angle[3] },
    { "given-clover-term", op->clover_given ? (double)op->given_version : 0 },
    { "given-links", op->links_given ? (double)op->given_version : 0 },
  };
  g_strlcpy(origin->action, lq_action_word(o->action), sizeof origin->action);
  for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
    add_number(origin->action, sizeof origin->action, numbers[i].name, numbers[i].value);
  if (o->omega) add_omega(op, origin);
}

/* The fingerprint is the product of each direction's links with fixed noise, over the root of the volume. A hash would
 * refuse links that were smeared on another backend, whose last bits differ. */
lq_status lq_origin_of(lq_operator *op, lq_origin *origin) {
  lq_origin_name_action(op, origin);
  LQ_TRY(LQ_ENQUEUE(links_times_noise, .gauge = op->links_given ? op->fat : op->gauge, .sum = origin->links,
                    .over.count = 4));
  for (int mu = 0; mu < 4; mu++) origin->links[mu] /= sqrt(lq_global_volume(&op->lattice->geometry));
  return LQ_OK;
}

lq_status lq_origin_check(lq_operator *op, const lq_origin *origin, lq_status refusal, const char *who) {
  lq_origin ours;
  LQ_TRY(lq_origin_of(op, &ours));
  for (int mu = 0; mu < 4; mu++)
    if (!(fabs(origin->links[mu] - ours.links[mu]) <= same_links))
      return lq_fail(refusal, "%s: the modes belong to other links; find them for this field, smeared in the same way",
                     who);
  if (strcmp(origin->action, ours.action) == 0) return LQ_OK;
  return lq_fail(refusal, "%s: the modes belong to the operator '%s', and this one is '%s'; find them for it", who,
                 origin->action, ours.action);
}
