/* Observables of a gauge field. They are computed in double precision from the links as stored, and summed exactly, so
 * that they do not depend on the rank grid or the threads. A result pointer may be NULL. */
#ifndef LATTIQ_MEASURE_H
#define LATTIQ_MEASURE_H

#include <lattiq/gauge.h>

LQ_BEGIN_DECLS

/** The mean of Re tr / 3 over all plaquettes, over the spatial ones and over the temporal ones: 1 for unit links. */
LQ_API lq_status lq_gauge_plaquette(lq_gauge *gauge, double *all, double *spatial, double *temporal);

/** The means of det U and of tr U / 3 over all links, each as re, im. */
LQ_API lq_status lq_gauge_det_trace(const lq_gauge *gauge, double det[2], double trace[2]);

/** The mean over space of tr / 3 of the product of the time links, as re, im. */
LQ_API lq_status lq_gauge_polyakov(const lq_gauge *gauge, double loop[2]);

/** The largest |entry| of U U^+ - 1 on any link. It is huge if a link is not finite. */
LQ_API lq_status lq_gauge_unitarity(const lq_gauge *gauge, double *error);

/** How far the links are from SU(3): the largest of the same and of |det U - 1|, which shows a folded-in sign. The zero
 *  links of open boundaries do not count. */
LQ_API lq_status lq_gauge_su3_error(const lq_gauge *gauge, double *error);

/** Whether the field has open boundaries in time: all time links of its last slice are zero, and no others. */
LQ_API lq_status lq_gauge_is_open(lq_gauge *gauge, bool *open);

/** From the traceless clover field strength: the mean energy density, and the whole lattice's topological charge.
 *  On an open field the mean is that of the central half of the time slices. */
LQ_API lq_status lq_gauge_energy_charge(lq_gauge *gauge, double *energy, double *charge);

/** The same, and for each time slice of the whole lattice its mean energy density and its share of the charge. */
LQ_API lq_status lq_gauge_energy_charge_slices(lq_gauge *gauge, double *energy, double *charge, double *energy_slices,
                                               double *charge_slices);

/** The mean of Re tr / 3 over all 1x2 rectangles. */
LQ_API lq_status lq_gauge_rectangle(lq_gauge *gauge, double *mean);

/** loops[(R - 1) * t_max + T - 1] is the mean of Re tr / 3 over the loops of R steps along a spatial axis and T in
 *  time. @p r_max may reach the least spatial extent, and @p t_max that of time. It holds four more gauge fields. */
LQ_API lq_status lq_gauge_wilson_loops(lq_gauge *gauge, int r_max, int t_max, double *loops);

/** Move each link to SU(3): Gram-Schmidt on rows 0 and 1, and row 2 from their cross product. Zero links stay zero. */
LQ_API lq_status lq_gauge_reunitarize(lq_gauge *gauge);

LQ_END_DECLS
#endif
