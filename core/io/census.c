#include "core/io/census.h"

#include "core/gauge/measure.h"
#include "core/io/format.h"

#include <complex.h>
#include <math.h>

/* Of any entry of U U^+ - 1, and of the determinant. The worst in other programs' 32-bit files was 1.4e-6. Random
 * errors of 1e-6 in every real moved a pion of mass 0.47 by at most 2e-6, on 32 slices. */
static const double most_defect = LQ_SPECIAL_IN_32_BITS;

/* Of the mean of tr U U^+ / 3 - 1 in a direction, which was at most 3.4e-7 in those files. Errors that all links share
 * add up along a quark line: this much moved the same pion by 1.2e-4. */
static const double most_excess = 2e-6;

/* The C library has CMPLX() for gcc only. */
static double complex from_parts(double re, double im) { return __builtin_complex(re, im); }

static double complex entry(const double *link, long row, long column) {
  return from_parts(link[6 * row + 2 * column], link[6 * row + 2 * column + 1]);
}

/* The operator would take care of infinities, at several times the cost. */
static double complex times(double complex a, double complex b) {
  return from_parts(creal(a) * creal(b) - cimag(a) * cimag(b), creal(a) * cimag(b) + cimag(a) * creal(b));
}

static double square(double complex z) { return creal(z) * creal(z) + cimag(z) * cimag(z); }

static inline double complex cofactor(const double *link, long column) {
  const long j = (column + 1) % 3;
  const long k = (column + 2) % 3;
  return times(entry(link, 0, j), entry(link, 1, k)) - times(entry(link, 0, k), entry(link, 1, j));
}

static inline double complex determinant(const double *link) {
  return times(entry(link, 2, 0), cofactor(link, 0)) + times(entry(link, 2, 1), cofactor(link, 1)) +
         times(entry(link, 2, 2), cofactor(link, 2));
}

/* An entry of U U^+. */
static inline double complex overlap(const double *link, long a, long b) {
  return times(entry(link, a, 0), conj(entry(link, b, 0))) + times(entry(link, a, 1), conj(entry(link, b, 1))) +
         times(entry(link, a, 2), conj(entry(link, b, 2)));
}

typedef struct shape {
  double norm[3]; /* the diagonal of U U^+ */
  double skew;    /* the largest square of the other entries */
  double complex det;
} shape;

static inline shape shape_of(const double *link) {
  const double skew[3] = { square(overlap(link, 0, 1)), square(overlap(link, 0, 2)), square(overlap(link, 1, 2)) };
  return (shape){ { creal(overlap(link, 0, 0)), creal(overlap(link, 1, 1)), creal(overlap(link, 2, 2)) },
                  MAX(skew[0], MAX(skew[1], skew[2])),
                  determinant(link) };
}

static double mean_norm(const shape *link) { return (link->norm[0] + link->norm[1] + link->norm[2]) / 3; }

static bool is_small(double squared) { return squared <= most_defect * most_defect; }

/* Whether U U^+ is this multiple of 1. A link that is not finite is none. */
static inline bool is_unitary(const shape *link, double norm) {
  const double limit = most_defect * norm;
  return fabs(link->norm[0] - norm) <= limit && fabs(link->norm[1] - norm) <= limit &&
         fabs(link->norm[2] - norm) <= limit && link->skew <= limit * limit;
}

static void count_zero(lq_census *census, const lq_file_site *site, int mu, bool whole, bool at_end) {
  census->tally[mu][whole ? LQ_TALLY_ZERO : LQ_TALLY_TORN]++;
  if (whole && at_end)
    census->tally[mu][LQ_TALLY_ZERO_AT_END]++;
  else
    census->most.after_stray = MAX(census->most.after_stray, census->size[3] - site->x[3]);
}

static void count_negated(lq_census *census, const lq_file_site *site, int mu, double complex det, bool at_end) {
  const double sine = at_end ? cimag(det) / cabs(det) : 0;
  census->tally[mu][LQ_TALLY_SINE] += sine;
  census->tally[mu][LQ_TALLY_SINE_SQUARED] += sine * sine;
  census->tally[mu][LQ_TALLY_NEGATED]++;
  census->tally[mu][LQ_TALLY_NEGATED_AT_END] += at_end;
  census->most.below_negated[mu] = MAX(census->most.below_negated[mu], site->x[mu]);
  census->most.above_negated[mu] = MAX(census->most.above_negated[mu], census->size[mu] - 1 - site->x[mu]);
}

static void count_deformed(lq_census *census, int mu, const shape *link) {
  double *tally = census->tally[mu];
  const double norm = mean_norm(link);
  const bool unitary = is_unitary(link, 1);
  const bool unimodular = is_small(square(link->det - 1));
  if (unitary && unimodular) return;
  tally[LQ_TALLY_DEFORMED]++;
  if (is_unitary(link, norm) && fabs(cimag(link->det)) <= most_defect * creal(link->det))
    tally[LQ_TALLY_SCALED]++;
  else if (unitary)
    tally[LQ_TALLY_PHASED]++;
  else if (unimodular)
    tally[LQ_TALLY_UNIMODULAR]++;
  double defect = fmax(sqrt(link->skew), cabs(link->det - 1));
  for (int row = 0; row < 3; row++) defect = fmax(defect, fabs(link->norm[row] - 1));
  census->most.defect = fmax(census->most.defect, defect);
}

const char *lq_census_add(lq_census *census, const lq_file_site *site, int mu, const double *link) {
  shape found = shape_of(link);
  if (!is_unitary(&found, 1) || !is_small(square(found.det - 1))) {
    const char *fault = lq_link_fault(link);
    if (fault) return fault;
    const bool at_end = mu == 3 && site->x[3] == census->size[3] - 1;
    if (found.norm[0] == 0 || found.norm[1] == 0) {
      count_zero(census, site, mu, mean_norm(&found) == 0, at_end);
      return NULL;
    }
    census->tally[mu][LQ_TALLY_TURNED] += fabs(cimag(found.det)) > fabs(creal(found.det));
    if (-creal(found.det) > fabs(cimag(found.det))) {
      count_negated(census, site, mu, found.det, at_end);
      found.det = -found.det;
    }
    count_deformed(census, mu, &found);
  }
  census->tally[mu][LQ_TALLY_EXCESS] += mean_norm(&found) - 1;
  return NULL;
}

void lq_census_merge(lq_census *census, const lq_census *other) {
  struct lq_extremes *most = &census->most;
  for (int mu = 0; mu < 4; mu++) {
    for (int i = 0; i < LQ_TALLIES; i++) census->tally[mu][i] += other->tally[mu][i];
    most->below_negated[mu] = MAX(most->below_negated[mu], other->most.below_negated[mu]);
    most->above_negated[mu] = MAX(most->above_negated[mu], other->most.above_negated[mu]);
  }
  most->defect = MAX(most->defect, other->most.defect);
  most->after_stray = MAX(most->after_stray, other->most.after_stray);
}

lq_status lq_census_finish(lq_context *context, lq_census *census) {
  LQ_TRY(lq_reduce(context, (double *)census->tally, 4L * LQ_TALLIES, LQ_REDUCE_SUM));
  return lq_reduce(context, (double *)&census->most, sizeof census->most / sizeof(double), LQ_REDUCE_MAX);
}

double lq_census_total(const lq_census *census, lq_tally tally) {
  return census->tally[0][tally] + census->tally[1][tally] + census->tally[2][tally] + census->tally[3][tally];
}

static double volume(const lq_census *census) { return (double)lq_size_volume(census->size); }
static double slice(const lq_census *census, int mu) { return volume(census) / census->size[mu]; }

bool lq_census_is_open(const lq_census *census) {
  return census->tally[3][LQ_TALLY_ZERO_AT_END] == slice(census, 3) && census->most.after_stray == 0;
}

/* The t links of the last slice look negated, but share a phase that is not -1. Those from smearing would scatter. */
static bool has_time_twist(const lq_census *census) {
  const double *time = census->tally[3];
  const double mean = time[LQ_TALLY_SINE] / slice(census, 3);
  return time[LQ_TALLY_NEGATED_AT_END] == slice(census, 3) && fabs(mean) > most_defect &&
         mean * mean > 0.99 * time[LQ_TALLY_SINE_SQUARED] / slice(census, 3);
}

/* Where a second slice has it too, the sign is something else. */
bool lq_census_has_time_sign(const lq_census *census) {
  const double *time = census->tally[3];
  return time[LQ_TALLY_NEGATED_AT_END] == slice(census, 3) && time[LQ_TALLY_NEGATED] < 2 * slice(census, 3) &&
         !has_time_twist(census);
}

#define SAY(found, ...) g_snprintf(found, LQ_FINDING_BYTES, __VA_ARGS__)

static bool find_zeros(const lq_census *census, char *found) {
  const double zero = lq_census_total(census, LQ_TALLY_ZERO) + lq_census_total(census, LQ_TALLY_TORN);
  if (zero == 0 || lq_census_is_open(census)) return false;
  SAY(found,
      "%.0f links are zero, from the slice t = %.0f on, as in a half-written file (open boundaries have all t links of "
      "the last slice zero, and no others)",
      zero, census->size[3] - MAX(census->most.after_stray, 1));
  return true;
}

static bool find_signs(const lq_census *census, char *found) {
  const double excused = lq_census_has_time_sign(census) ? slice(census, 3) : 0;
  const double signs = lq_census_total(census, LQ_TALLY_NEGATED) - excused;
  /* Determinants of any phase are twice as often turned as negated. */
  if (signs == 0 || lq_census_total(census, LQ_TALLY_TURNED) > signs / 10) return false;
  SAY(found, "%.0f links have a negative determinant, as when a sign is folded in", signs);
  int halves = 0;
  for (int mu = 3; mu >= 0; mu--) {
    const double negated = census->tally[mu][LQ_TALLY_NEGATED];
    const double place = census->most.below_negated[mu];
    if (mu == 3 && excused > 0) continue;
    if (negated == slice(census, mu) && place + census->most.above_negated[mu] == census->size[mu] - 1)
      SAY(found, "the %c links at %c = %.0f hold a sign, and only one in the t links of the last slice is understood",
          "xyzt"[mu], "xyzt"[mu], place);
    else
      halves += fabs(negated / volume(census) - 0.5) < 0.1;
  }
  if (has_time_twist(census))
    SAY(found, "the t links of the last slice hold the phase of a twisted boundary, perhaps times a sign");
  if (halves >= 2) SAY(found, "%.0f links have a negative determinant, as when staggered phases are folded in", signs);
  return true;
}

static double mean_excess(const lq_census *census, int mu) {
  const double *tally = census->tally[mu];
  return tally[LQ_TALLY_EXCESS] / MAX(volume(census) - tally[LQ_TALLY_ZERO], 1);
}

static bool find_factors(const lq_census *census, char *found) {
  bool scaled = false;
  double factor[4];
  for (int mu = 0; mu < 4; mu++) {
    scaled |= fabs(mean_excess(census, mu)) > most_excess;
    factor[mu] = sqrt(1 + mean_excess(census, mu));
  }
  if (!scaled || lq_census_total(census, LQ_TALLY_SCALED) < lq_census_total(census, LQ_TALLY_DEFORMED)) return false;
  SAY(
    found,
    "its links are SU(3) matrices times a factor, as for an anisotropy or a tadpole: in the mean %.7g, %.7g, %.7g and "
    "%.7g in x, y, z and t",
    factor[0], factor[1], factor[2], factor[3]);
  return true;
}

static bool find_deformed(const lq_census *census, char *found) {
  const double deformed = lq_census_total(census, LQ_TALLY_DEFORMED);
  if (deformed == 0) return false;
  SAY(found, "%.0f links are outside SU(3) by up to %.2g: %s", deformed, census->most.defect,
      lq_census_total(census, LQ_TALLY_PHASED) == deformed
        ? "they are in U(3), with a phase as from smearing or a twisted boundary"
      : lq_census_total(census, LQ_TALLY_UNIMODULAR) == deformed
        ? "their determinant is 1, but they are not unitary"
        : "they are not unitary, as after smearing, coarse rounding or damage");
  return true;
}

lq_links_state lq_census_judge(const lq_census *census, char found[LQ_FINDING_BYTES]) {
  *found = '\0';
  if (find_zeros(census, found)) return LQ_LINKS_MISSING;
  if (find_signs(census, found)) return LQ_LINKS_SIGNED;
  return find_factors(census, found) || find_deformed(census, found) ? LQ_LINKS_DEFORMED : LQ_LINKS_SOUND;
}

static void set_entry(double *link, long row, long column, double complex value) {
  link[6 * row + 2 * column] = creal(value);
  link[6 * row + 2 * column + 1] = cimag(value);
}

void lq_link_complete(double *link) {
  for (long column = 0; column < 3; column++) set_entry(link, 2, column, conj(cofactor(link, column)));
}

void lq_link_remove_phase(double *link) {
  const shape found = shape_of(link);
  if (!is_unitary(&found, 1)) return;
  const double complex phase = cexp(-I * carg(found.det) / 3);
  for (long i = 0; i < 9; i++) set_entry(link, i / 3, i % 3, times(phase, entry(link, i / 3, i % 3)));
}
