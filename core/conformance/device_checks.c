/* Conformance of the device table. */
#include "core/conformance/checker.h"

#include <math.h>

static const naive_shape shape = { 3, 1, 1, 4, 3 };

static lq_status check_open(lq_checker *c) {
  const lq_device_info *info = &c->backend->info;
  const int fastest = info->fastest_precision;
  LQ_TRY(lq_check_that(*info->name, "it leaves the device's name empty"));
  LQ_TRY(lq_check_that((fastest == 64 || fastest == 32 || fastest == 16) && lq_check_has_format(c, fastest, 18),
                       "`fastest_precision` is not a precision that the capabilities list"));
  lq_check_case(c, "a second device beside the first");
  lq_backend second = { 0 };
  LQ_TRY(lq_backend_open(c->context, c->plugin, &second));
  lq_backend_close(&second);
  return lq_check_that(second.info.capabilities == info->capabilities, "it has other capabilities");
}

static lq_status check_synchronize(lq_checker *c) { return c->plugin->device->synchronize(c->device); }

static lq_status measure_memory(lq_checker *c, bool release, lq_memory_usage *usage) {
  *usage = LQ_INIT(lq_memory_usage);
  return c->plugin->device->memory(c->device, release, usage);
}

static lq_status check_memory(lq_checker *c) {
  lq_memory_usage before;
  lq_memory_usage during;
  lq_memory_usage after;
  lq_array *array = NULL;
  const lq_buffer_desc desc = lq_check_spinor_desc(lq_check_lattice(c, 0), shape, LQ_SITES_EVEN, 64);
  const size_t bytes = lq_buffer_site_count(&desc) * lq_buffer_site_length(&desc) * sizeof(double);
  LQ_TRY(measure_memory(c, true, &before));
  LQ_TRY(lq_check_array(c, &desc, NULL, &array));
  LQ_TRY(measure_memory(c, false, &during));
  lq_array_clear(array);
  LQ_TRY(measure_memory(c, true, &after));
  LQ_TRY(lq_check_that(during.used >= before.used + bytes, "`used` does not count a new buffer"));
  LQ_TRY(lq_check_that(after.used + bytes <= during.used, "`used` still counts a destroyed buffer"));
  LQ_TRY(lq_check_that(after.peak >= during.used, "`peak` is below an earlier `used`"));
  LQ_TRY(lq_check_that(after.available > 0, "`available` is 0"));
  return lq_check_that(after.pooled == 0, "memory is still pooled after its release");
}

static lq_status record(lq_checker *c, const lq_algebra *algebra, lq_recording **out) {
  LQ_TRY(c->plugin->device->record_begin(c->device));
  const lq_status status = c->plugin->field->algebra(c->device, algebra);
  const lq_status ended = c->plugin->device->record_end(c->device, out);
  return status != LQ_OK ? status : ended;
}

/* Double a field once directly and twice by replay. */
static lq_status check_recording(lq_checker *c) {
  const lq_device_ops *ops = c->plugin->device;
  const naive_field *values = lq_check_field(c, shape, 1);
  lq_array *x = NULL;
  LQ_TRY(lq_check_spinor(c, lq_check_lattice(c, 0), values, LQ_SITES_EVEN, 64, &x));
  const lq_algebra doubling = { sizeof doubling, .updates = 1,
                                .update = { { x->buffer, 1, { { x->buffer, .re = 2 } } } } };
  LQ_TRY(c->plugin->field->algebra(c->device, &doubling));
  lq_recording *recording = NULL;
  lq_status status = record(c, &doubling, &recording);
  for (int i = 0; i < 2 && status == LQ_OK; i++) status = ops->replay(c->device, recording);
  if (status == LQ_OK) status = lq_check_spinor_is(c, x, lq_check_keep(c, naive_field_sum(8, values, 0, values)), 64);
  if (recording) ops->recording_destroy(c->device, recording);
  return status;
}

static lq_status check_limits(lq_checker *c) {
  double bandwidth = NAN;
  double flops = NAN;
  LQ_TRY(c->plugin->device->measure_limits(c->device, &bandwidth, &flops));
  return lq_check_that(bandwidth > 1e6 && flops > 1e6 && isfinite(bandwidth + flops),
                       "the limits are not in bytes/s and flop/s");
}

const lq_check lq_device_checks[] = {
  { "device.open device.close", "", check_open },
  { "device.synchronize", "", check_synchronize },
  { "device.memory", "field.create", check_memory },
  { "device.record_begin device.record_end device.replay device.recording_destroy", "field.algebra", check_recording },
  { "device.measure_limits", "", check_limits },
  { NULL, NULL, NULL },
};
