#include "core/solver/replay.h"

void lq_replay_init(lq_replay *replay, const lq_field *model, bool recordable, lq_status (*step)(void *data),
                    void *data) {
  lq_backend *backend = model->backend;
  const lq_context_options *options = &backend->context->options;
  const double work = (double)lq_local_volume(&model->lattice->geometry) * model->shape.batch * model->shape.ls;
  const bool waits = !recordable || lq_lattice_is_split(model->lattice) || backend->context->ranks.size > 1 ||
                     !backend->plugin->field->scalars_run;
  const bool timed = options->log && options->log_level == LQ_LOG_VERBOSE;
  *replay = (lq_replay){ .backend = backend, .step = step, .data = data };
  replay->stride = !backend->info.accelerator || waits || work > 8e6 ? 1 : work > 2e5 ? 4 : work > 2e4 ? 8 : 12;
  replay->can_record = backend->plugin->device->record_begin && !waits && !timed;
}

void lq_replay_clear(lq_replay *replay) {
  if (replay->recording) replay->backend->plugin->device->recording_destroy(replay->backend->device, replay->recording);
  replay->recording = NULL;
}

static lq_status record(lq_replay *replay) {
  const lq_backend *backend = replay->backend;
  LQ_TRY(backend->plugin->device->record_begin(backend->device));
  const lq_status status = replay->step(replay->data);
  char message[LQ_MESSAGE_BYTES];
  g_strlcpy(message, lq_last_error(), sizeof message);
  const lq_status ended = backend->plugin->device->record_end(backend->device, &replay->recording);
  return status == LQ_OK ? ended : lq_fail(status, "%s", message);
}

lq_status lq_replay_run(lq_replay *replay, int count) {
  const lq_backend *backend = replay->backend;
  for (int i = 0; i < count; i++) {
    /* The first run compiles kernels and allocates work space, which cannot be recorded. */
    if (replay->can_record && replay->runs++ == 1) LQ_TRY(record(replay));
    LQ_TRY(replay->recording ? backend->plugin->device->replay(backend->device, replay->recording)
                             : replay->step(replay->data));
  }
  return LQ_OK;
}
