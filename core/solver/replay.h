/* Running one iteration many times. Where the backend can, the calls are recorded once and replayed, which costs the
 * host one call for each iteration and the device almost no gaps between its kernels. */
#ifndef LQ_CORE_REPLAY_H
#define LQ_CORE_REPLAY_H

#include "core/field/field.h"

typedef struct lq_replay {
  lq_backend *backend;
  lq_status (*step)(void *data);
  void *data;
  int stride; /* iterations that are worth running before the host looks at the residuals */
  int runs;
  bool can_record;
  lq_recording *recording;
} lq_replay;

/* For iterations on fields like @p model. If @p step is @p recordable, it makes the same calls every time after its
 * first run. */
void lq_replay_init(lq_replay *replay, const lq_field *model, bool recordable, lq_status (*step)(void *data),
                    void *data);
void lq_replay_clear(lq_replay *replay);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_replay, lq_replay_clear)

lq_status lq_replay_run(lq_replay *replay, int count);

#endif
