/* lattiq: lattice QCD on any backend. An application includes this header, and <lattiq/kernel.h> if it has kernels of
 * its own. docs/api.md is the guide.
 *
 * Conventions of the whole API:
 * - A call that can fail returns an lq_status, and lq_last_error() then names the cause and the cure.
 * - Every rank makes every call that returns an lq_status, with the same arguments, and gets the same status. The
 *   exceptions say that they are local.
 * - A constructor sets *out to NULL on failure. Destructors accept NULL, and may be called in any order.
 * - An options or result struct starts with its size, so that it can grow: declare it with LQ_INIT. Zero is each
 *   option's default, and a NULL options pointer means all defaults.
 * - Sizes and coordinates are in the order x, y, z, t.
 * - One thread at a time uses a context and what was made from it. */
#ifndef LATTIQ_LATTIQ_H
#define LATTIQ_LATTIQ_H

#include <lattiq/averages.h>
#include <lattiq/base.h>
#include <lattiq/border.h>
#include <lattiq/clover.h>
#include <lattiq/conformance.h>
#include <lattiq/context.h>
#include <lattiq/contract.h>
#include <lattiq/correlators.h>
#include <lattiq/dynamics.h>
#include <lattiq/eigen.h>
#include <lattiq/ensemble.h>
#include <lattiq/field.h>
#include <lattiq/fix.h>
#include <lattiq/flow.h>
#include <lattiq/gauge.h>
#include <lattiq/hmc.h>
#include <lattiq/io.h>
#include <lattiq/layout.h>
#include <lattiq/loops.h>
#include <lattiq/measure.h>
#include <lattiq/montecarlo.h>
#include <lattiq/multigrid.h>
#include <lattiq/operator.h>
#include <lattiq/propagator.h>
#include <lattiq/smear.h>
#include <lattiq/solver.h>

#endif
