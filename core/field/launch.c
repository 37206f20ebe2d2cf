/* One launch of a portable kernel on this rank: its named arguments become the lists of an lq_kernel_call. */
#include "core/field/launch.h"

#include "kernels/library.h"

enum {
  DEFAULT_RUN = 32,   /* a GPU's warp then has one parity */
  COLUMN_SITES = 8192 /* in a time slice of a column of tiles: 5 MB of links, which stay in an H100's second cache */
};

/* A host array's copy in the backend's memory. */
typedef struct staged {
  const lq_argument *argument;
  void *memory;
} staged;

typedef struct builder {
  lq_kernel_call call;
  const lq_backend *backend;
  int constants, addresses, ints, longs, doubles, staged_count;
  staged staged[LQ_MAX_KERNEL_ADDRESSES];
} builder;

static size_t bytes_of(const staged *array) { return array->argument->count * sizeof(double); }

static void builder_clear(builder *b) {
  for (int i = 0; i < b->staged_count; i++)
    b->backend->kernels->release(b->backend->device, b->staged[i].memory, bytes_of(&b->staged[i]));
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(builder, builder_clear)

void lq_launch_add_array(lq_bound_launch *launch, const lq_array *array) {
  for (int parity = 0; parity < 2; parity++)
    launch->part[launch->fields][parity] =
      array && (array->desc.sites == LQ_SITES_ALL || (int)array->desc.sites == parity) ? array : NULL;
  launch->fields++;
}

void lq_launch_count_sums(const lq_bound_launch *launch, int *sums, int *maxima) {
  *sums = *maxima = 0;
  for (const lq_argument *a = launch->arguments; a < launch->arguments + launch->count; a++) {
    if (a->role >= LQ_ROLE_SUMS) *sums += (int)a->count * (a->role == LQ_ROLE_EXACT_SUMS ? LQ_LIMBS : 1);
    if (a->role == LQ_ROLE_MAXIMA) *maxima += (int)a->count;
  }
}

static const lq_array *any_part(const lq_array *const part[2]) { return part[0] ? part[0] : part[1]; }

static int origin_parity(const lq_geometry *geometry) {
  return (geometry->origin[0] + geometry->origin[1] + geometry->origin[2] + geometry->origin[3]) & 1;
}

static int divisor_up_to(int number, int limit) {
  int divisor = CLAMP(limit, 1, number);
  while (number % divisor != 0) divisor--;
  return divisor;
}

/* Tiles are two planes deep. See lq_tiled_position(). */
static void choose_tiles(lq_call_constants *fixed, int tile_sites) {
  const int *extent = fixed->extent;
  fixed->tile_rows = divisor_up_to(extent[1], tile_sites / extent[0]);
  fixed->column_planes = divisor_up_to(extent[2], MAX(4, COLUMN_SITES / (extent[0] * extent[1])));
  fixed->tile_planes = divisor_up_to(fixed->column_planes, 2);
}

static void describe_sites(lq_kernel_call *call, const lq_geometry *geometry, const lq_range *range) {
  lq_call_constants *fixed = &call->constants;
  lq_call_values *values = &call->values;
  int sites = 1;
  for (int mu = 0; mu < 4; mu++) {
    fixed->extent[mu] = geometry->local[mu];
    fixed->split[mu] = geometry->split[mu];
    values->origin[mu] = geometry->origin[mu];
    values->size[mu] = geometry->global[mu];
    values->box_first[mu] = range->box ? range->box->first[mu] : 0;
    values->box_extent[mu] = range->box ? range->box->extent[mu] : geometry->local[mu];
    sites *= values->box_extent[mu];
  }
  fixed->boxed = range->box || range->sites;
  fixed->parities = range->one_parity ? 1 : 2;
  values->first_parity = range->one_parity ? (int)range->parity ^ origin_parity(geometry) : 0;
  values->first_site = range->sites ? (int)range->first_site : 0;
  values->end_site = range->sites ? values->first_site + (int)range->sites : sites;
  values->positions = (values->end_site + 1) / 2 - values->first_site / 2;
}

static void describe_items(lq_kernel_call *call, const lq_range *range) {
  lq_call_constants *fixed = &call->constants;
  lq_call_values *values = &call->values;
  const int slices = range->by_slice ? fixed->extent[3] : 1;
  const bool folds = range->run > 0 && fixed->sums == 0 && !range->by_slice &&
                     2.0 * range->count * (values->positions + range->run) < INT32_MAX;
  fixed->by_slice = range->by_slice;
  fixed->run = folds ? range->run : DEFAULT_RUN;
  fixed->folded = folds ? range->count : 1;
  if (range->tile_sites > 0 && !fixed->boxed) choose_tiles(fixed, range->tile_sites);
  values->count = range->count;
  values->bins = slices * range->count / fixed->folded;
  const int runs = (values->positions / slices + fixed->run - 1) / fixed->run;
  values->items = runs * fixed->run * fixed->parities * fixed->folded;
  call->threads = range->threads;
  call->blocks = range->blocks;
  call->flops = range->flops * range->count * fixed->parities * values->positions;
}

static lq_status claim(int *used, size_t count, int most, const lq_argument *argument, int *first) {
  *first = *used;
  if (count > (size_t)(most - *used))
    return lq_fail(LQ_ERR_ARGUMENT, "a kernel can have %d numbers or arrays like '%s'; pass more as one INPUT", most,
                   argument->name);
  *used += (int)count;
  return LQ_OK;
}

static lq_status add_address(builder *b, const lq_argument *argument, const void *address) {
  int at = 0;
  LQ_TRY(claim(&b->addresses, 1, LQ_MAX_KERNEL_ADDRESSES, argument, &at));
  b->call.address[at] = (void *)address;
  return LQ_OK;
}

/* The kernel finds the parts by the parity of its local coordinates. */
static lq_status add_field(builder *b, const lq_argument *argument, int index, const lq_array *const part[2]) {
  const lq_array *any = any_part(part);
  for (int parity = 0; parity < 2; parity++) {
    const lq_array *own = any ? part[parity ^ origin_parity(&any->desc.geometry)] : NULL;
    LQ_TRY(add_address(b, argument, own ? own->placement.memory : any ? any->placement.memory : NULL));
  }
  if (!any) return LQ_OK;
  const lq_format *format = &any->placement.format;
  const lq_call_constants *fixed = &b->call.constants;
  const double share =
    (double)b->call.values.positions * fixed->parities / MAX(1, format->slots << format->both_parities);
  b->call.constants.format[index] = *format;
  b->call.constants.bits = MAX(fixed->bits, format->precision);
  b->call.bytes += (argument->role == LQ_ROLE_UPDATES ? 2 : 1) * share * (double)lq_format_bytes(format);
  if (format->ordered) b->call.address[0] = (void *)any->placement.order;
  return LQ_OK;
}

/* An array of values that is NULL is zeros. */
static lq_status add_values(builder *b, const lq_argument *argument) {
  lq_call_values *values = &b->call.values;
  int first = 0;
  void *to = NULL;
  size_t size = sizeof(int);
  if (argument->role == LQ_ROLE_CONSTANT) {
    LQ_TRY(claim(&b->constants, 1, LQ_MAX_KERNEL_CONSTANTS, argument, &first));
    to = b->call.constants.given + first;
  } else if (argument->type == LQ_OF_INT) {
    LQ_TRY(claim(&b->ints, argument->count, LQ_MAX_KERNEL_INTS, argument, &first));
    to = values->of_int + first;
  } else if (argument->type == LQ_OF_LONG) {
    LQ_TRY(claim(&b->longs, argument->count, LQ_MAX_KERNEL_LONGS, argument, &first));
    to = values->of_long + first;
    size = sizeof(long);
  } else {
    LQ_TRY(claim(&b->doubles, argument->count, LQ_MAX_KERNEL_DOUBLES, argument, &first));
    to = values->of_double + first;
    size = sizeof(double);
  }
  if (argument->pointer) memcpy(to, argument->pointer, argument->count * size);
  return LQ_OK;
}

static lq_status add_host_array(builder *b, const lq_argument *argument, bool keeps_outputs) {
  const lq_backend *backend = b->backend;
  LQ_TRY(add_address(b, argument, argument->pointer));
  if (!argument->pointer || backend->memory.on_host) return LQ_OK;
  staged *copy = &b->staged[b->staged_count];
  copy->argument = argument;
  LQ_TRY(backend->kernels->allocate(backend->device, bytes_of(copy), &copy->memory));
  b->staged_count++;
  b->call.address[b->addresses - 1] = copy->memory;
  if (argument->role == LQ_ROLE_OUTPUT && !keeps_outputs) return LQ_OK;
  return backend->kernels->upload(backend->device, copy->memory, argument->pointer, bytes_of(copy));
}

static lq_status add_arguments(builder *b, const lq_bound_launch *launch) {
  int field = 0;
  b->addresses = 1; /* after that of the fields' order */
  for (const lq_argument *a = launch->arguments; a < launch->arguments + launch->count; a++) {
    if (lq_argument_is_field(a)) LQ_TRY(add_field(b, a, field, launch->part[field]));
    field += lq_argument_is_field(a);
    if (a->role == LQ_ROLE_CONSTANT || a->role == LQ_ROLE_VALUES) LQ_TRY(add_values(b, a));
    if (a->role == LQ_ROLE_INPUT || a->role == LQ_ROLE_OUTPUT) LQ_TRY(add_host_array(b, a, launch->keeps_outputs));
    if (a->role == LQ_ROLE_ADDRESS) LQ_TRY(add_address(b, a, a->pointer));
  }
  return LQ_OK;
}

lq_status lq_launch_check_room(const lq_bound_launch *launch) {
  static const lq_array *const absent[2];
  builder b = { .addresses = 1 };
  for (const lq_argument *a = launch->arguments; a < launch->arguments + launch->count; a++) {
    if (lq_argument_is_field(a))
      LQ_TRY(add_field(&b, a, 0, absent));
    else if (a->role == LQ_ROLE_CONSTANT || a->role == LQ_ROLE_VALUES)
      LQ_TRY(add_values(&b, a));
    else if (a->role < LQ_ROLE_SUMS)
      LQ_TRY(add_address(&b, a, NULL));
  }
  return LQ_OK;
}

lq_status lq_launch_bound(const lq_bound_launch *launch, double **sums) {
  const lq_array *model = NULL;
  for (int i = 0; i < launch->fields && !model; i++) model = any_part(launch->part[i]);
  LQ_REQUIRE(model);
  const lq_backend *backend = model->backend;
  g_auto(builder) b = { .backend = backend,
                        .call = { .struct_size = sizeof b.call,
                                  .kernel = launch->kernel,
                                  .prelude = lq_kernel_prelude,
                                  .constants.bits = launch->range.narrow ? 32 : 64 } };
  lq_launch_count_sums(launch, &b.call.constants.sums, &b.call.constants.maxima);
  describe_sites(&b.call, &model->desc.geometry, &launch->range);
  describe_items(&b.call, &launch->range);
  LQ_TRY(add_arguments(&b, launch));
  b.call.addresses = b.addresses;
  if (b.call.constants.sums) LQ_TRY(LQ_NEW_LOCAL(*sums, (size_t)b.call.values.bins * (size_t)b.call.constants.sums));
  LQ_TRY(backend->kernels->run(backend->device, &b.call, *sums));
  for (const staged *copy = b.staged; copy < b.staged + b.staged_count; copy++)
    if (copy->argument->role == LQ_ROLE_OUTPUT)
      LQ_TRY(
        backend->kernels->download(backend->device, (void *)copy->argument->pointer, copy->memory, bytes_of(copy)));
  return LQ_OK;
}

lq_status lq_kernel_launch(const lq_kernel *kernel, const lq_argument *arguments, size_t count, const lq_range *range) {
  lq_bound_launch launch = { kernel, arguments, count, .range = *range };
  launch.range.count = MAX(1, range->count);
  for (const lq_argument *a = arguments; a < arguments + count; a++) {
    if (!lq_argument_is_field(a)) continue;
    const lq_array *array = a->pointer;
    lq_launch_add_array(&launch, array);
    if (!array || array->desc.sites == LQ_SITES_ALL) continue;
    launch.range.one_parity = true;
    launch.range.parity = array->desc.sites;
  }
  g_autofree double *sums = NULL;
  return lq_launch_bound(&launch, &sums);
}
