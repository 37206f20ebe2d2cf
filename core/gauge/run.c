/* Running a portable kernel on all ranks: bringing its fields to a backend that can, with the neighbours that it
 * reaches, and combining its sums. */
#include "core/gauge/run.h"
#include "core/field/border.h"
#include "core/field/field.h"
#include "core/field/misuse.h"
#include "core/gauge/gauge.h"

#include "kernels/border.h"

enum { FEW_SUMS = 256 };

typedef struct run {
  lq_bound_launch launch;
  lq_backend *backend;
  lq_geometry geometry;
  struct {
    const lq_argument *argument;
    lq_field *copy;    /* of a fermion field whose own backend runs no kernels */
    lq_array bordered; /* of one that is read on other ranks */
  } field[LQ_MAX_KERNEL_FIELDS];
} run;

static void run_clear(run *r) {
  for (int i = 0; i < LQ_MAX_KERNEL_FIELDS; i++) {
    lq_field_free(r->field[i].copy);
    lq_array_clear(&r->field[i].bordered);
  }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(run, run_clear)

/* An array of the field that an argument gives, or NULL. */
static const lq_array *array_of(const lq_argument *argument) {
  if (!lq_argument_is_field(argument) || !argument->pointer) return NULL;
  if (argument->type == LQ_OF_LINKS) return &((const lq_gauge *)argument->pointer)->links;
  if (argument->type == LQ_OF_ARRAY) return argument->pointer;
  const lq_field *field = argument->pointer;
  return &field->part[field->shape.sites == LQ_SITES_ODD];
}

static lq_sites sites_of(const lq_argument *argument) {
  return argument->type == LQ_OF_FERMIONS ? ((const lq_field *)argument->pointer)->shape.sites
                                          : array_of(argument)->desc.sites;
}

/* A field of one parity confines the kernel to it, unless it is there for its neighbours. */
static lq_status survey_field(run *r, const lq_argument *argument) {
  const char *name = r->launch.kernel->name;
  const lq_array *array = array_of(argument);
  lq_range *range = &r->launch.range;
  if (!r->backend) {
    r->backend = array->backend;
    r->geometry = array->desc.geometry;
  }
  if (array->backend->context != r->backend->context ||
      memcmp(&array->desc.geometry, &r->geometry, sizeof r->geometry) != 0)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: '%s' differs from the other fields in size or context; make them alike", name,
                   argument->name);
  if (array->desc.kind == LQ_BUFFER_COARSE)
    return lq_fail(LQ_ERR_UNSUPPORTED, "%s: '%s' is a coarse field, which kernels cannot take", name, argument->name);
  if (argument->count > 0 || sites_of(argument) == LQ_SITES_ALL) return LQ_OK;
  if (range->one_parity && range->parity != sites_of(argument))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: '%s' lacks the parity that the kernel runs over; give a field that has it",
                   name, argument->name);
  range->one_parity = true;
  range->parity = sites_of(argument);
  return LQ_OK;
}

static lq_status survey(run *r) {
  int fields = 0;
  for (const lq_argument *a = r->launch.arguments; a < r->launch.arguments + r->launch.count; a++) {
    if (!lq_argument_is_field(a)) continue;
    if (fields == LQ_MAX_KERNEL_FIELDS)
      return lq_fail(LQ_ERR_ARGUMENT, "%s: a kernel can have %d fields", r->launch.kernel->name, LQ_MAX_KERNEL_FIELDS);
    r->field[fields++].argument = a;
    if (a->pointer) LQ_TRY(survey_field(r, a));
  }
  if (!r->backend) {
    lq_fail(LQ_ERR_ARGUMENT, "%s: all its fields are NULL; give one", r->launch.kernel->name);
    return LQ_ERR_ARGUMENT;
  }
  return r->backend->kernels
           ? LQ_OK
           : lq_context_worker(r->backend->context, "kernels on copies of fermion fields", &r->backend);
}

static lq_status add_border(const lq_field *field, int reach, lq_array *bordered) {
  lq_buffer_desc desc = field->part[field->shape.sites == LQ_SITES_ODD].desc;
  desc.sites = LQ_SITES_ALL;
  desc.precision = MAX(desc.precision, 32);
  for (int mu = 0; mu < 4; mu++) desc.border[mu] = desc.geometry.split[mu] * reach;
  LQ_TRY(lq_array_init(bordered, field->backend, &desc));
  const int slices = bordered->placement.format.slices;
  for (int parity = 0; parity < 2; parity++)
    if (field->part[parity].buffer)
      LQ_TRY(LQ_ENQUEUE(spread_fermions, .out = bordered, .in = &field->part[parity], .over.count = slices));
  return lq_array_fetch_border(field->lattice, bordered,
                               &(lq_border_part){ .slices = slices, .sites = field->shape.sites });
}

static lq_status bind_fermions(run *r, int index) {
  const lq_argument *argument = r->field[index].argument;
  const lq_field *field = argument->pointer;
  if (field->backend != r->backend) {
    LQ_TRY(lq_field_create(field->lattice, r->backend, &field->shape, &r->field[index].copy));
    LQ_TRY(lq_field_copy(r->field[index].copy, field));
    field = r->field[index].copy;
  }
  if (argument->count > 0 && lq_lattice_is_split(field->lattice)) {
    LQ_TRY(add_border(field, (int)argument->count, &r->field[index].bordered));
    lq_launch_add_array(&r->launch, &r->field[index].bordered);
    return LQ_OK;
  }
  for (int parity = 0; parity < 2; parity++)
    r->launch.part[index][parity] = field->part[parity].buffer ? &field->part[parity] : NULL;
  r->launch.fields++;
  return LQ_OK;
}

static lq_status bind_field(run *r, int index) {
  const lq_argument *argument = r->field[index].argument;
  if (argument->pointer && argument->type == LQ_OF_FERMIONS) return bind_fermions(r, index);
  if (argument->pointer && argument->type == LQ_OF_LINKS && argument->role != LQ_ROLE_WRITES) {
    lq_gauge *gauge = (lq_gauge *)argument->pointer;
    LQ_TRY(argument->count > 0 ? lq_gauge_need_border(gauge, (int)argument->count) : lq_gauge_check_whole(gauge));
  }
  lq_launch_add_array(&r->launch, array_of(argument));
  return LQ_OK;
}

static bool writes(const lq_argument *argument, lq_argument_type type) {
  return lq_argument_is_field(argument) && argument->role != LQ_ROLE_READS && argument->type == type &&
         argument->pointer;
}

/* Give an output its share of @p all, which is [bin][width] and has it from @p first on. */
static void deliver(const lq_argument *output, const double *all, size_t bins, size_t width, size_t first) {
  const size_t limbs = output->role == LQ_ROLE_EXACT_SUMS ? LQ_LIMBS : 1;
  double *out = (double *)output->pointer;
  for (size_t i = 0; i < bins * output->count && out; i++) {
    const double *limb = all + i / output->count * width + first + i % output->count * limbs;
    out[i] = 0;
    for (size_t k = limbs; k-- > 0;) out[i] += limb[k];
  }
}

/* Combine the maxima, or else the sums, over the ranks. They are @p width of the @p stride numbers of a bin in @p
 * local, which is NULL after a failure that lq_defer() has kept. */
static lq_status combine(const run *r, const double *local, size_t stride, size_t width, bool maxima) {
  const lq_bound_launch *launch = &r->launch;
  const size_t count = (size_t)launch->range.count;
  const bool by_slice = launch->range.by_slice;
  const size_t bins = count * (by_slice ? (size_t)r->geometry.global[3] : 1);
  const size_t own_bins = count * (by_slice ? (size_t)r->geometry.local[3] : 1);
  const size_t first_bin = count * (by_slice ? (size_t)r->geometry.origin[3] : 0);
  double few[FEW_SUMS] = { 0 }; /* an allocation would cost the ranks one more meeting */
  g_autofree double *many = NULL;
  if (width == 0) return LQ_OK;
  if (bins * width > FEW_SUMS) LQ_TRY(LQ_NEW(r->backend->context, many, bins * width));
  double *all = many ? many : few;
  for (size_t bin = 0; bin < own_bins && local; bin++)
    memcpy(all + (first_bin + bin) * width, local + bin * stride, width * sizeof *all);
  LQ_TRY(lq_reduce(r->backend->context, all, bins * width, maxima ? LQ_REDUCE_MAX : LQ_REDUCE_SUM));
  size_t first = 0;
  for (const lq_argument *a = launch->arguments; a < launch->arguments + launch->count; a++) {
    if (a->role < LQ_ROLE_SUMS || (a->role == LQ_ROLE_MAXIMA) != maxima) continue;
    deliver(a, all, bins, width, first);
    first += a->count * (a->role == LQ_ROLE_EXACT_SUMS ? LQ_LIMBS : 1);
  }
  return LQ_OK;
}

static lq_status execute(run *r) {
  int sums = 0;
  int maxima = 0;
  lq_launch_count_sums(&r->launch, &sums, &maxima);
  int fields = 0;
  for (; fields < LQ_MAX_KERNEL_FIELDS && r->field[fields].argument; fields++) LQ_TRY(bind_field(r, fields));
  for (int i = 0; i < fields; i++)
    if (writes(r->field[i].argument, LQ_OF_LINKS)) lq_gauge_changed((lq_gauge *)r->field[i].argument->pointer);
  g_autofree double *local = NULL;
  LQ_TRY(lq_defer(r->backend->context, lq_launch_bound(&r->launch, &local)));
  for (int i = 0; i < fields; i++)
    if (r->field[i].copy && writes(r->field[i].argument, LQ_OF_FERMIONS))
      LQ_TRY(lq_field_copy((lq_field *)r->field[i].argument->pointer, r->field[i].copy));
  LQ_TRY(combine(r, local, (size_t)sums, (size_t)maxima, true));
  return combine(r, local ? local + maxima : NULL, (size_t)sums, (size_t)(sums - maxima), false);
}

lq_status lq_kernel_enqueue(const lq_kernel *kernel, const lq_argument *arguments, size_t count,
                            const lq_range *range) {
  g_auto(run) r = { .launch = { kernel, arguments, count, .range = *range } };
  r.launch.range.count = MAX(1, range->count);
  LQ_TRY(survey(&r));
  return execute(&r);
}

lq_status lq_kernel_run(const lq_kernel *kernel, const lq_argument *arguments, size_t count, const lq_range *range) {
  LQ_REQUIRE(kernel);
  LQ_REQUIRE(arguments);
  g_auto(run) r = { .launch = { kernel, arguments, count, .keeps_outputs = true } };
  LQ_TRY(LQ_READ_STRUCT(&r.launch.range, range));
  LQ_TRY(survey(&r));
  /* A box or an array may be wrong on one rank only. */
  LQ_TRY(lq_agree(r.backend->context, lq_launch_refuse_misuse(&r.launch, &r.geometry)));
  r.launch.range.count = MAX(1, r.launch.range.count);
  uint64_t before[LQ_MAX_KERNEL_FIELDS] = { 0 };
  for (int i = 0; i < LQ_MAX_KERNEL_FIELDS && r.field[i].argument; i++)
    if (writes(r.field[i].argument, LQ_OF_LINKS)) before[i] = ((const lq_gauge *)r.field[i].argument->pointer)->version;
  const lq_status status = lq_agree(r.backend->context, execute(&r));
  for (int i = 0; i < LQ_MAX_KERNEL_FIELDS && status != LQ_OK; i++)
    if (before[i]) lq_gauge_tear((lq_gauge *)r.field[i].argument->pointer, before[i]);
  return status;
}
