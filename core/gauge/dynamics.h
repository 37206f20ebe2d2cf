/* What the library's own molecular dynamics needs beyond <lattiq/dynamics.h>. */
#ifndef LQ_CORE_DYNAMICS_H
#define LQ_CORE_DYNAMICS_H

#include "core/gauge/gauge.h"

/* Refuse fields that are NULL, repeated or of different lattices; and the first @p general of them, which hold matrices
 * outside SU(3), if they are compressed. */
#define LQ_CHECK_MATRICES(general, ...)                                                                                \
  lq_matrices_check(__func__, general, (const lq_gauge *const[]){ __VA_ARGS__ },                                       \
                    (int)G_N_ELEMENTS(((const lq_gauge *const[]){ __VA_ARGS__ })))
lq_status lq_matrices_check(const char *caller, int general, const lq_gauge *const *fields, int count);

/* Unless *field is there, make it: in 64 bits and 18 reals. */
static inline lq_status lq_matrices_need(lq_lattice *lattice, lq_gauge **field) {
  return *field ? LQ_OK : lq_gauge_create(lattice, 64, 18, field);
}

/* lq_gauge_move() for links in SU(3), which stay there to one rounding however often they move. */
lq_status lq_gauge_move_special(lq_gauge *gauge, double step, const lq_gauge *momenta);

/* The largest modulus of an entry of the difference. */
lq_status lq_gauge_distance(const lq_gauge *one, const lq_gauge *other, double *distance);

/* Gaussian noise with <|z|^2> = 1, in a field of three colours. Each @p use, from 0 to 60,000, has its own. */
lq_status lq_noise_draw(lq_field *field, uint64_t seed, uint64_t number, int use);

/* The value and the force of the action of lq_action_loops(), for links in SU(3). */
lq_status lq_gauge_action_value(lq_gauge *gauge, const double weights[3], double *action);
lq_status lq_gauge_action_push(lq_gauge *momenta, double step, lq_gauge *gauge, const double weights[3]);

#define LQ_MOST_STOUT_RHO 0.4 /* see STOUT_ORDER */

#endif
