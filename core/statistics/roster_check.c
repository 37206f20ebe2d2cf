/* Whether files are of one ensemble. A configuration's plaquette scatters about its ensemble's mean with
 *
 *   sigma^2 = (dP / dbeta) / (6 sites),
 *
 * and dP / dbeta is known well enough from P itself. So even two files can be judged, with no spread of their own. */
#include "core/statistics/roster.h"

#include <math.h>
#include <stdlib.h>

typedef lq_roster_entry entry;

/* dP / dbeta against P for the Wilson action, from the scatter of chains on small lattices, rounded up. The peak is the
 * crossover near beta 5.5. */
static const struct {
  double plaquette, slope;
} slopes[] = { { 0, 0.06 },    { 0.3, 0.1 },   { 0.4, 0.17 },  { 0.47, 0.3 }, { 0.52, 0.4 },  { 0.55, 0.25 },
               { 0.57, 0.17 }, { 0.6, 0.115 }, { 0.64, 0.08 }, { 0.7, 0.06 }, { 0.8, 0.025 }, { 1, 1e-6 } };

static const double false_alarms = 1e-4; /* the most for each way to split a list of independent configurations */
static const double least_sigmas = 3;    /* the halves of one ensemble are 1.6 apart, however long it is */
static const double widest = 2;          /* other actions may scatter this much more widely than Wilson's */
static const double beta_rounding = 1e-5;

static double scatter(double plaquette, double sites) {
  const double p = CLAMP(plaquette, 0, 1);
  size_t i = 1;
  while (slopes[i].plaquette < p) i++;
  const double along = (p - slopes[i - 1].plaquette) / (slopes[i].plaquette - slopes[i - 1].plaquette);
  return sqrt((slopes[i - 1].slope + along * (slopes[i].slope - slopes[i - 1].slope)) / (6 * sites));
}

/* The lowest `below` plaquettes against the others. */
typedef struct split {
  int below;
  double low, high; /* their means */
  double excess;    /* their distance, over the most that one ensemble explains */
} split;

static split find_split(const lq_member *const *sorted, int count) {
  const double n = count;
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < count; i++) sum += sorted[i]->plaquette;
  for (int i = 0; i < count; i++) squares += pow(sorted[i]->plaquette - sum / n, 2);
  split worst = { 0 };
  double lower_sum = 0;
  double log_choices = 0; /* of the ways to choose k of n */
  for (int k = 1; k < count; k++) {
    lower_sum += sorted[k - 1]->plaquette;
    log_choices += log((n - k + 1) / k);
    const double low = lower_sum / k;
    const double high = (sum - lower_sum) / (n - k);
    const double weight = k * (n - k) / n;
    const double expected = MAX(scatter(sum / n, sorted[0]->sites), scatter((low + high) / 2, sorted[0]->sites));
    const double within = sqrt(MAX(0, squares - weight * pow(high - low, 2)) / n);
    const double sigmas = MAX(least_sigmas, sqrt(2 * (log_choices - log(false_alarms)) / weight));
    const double excess = (high - low) / (sigmas * CLAMP(within, expected, widest * expected));
    if (excess > worst.excess) worst = (split){ k, low, high, excess };
  }
  return worst;
}

static const lq_member *member_at(const lq_roster *roster, int place) {
  return &roster->entries[roster->order[place]].member;
}

static lq_status check_couplings(const lq_roster *roster) {
  const lq_member *first = NULL;
  for (int i = 0; i < roster->count; i++) {
    const lq_member *member = member_at(roster, i);
    if (member->beta == 0) continue;
    if (!first) first = member;
    if (fabs(member->beta - first->beta) > beta_rounding * fabs(first->beta))
      return lq_fail(LQ_ERR_INPUT,
                     "the files are of two ensembles: %.800s has beta %.8g, and %.800s has beta %.8g; give one",
                     first->path, first->beta, member->path, member->beta);
  }
  return LQ_OK;
}

static int by_key(const void *first, const void *second) {
  const uint64_t a = (*(const entry *const *)first)->key;
  const uint64_t b = (*(const entry *const *)second)->key;
  return (a > b) - (a < b);
}

/* Streams count as independent, and those that drew the same random numbers are not. */
static lq_status check_seeds(const lq_roster *roster) {
  g_autofree const entry **seeded = NULL;
  LQ_TRY(LQ_NEW_LOCAL(seeded, roster->count));
  int count = 0;
  for (int i = 0; i < roster->count; i++)
    if (*roster->entries[roster->order[i]].chain) seeded[count++] = &roster->entries[roster->order[i]];
  qsort((void *)seeded, count, sizeof *seeded, by_key);
  for (int i = 1; i < count; i++)
    if (seeded[i - 1]->key == seeded[i]->key && seeded[i - 1]->stream != seeded[i]->stream)
      return lq_fail(LQ_ERR_INPUT,
                     "%.800s and %.800s are of two runs with one seed, %ju, which are not independent and cannot be "
                     "ordered as one chain; give one run for each seed",
                     seeded[i - 1]->member.path, seeded[i]->member.path, (uintmax_t)seeded[i]->key);
  return LQ_OK;
}

static int by_plaquette(const void *first, const void *second) {
  const double a = (*(const lq_member *const *)first)->plaquette;
  const double b = (*(const lq_member *const *)second)->plaquette;
  return (a > b) - (a < b);
}

lq_status lq_roster_check(const lq_roster *roster) {
  LQ_REQUIRE(roster);
  LQ_TRY(check_couplings(roster));
  g_autofree const lq_member **sorted = NULL;
  LQ_TRY(LQ_NEW_LOCAL(sorted, roster->count));
  int count = 0;
  for (int i = 0; i < roster->count; i++) {
    const entry *e = &roster->entries[roster->order[i]];
    const bool repeats = i > 0 && roster->entries[roster->order[i - 1]].links == e->links; /* no new evidence */
    if (e->member.sites > 0 && !repeats) sorted[count++] = &e->member;
  }
  qsort((void *)sorted, count, sizeof *sorted, by_plaquette);
  const split worst = find_split(sorted, count);
  if (worst.excess <= 1) return check_seeds(roster);
  return lq_fail(LQ_ERR_INPUT,
                 "the files are of two ensembles, or not in equilibrium: the plaquette is %.5f on %d of them, such as "
                 "%.800s, and %.5f on %d, such as %.800s; give one ensemble, without its warm-up",
                 worst.low, worst.below, sorted[0]->path, worst.high, count - worst.below, sorted[count - 1]->path);
}
