/* Most of these calls would crash, or give numbers that depend on the backend or on the ranks. */
#include "core/field/misuse.h"

#include "core/field/field.h"

#include "kernels/library.h"

enum { MOST_INDICES = 1 << 20 };

static lq_status check_range(const lq_bound_launch *launch, const lq_geometry *geometry) {
  const char *name = launch->kernel->name;
  const lq_range *range = &launch->range;
  size_t sites = 1;
  if (range->count < 0 || range->count > MOST_INDICES || range->threads < 0 || range->threads > 1024)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: give a count of at most %d, and at most 1024 threads", name, MOST_INDICES);
  if (range->one_parity && (unsigned)range->parity > LQ_SITES_ODD)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the parity is %d; give LQ_SITES_EVEN or LQ_SITES_ODD", name, range->parity);
  if (!range->one_parity && range->parity == LQ_SITES_ODD)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: a parity is given; set one_parity too", name);
  if (range->by_slice && (range->box || range->sites))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: sums by slice cover whole slices; leave out the box and the sites", name);
  for (int mu = 0; mu < 4; mu++) {
    const int first = range->box ? range->box->first[mu] : 0;
    const int extent = range->box ? range->box->extent[mu] : geometry->local[mu];
    if (first < 0 || extent < 1 || extent > geometry->local[mu] - first)
      return lq_fail(LQ_ERR_ARGUMENT, "%s: the box is empty or leaves the rank's block in %c", name, "xyzt"[mu]);
    sites *= (size_t)extent;
  }
  if (range->sites > sites || range->first_site > sites - range->sites)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the range has %zu sites; ask for no others", name, sites);
  return LQ_OK;
}

static lq_status check_argument(const char *name, const lq_argument *a) {
  const bool is_array = a->role == LQ_ROLE_INPUT || a->role == LQ_ROLE_OUTPUT;
  if (!a->pointer && (lq_argument_is_field(a) || is_array || a->role == LQ_ROLE_ADDRESS))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: '%s' is NULL; give every field and array", name, a->name);
  if (is_array && (a->count == 0 || a->count > PTRDIFF_MAX / sizeof(double)))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: give '%s' as { values, count }, with the count of its doubles", name, a->name);
  if (lq_argument_is_field(a) && a->count > LQ_MAX_EXTENT)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: give '%s' a reach of 0 to %d", name, a->name, LQ_MAX_EXTENT);
  if (a->role >= LQ_ROLE_SUMS && a->count > LQ_MAX_KERNEL_SUMS)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: give '%s' 0 to %d sums, and spread more over the index", name, a->name,
                   LQ_MAX_KERNEL_SUMS);
  return LQ_OK;
}

/* Sites run in any order. So a field can change in place only where the range leaves out the neighbours. */
static lq_status check_neighbours(const lq_bound_launch *launch, const lq_argument *around) {
  const char *name = launch->kernel->name;
  const lq_range *range = &launch->range;
  const bool has_one_parity =
    around->type == LQ_OF_FERMIONS && ((const lq_field *)around->pointer)->shape.sites != LQ_SITES_ALL;
  if (has_one_parity && !range->one_parity)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: '%s' has one parity, and the kernel runs over both; set one_parity and parity",
                   name, around->name);
  if (range->box || range->sites || (range->one_parity && !has_one_parity)) return LQ_OK;
  for (const lq_argument *a = launch->arguments; a < launch->arguments + launch->count; a++)
    if (lq_argument_is_field(a) && a->role != LQ_ROLE_READS && a->pointer == around->pointer)
      return lq_fail(LQ_ERR_ARGUMENT, "%s: '%s' is written while other sites read it as '%s'; write to another field",
                     name, a->name, around->name);
  return LQ_OK;
}

static lq_status check_sums(const lq_bound_launch *launch) {
  int sums = 0;
  int maxima = 0;
  lq_launch_count_sums(launch, &sums, &maxima);
  if (sums <= LQ_MAX_KERNEL_SUMS) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT,
                 "%s: it has %d sums, counting an exact one as %d, and the limit is %d; spread them over the index",
                 launch->kernel->name, sums, LQ_LIMBS, LQ_MAX_KERNEL_SUMS);
}

lq_status lq_launch_refuse_misuse(const lq_bound_launch *launch, const lq_geometry *geometry) {
  LQ_TRY(check_range(launch, geometry));
  for (const lq_argument *a = launch->arguments; a < launch->arguments + launch->count; a++) {
    LQ_TRY(check_argument(launch->kernel->name, a));
    if (lq_argument_is_field(a) && a->count > 0) LQ_TRY(check_neighbours(launch, a));
  }
  LQ_TRY(check_sums(launch));
  return lq_launch_check_room(launch);
}
