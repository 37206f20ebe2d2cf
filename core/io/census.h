/* Whether a file's links are in SU(3), and if not, what they are instead. */
#ifndef LQ_CORE_IO_CENSUS_H
#define LQ_CORE_IO_CENSUS_H

#include "core/io/stream.h"

/* What is counted in each direction. A link may count as several. */
typedef enum lq_tally {
  LQ_TALLY_ZERO,
  LQ_TALLY_ZERO_AT_END,    /* of those, the t links of the last slice */
  LQ_TALLY_TORN,           /* not zero, but its first or second row is */
  LQ_TALLY_NEGATED,        /* the determinant is within 45 degrees of -1 */
  LQ_TALLY_NEGATED_AT_END, /* of those, the t links of the last slice */
  LQ_TALLY_TURNED,         /* it is within 45 degrees of i or -i */
  /* These four look at a link with any sign taken out. */
  LQ_TALLY_DEFORMED,   /* it is outside SU(3) all the same, as one of the next three or in some other way */
  LQ_TALLY_SCALED,     /* a real multiple of an SU(3) matrix */
  LQ_TALLY_PHASED,     /* unitary */
  LQ_TALLY_UNIMODULAR, /* of determinant 1 */
  LQ_TALLY_EXCESS,     /* no count, but the sum of tr U U^+ / 3 - 1 over links that are not zero */
  LQ_TALLY_SINE,       /* the sum of the sines of the determinants' phases, over LQ_TALLY_NEGATED_AT_END */
  LQ_TALLY_SINE_SQUARED,
  LQ_TALLIES
} lq_tally;

typedef struct lq_census {
  int size[4];
  double tally[4][LQ_TALLIES];
  struct lq_extremes {
    double defect;
    double below_negated[4], above_negated[4]; /* in each direction, the distance from either end to the farthest one */
    double after_stray;                        /* the slices from the first with a stray zero link to the end */
  } most;
} lq_census;

/* Count a link. Returns lq_link_fault(), and then does not count it. */
const char *lq_census_add(lq_census *census, const lq_file_site *site, int mu, const double *link);

/* Add the counts of some other links. */
void lq_census_merge(lq_census *census, const lq_census *other);

/* Combine the ranks' counts. The calls below need it. */
lq_status lq_census_finish(lq_context *context, lq_census *census);

double lq_census_total(const lq_census *census, lq_tally tally);

/* The zero links are all t links of the last slice, and no others. */
bool lq_census_is_open(const lq_census *census);

/* Those links hold the antiperiodic sign. */
bool lq_census_has_time_sign(const lq_census *census);

typedef enum lq_links_state {
  LQ_LINKS_SOUND,    /* in SU(3), but for rounding, the time sign and open boundaries */
  LQ_LINKS_DEFORMED, /* projecting them makes sense */
  LQ_LINKS_SIGNED,   /* projecting them would give another field, and hide that */
  LQ_LINKS_MISSING   /* there are zeros in their place */
} lq_links_state;

/* Unless the links are sound, @p found gets what they are, in words. */
enum { LQ_FINDING_BYTES = 256 };
lq_links_state lq_census_judge(const lq_census *census, char found[LQ_FINDING_BYTES]);

/* Set row 2 to the conjugate of the cross product of the others. */
void lq_link_complete(double *link);

/* Bring a unitary link into SU(3) by the smallest phase. Any other link stays as it is. */
void lq_link_remove_phase(double *link);

#endif
