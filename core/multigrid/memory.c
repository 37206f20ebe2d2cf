/* What multigrid will need of the backend's memory, before any work. */
#include "core/multigrid/multigrid.h"

typedef struct estimate {
  double kept;
  double building; /* on top of that, while the set-up is made */
  double cycling;  /* for each vector of a cycle, on the coarse levels */
} estimate;

/* One vector on all sites. 16 bits come with a norm. */
static double fine_bytes(const lq_operator *op, int precision) {
  return (double)lq_local_volume(&op->lattice->geometry) * (op->shape.colours * precision + (precision == 16 ? 4 : 0));
}

/* The sites on the faces that halos carry, over all sites. A channel holds them twice, to send and to receive. */
static double surface(const lq_geometry *geometry) {
  double share = 0;
  for (int mu = 0; mu < 4; mu++) share += 2.0 * geometry->split[mu] / geometry->local[mu];
  return share;
}

static estimate estimate_plan(const lq_operator *op, const lq_multigrid_options *plan) {
  const int precision = lq_coarse_precision(plan->precision);
  const int padding = op->backend->info.accelerator ? 1 : 16;
  lq_geometry geometry = op->lattice->geometry;
  double vector = fine_bytes(op, plan->precision);
  const double face_links = 2.0 * op->shape.colours * vector /* 8 colour matrices a site */;
  estimate sum = { 0 };
  for (int index = 0; index < plan->levels - 1; index++) {
    const int n = plan->vectors[index];
    const int slots = (n + padding - 1) / padding * padding;
    sum.kept += n * vector * surface(&geometry);
    geometry = lq_block_coarsen(&geometry, plan->block[index]);
    const double coarse = (double)lq_local_volume(&geometry) * slots * precision / 2;
    const double matrix = 2 * n * coarse;
    const double system = lq_geometry_has_parities(&geometry) ? coarse / 2 : coarse;
    const double scaled = matrix * (1 + 8.0 * plan->precision / precision); /* made last, 16 bits through 32 */
    const double galerkin = 3 * n * vector + 3 * matrix + (index ? 0 : face_links);
    sum.kept += n * (vector + coarse) + 9 * matrix + scaled;
    sum.building = MAX(sum.building, MAX(galerkin - scaled, plan->precision == 16 ? 8 * matrix : 0));
    sum.cycling += coarse + system * (2 * lq_level_restart(plan, index + 1) + (index + 2 == plan->levels ? 2 : 4));
    sum.cycling += 2 * system * surface(&geometry);
    vector = coarse;
  }
  if (plan->rounds > 0)
    sum.building = MAX(sum.building, plan->vectors[0] * (3 * fine_bytes(op, plan->precision) + sum.cycling));
  return sum;
}

lq_status lq_multigrid_bytes(const lq_operator *op, const lq_multigrid_options *options, size_t *kept, size_t *peak) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(kept);
  LQ_REQUIRE(peak);
  lq_multigrid_options plan;
  LQ_TRY(lq_multigrid_plan(op, options, &plan));
  const estimate sum = estimate_plan(op, &plan);
  *kept = (size_t)sum.kept;
  *peak = (size_t)(sum.kept + sum.building);
  return LQ_OK;
}

lq_status lq_multigrid_needs(const lq_operator *op, int batch, int precision, lq_needs *needs) {
  lq_multigrid_options plan;
  LQ_TRY(lq_multigrid_plan(op, lq_multigrid_of(op) ? &lq_multigrid_of(op)->plan : NULL, &plan));
  const estimate sum = estimate_plan(op, &plan);
  /* On one parity: the correction; the directions, the residual, the smoother's two and the operator's one. */
  const double halves = fine_bytes(op, MAX(precision, 32)) + (2 * LQ_GCR_SHORT + 4) * fine_bytes(op, precision);
  const double halos = surface(&op->lattice->geometry) * (fine_bytes(op, 64) + fine_bytes(op, precision));
  const double cycling = batch * (halves / 2 + sum.cycling);
  const double measuring = lq_operator_passing_bytes(op) + batch * fine_bytes(op, 64) / 2;
  const double solving = MAX(cycling, measuring) + batch * halos / 2;
  /* The links get a border, with its own channel, when the operator first derives its copies of them. */
  const double border = lq_operator_has_links(op) ? 0 : 3 * surface(&op->lattice->geometry) * 3 * fine_bytes(op, 64);
  const double kept = border + (lq_multigrid_of(op) ? 0 : sum.kept);
  *needs = (lq_needs){ kept + MAX(solving, lq_multigrid_is_current(op) ? 0 : sum.building), kept + solving };
  return LQ_OK;
}

/* The first step drops the exact links, and each further one takes a few of the null vectors. */
enum { USUAL_VECTORS = 24, VECTORS_OF_A_STEP = 4, MOST_THRIFT = 4 };

bool lq_multigrid_economise(lq_operator *op) {
  if (op->thrift == MOST_THRIFT) return false;
  op->thrift++;
  lq_hop_links_clear(&op->exact);
  return true;
}

int lq_multigrid_usual_vectors(const lq_operator *op) {
  return USUAL_VECTORS - VECTORS_OF_A_STEP * MAX(0, op->thrift - 1);
}

lq_status lq_multigrid_need_memory(const lq_operator *op, double bytes, const char *what) {
  lq_context *context = op->lattice->context;
  lq_memory_usage usage = LQ_INIT(lq_memory_usage);
  LQ_TRY(lq_context_memory(context, &usage));
  if (bytes <= (double)usage.available) return lq_agree(context, LQ_OK);
  return lq_agree(context, lq_fail(LQ_ERR_MEMORY,
                                   "out of memory: %s needs %.0f more bytes on each rank, and the backend has %zu; use "
                                   "more ranks, a smaller batch or another solver",
                                   what, bytes, usage.available));
}
