/* Smearing the links of a gauge field in place. Zero links stay zero. docs/observables.md has the definitions. */
#ifndef LATTIQ_SMEAR_H
#define LATTIQ_SMEAR_H

#include <lattiq/gauge.h>

LQ_BEGIN_DECLS

/** The kinds that end in 3 smear spatial links with spatial staples, and leave the time links as they are. */
typedef enum lq_smearing_kind {
  LQ_SMEAR_NONE = 0,
  LQ_SMEAR_APE = 1,
  LQ_SMEAR_APE3 = 2,
  LQ_SMEAR_STOUT = 3,
  LQ_SMEAR_STOUT3 = 4,
  LQ_SMEAR_HYP = 5
} lq_smearing_kind;

typedef struct lq_link_smearing {
  size_t struct_size;
  lq_smearing_kind kind;
  int steps;
  /** APE's alpha, from 0 to 1, or stout's rho. Only HYP has three, from 0 to 1, with the outermost level's first: its
   *  authors chose 0.75, 0.6 and 0.3. */
  double weight[3];
} lq_link_smearing;

/** Find out before any work whether lq_gauge_smear() would refuse these options. Local to the rank. */
LQ_API lq_status lq_link_smearing_check(const lq_link_smearing *smearing);

/** This holds two more gauge fields for a moment, and for HYP up to eight. A warning says if it lowered the plaquette.
 */
LQ_API lq_status lq_gauge_smear(lq_gauge *gauge, const lq_link_smearing *smearing);

LQ_END_DECLS
#endif
