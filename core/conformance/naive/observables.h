/* The naive oracle's gauge observables, and the steps of its gradient flow. */
#ifndef LQ_NAIVE_OBSERVABLES_H
#define LQ_NAIVE_OBSERVABLES_H

#include "core/conformance/naive/gauge.h"

/* Sums over the lattice, with no normalisation. */
typedef struct naive_observables {
  double plaquette[2];         /* Re tr of the spatial ones, and of the temporal ones */
  double complex det_trace[2]; /* of the links */
  double complex polyakov;     /* tr of the loops */
  double energy_charge[2];     /* -sum_(mu<nu) tr F^2 and -tr(F_12 F_34 - F_13 F_24 + F_14 F_23), with F traceless */
  double unitarity;            /* the largest |entry| of U U^+ - 1 */
} naive_observables;

naive_observables naive_measure(const naive_gauge *gauge);

/* The product of the time links from @p start on, once around the lattice. */
naive_matrix naive_time_line(const naive_gauge *gauge, naive_point start);

/* -TA(the weighted plaquettes and 1x2 rectangles that start with the link), for every link. */
naive_gauge *naive_flow_generators(const naive_gauge *gauge, double plaquettes, double rectangles);

#endif
