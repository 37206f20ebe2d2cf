/* Smoothing a gauge field in place: the gradient flow and stout smearing. Zero links stay zero.
 * docs/observables.md has the definitions, and measure.h the observables. */
#ifndef LATTIQ_FLOW_H
#define LATTIQ_FLOW_H

#include <lattiq/gauge.h>

LQ_BEGIN_DECLS

typedef struct lq_flow lq_flow;

typedef enum lq_flow_action {
  LQ_FLOW_WILSON = 0,
  LQ_FLOW_SYMANZIK = 1 /**< Tree level. */
} lq_flow_action;

typedef struct lq_flow_options {
  size_t struct_size;
  lq_flow_action action;
} lq_flow_options;

/** Make an integrator that changes @p gauge, which it keeps alive. It holds a second field and 8 reals a link. */
LQ_API lq_status lq_flow_new(lq_gauge *gauge, const lq_flow_options *options, lq_flow **out);
LQ_API void lq_flow_free(lq_flow *flow);

/** Advance the flow time by @p count third-order Runge-Kutta steps of the size @p step. A step past the stability
 *  limit, 0.157 for the Wilson flow and 0.0942 for Symanzik's, is refused and changes nothing. Symanzik steps of up to
 *  0.1 are taken from a rough field, with a plaquette of at most 0.6, until they add up to a flow time of 1. */
LQ_API lq_status lq_flow_advance(lq_flow *flow, double step, int count);

/** Find out before any work whether a flow to this @p time would refuse @p step on any field. Local to the rank. */
LQ_API lq_status lq_flow_check_step(const lq_flow_options *options, double step, double time);

/** Advance by exactly this flow @p time, in steps that are as long as they can be with an estimated error of at most
 *  @p tolerance on any link, and stable. @p steps, which may be NULL, counts those that were taken back too. The flow
 *  then holds a third field and 24 reals a link. */
LQ_API lq_status lq_flow_advance_by(lq_flow *flow, double time, double tolerance, int *steps);

/** Find out before any work whether that would refuse @p tolerance. Local to the rank. */
LQ_API lq_status lq_flow_check_tolerance(double tolerance);

/** From the finite energy density E at @p count rising flow times t: @p t0, where t^2 E first reaches 0.3, and @p w0,
 *  the root of the time where t d(t^2 E)/dt does. One that is not reached is NaN, and either may be NULL. The call
 *  fails if the times are too far apart, or start too late, to give one of them to 0.1%; that one is NaN too.
 *  Local to the rank. */
LQ_API lq_status lq_flow_scales(const double *times, const double *energies, size_t count, double *t0, double *w0);

/** Replace all links at once by exp(-rho TA(U S)) U, where S is the sum of the six staples, @p steps times. Unless
 *  @p rho is from 0 to 1/8 this amplifies the roughest mode, by |1 - 16 rho|^steps: more than 30 is refused. */
LQ_API lq_status lq_gauge_stout(lq_gauge *gauge, double rho, int steps);

LQ_END_DECLS
#endif
