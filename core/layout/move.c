/* Moving a field to and from an application's arrays. The processor that reorders needs both in its own memory, so
 * whichever is not there already is copied across whole. */
#include "core/field/field.h"
#include "core/gauge/measure.h"
#include "core/layout/layout.h"

#include <stdlib.h>

/* A range of the application's memory that holds one array, or several that interleave. */
typedef struct window {
  char *theirs;
  size_t bytes;
  bool has_gaps;
  char *copy; /* in the other memory, or NULL */
} window;

typedef struct job {
  lq_context *context;
  lq_layout_plan plan;
  void *data;                      /* as the application gave it */
  lq_backend *mover;               /* the backend that reorders */
  const lq_kernel_ops *device_ops; /* the context's backend's, if the arrays must be copied */
  window *windows;                 /* apart from each other, by rising address */
  int window_count;
} job;

static bool is_host(const lq_backend *backend) { return backend->memory.on_host; }

static void job_clear(job *self) {
  for (int i = 0; i < self->window_count; i++) {
    const window *w = &self->windows[i];
    if (w->copy && is_host(self->mover))
      g_free(w->copy);
    else if (w->copy)
      self->device_ops->release(self->mover->device, w->copy, w->bytes);
  }
  g_free(self->windows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_clear)

static char *array_of(const job *self, int index) {
  char *array = self->data;
  if (array && self->plan.layout.separate_arrays) memcpy(&array, (void **)self->data + index, sizeof array);
  return array;
}

static int by_address(const void *a, const void *b) {
  const uintptr_t first = (uintptr_t)((const window *)a)->theirs;
  const uintptr_t second = (uintptr_t)((const window *)b)->theirs;
  return (first > second) - (first < second);
}

/* With a copy for each, arrays that lie in each other's gaps would overwrite each other on their way back. */
static lq_status merge_windows(job *self) {
  window *all = self->windows;
  qsort(all, (size_t)self->plan.arrays, sizeof *all, by_address);
  self->window_count = 1;
  for (int i = 1; i < self->plan.arrays; i++) {
    window *last = &all[self->window_count - 1];
    const size_t distance = (uintptr_t)all[i].theirs - (uintptr_t)last->theirs;
    if (distance >= last->bytes) {
      all[self->window_count++] = all[i];
      continue;
    }
    if (!self->plan.map.to_buffer && (all[i].theirs == all[i - 1].theirs || !last->has_gaps))
      return lq_fail(LQ_ERR_ARGUMENT, "two of the layout's arrays overlap; give each its own memory");
    last->bytes = MAX(last->bytes, distance + all[i].bytes);
  }
  return LQ_OK;
}

static lq_status find_windows(job *self, const lq_buffer_desc *desc) {
  const lq_layout_plan *plan = &self->plan;
  const size_t real = (size_t)plan->layout.precision / 8;
  LQ_TRY(LQ_NEW_LOCAL(self->windows, plan->arrays));
  for (int i = 0; i < plan->arrays; i++) {
    char *array = array_of(self, i);
    if (!array || (uintptr_t)array % real != 0)
      return lq_fail(LQ_ERR_ARGUMENT, "array %d of the layout's %d is %s; give the address of its reals", i + 1,
                     plan->arrays, array ? "not aligned" : "NULL");
    const lq_stretch stretch = desc->kind == LQ_BUFFER_CLOVER && i == 1 ? plan->diagonal_stretch : plan->stretch;
    self->windows[i] = (window){ .theirs = array + (size_t)stretch.first * real,
                                 .bytes = (size_t)(stretch.end - stretch.first) * real,
                                 .has_gaps = stretch.values != stretch.end - stretch.first };
  }
  return merge_windows(self);
}

static lq_status choose_mover(job *self, lq_backend *home) {
  lq_context *context = self->context;
  const lq_layout *layout = &self->plan.layout;
  const bool backend_is_host = is_host(&context->backend);
  if (layout->memory == LQ_ON_DEVICE || layout->reorder == LQ_ON_DEVICE)
    LQ_TRY(lq_device_memory_table(context, &self->device_ops));
  self->mover = home;
  if (!is_host(home) && layout->reorder == LQ_ON_HOST)
    LQ_TRY(lq_context_helper(context, &self->mover));
  else if (!is_host(home))
    LQ_TRY(lq_context_worker(context, "reordering fields", &self->mover));
  const bool arrays_on_host = backend_is_host || layout->memory != LQ_ON_DEVICE;
  self->device_ops = arrays_on_host == is_host(self->mover) ? NULL : context->backend.kernels;
  return LQ_OK;
}

static lq_status copy_window(const job *self, const window *w, bool to_copy) {
  lq_device *device = self->context->backend.device;
  void *to = to_copy ? w->copy : w->theirs;
  const void *from = to_copy ? w->theirs : w->copy;
  return to_copy == is_host(self->mover) ? self->device_ops->download(device, to, from, w->bytes)
                                         : self->device_ops->upload(device, to, from, w->bytes);
}

static lq_status open_window(const job *self, window *w) {
  void *copy = is_host(self->mover) ? lq_allocate(w->bytes, 1) : NULL;
  if (!is_host(self->mover)) LQ_TRY(self->device_ops->allocate(self->mover->device, w->bytes, &copy));
  if (!copy) return LQ_ERR_MEMORY;
  w->copy = copy;
  return self->plan.map.to_buffer || w->has_gaps ? copy_window(self, w, true) : LQ_OK;
}

/* Where the mover finds the real of an array with this offset. The array's first value is at @p first. */
static void *address(const job *self, int index, int64_t first, int64_t offset) {
  const int real = self->plan.layout.precision / 8;
  char *start = array_of(self, index) + first * real;
  const window *w = self->windows + self->window_count - 1;
  while ((uintptr_t)w->theirs > (uintptr_t)start) w--;
  return (w->copy ? w->copy + (start - w->theirs) : start) + (offset - first) * real;
}

static lq_status reorder_part(const job *self, const lq_array *part) {
  const lq_layout_plan *plan = &self->plan;
  const int64_t offset = plan->layout.offset;
  const bool clover = part->desc.kind == LQ_BUFFER_CLOVER;
  const int calls = clover ? 1 : plan->arrays;
  char *diagonal = clover ? address(self, plan->arrays - 1, plan->diagonal_stretch.first, offset) : NULL;
  for (int i = 0; i < calls; i++)
    LQ_TRY(lq_layout_reorder(part, &plan->map, i, plan->map.blocks / calls,
                             address(self, i, plan->stretch.first, offset + plan->layout.triangle_offset), diagonal));
  return LQ_OK;
}

/* Local to the rank. The parts are on the mover. */
static lq_status reorder(job *self, const lq_array *parts, int count) {
  const int copies = self->device_ops ? self->window_count : 0;
  const lq_device_ops *device = self->mover->plugin->device;
  for (int i = 0; i < copies; i++) LQ_TRY(open_window(self, &self->windows[i]));
  for (int i = 0; i < count; i++) LQ_TRY(reorder_part(self, &parts[i]));
  for (int i = 0; i < copies && !self->plan.map.to_buffer; i++) LQ_TRY(copy_window(self, &self->windows[i], false));
  return device->synchronize ? device->synchronize(self->mover->device) : LQ_OK;
}

/* @p stand_ins are empty arrays. They hold doubles and whole links, so that nothing is rounded twice. */
static lq_status reorder_elsewhere(job *self, const lq_array *parts, lq_array *stand_ins, int count) {
  const bool to_buffer = self->plan.map.to_buffer;
  const size_t length = lq_buffer_site_length(&parts->desc);
  for (int i = 0; i < count; i++) {
    lq_buffer_desc desc = parts[i].desc;
    desc.precision = 64;
    desc.link_reals = 18;
    memset(desc.border, 0, sizeof desc.border);
    LQ_TRY(lq_array_init(&stand_ins[i], self->mover, &desc));
    if (!to_buffer) LQ_TRY(lq_array_transfer(&stand_ins[i], 0, &parts[i], 0, length));
  }
  LQ_TRY(lq_agree(self->context, reorder(self, stand_ins, count)));
  for (int i = 0; i < count && to_buffer; i++) LQ_TRY(lq_array_transfer(&parts[i], 0, &stand_ins[i], 0, length));
  return LQ_OK;
}

lq_status lq_layout_move(const lq_array *parts, int count, const lq_layout *layout, void *data, bool to_buffer) {
  g_auto(job) self = { .context = parts->backend->context, .data = data };
  lq_status status =
    lq_layout_plan_init(&self.plan, layout, &parts->desc, count == 2 ? LQ_SITES_ALL : parts->desc.sites, to_buffer);
  if (status == LQ_OK) status = find_windows(&self, &parts->desc);
  LQ_TRY(lq_agree(self.context, status));
  LQ_TRY(choose_mover(&self, parts->backend));
  if (self.mover == parts->backend) return lq_agree(self.context, reorder(&self, parts, count));
  lq_array stand_ins[2] = { { .buffer = NULL }, { .buffer = NULL } };
  status = reorder_elsewhere(&self, parts, stand_ins, count);
  for (int i = 0; i < count; i++) lq_array_clear(&stand_ins[i]);
  return status;
}

lq_status lq_gauge_import_as(lq_gauge *gauge, const lq_layout *layout, const void *data) {
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(layout);
  g_autoptr(lq_gauge) full = NULL;
  LQ_TRY(lq_gauge_with_all_reals(gauge, &full));
  lq_status status = lq_layout_move(&full->links, 1, layout, (void *)data, true);
  if (status == LQ_ERR_ARGUMENT || status == LQ_ERR_UNSUPPORTED) return status; /* found before anything moves */
  LQ_TRY(lq_gauge_replaced(full, status));
  lq_link_defects defects;
  status = lq_gauge_defects(full, "an import", &defects);
  if (status != LQ_OK) return lq_gauge_replaced(full, status);
  return full == gauge ? LQ_OK : lq_gauge_copy(gauge, full);
}

lq_status lq_gauge_export_as(const lq_gauge *gauge, const lq_layout *layout, void *data) {
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(layout);
  return lq_layout_move(&gauge->links, 1, layout, data, false);
}

static lq_status move_field(const lq_field *field, const lq_layout *layout, void *data, bool to_buffer) {
  if (field->shape.spins == 2)
    return lq_fail(LQ_ERR_UNSUPPORTED, "a coarse field has no host layouts; use lq_field_import or lq_field_export");
  const lq_sites sites = field->shape.sites;
  return lq_layout_move(&field->part[sites == LQ_SITES_ODD], sites == LQ_SITES_ALL ? 2 : 1, layout, data, to_buffer);
}

lq_status lq_field_import_as(lq_field *field, const lq_layout *layout, const void *data) {
  LQ_REQUIRE(field);
  LQ_REQUIRE(layout);
  return move_field(field, layout, (void *)data, true);
}

lq_status lq_field_export_as(const lq_field *field, const lq_layout *layout, void *data) {
  LQ_REQUIRE(field);
  LQ_REQUIRE(layout);
  return move_field(field, layout, data, false);
}
