/* Emulated streams and events, and their capture into a graph: a list of tasks in the order they were enqueued. */
#include "driver.h"

typedef struct node {
  emulator_task task;
  char data[];
} node;

struct CUstream_st {
  bool captured;
  guint last_node; /* counted from 1 */
  guint reached;   /* the latest node that it is known to follow */
};

struct CUevent_st {
  bool timed, recorded;
  gint64 microseconds;
  unsigned capture; /* the number of the one that it was last recorded in, or 0 */
  guint reached;
};

struct CUgraph_st {
  GPtrArray *nodes;
};

struct CUgraphExec_st {
  GPtrArray *nodes;
};

static struct CUstream_st default_stream;
static unsigned captures;
static struct {
  CUstream origin; /* NULL outside a capture */
  GPtrArray *nodes;
  GSList *streams;
  bool relaxed, spoilt;
} capture;

static CUstream resolve(CUstream stream) {
  return !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD ? &default_stream : stream;
}

static CUresult spoil_capture(CUresult result, const char *call) {
  capture.spoilt = true;
  return emulator_refuse(result, "%s is not allowed during this capture", call);
}

CUresult emulator_ready_to_wait(const char *call) {
  if (capture.origin && !capture.relaxed) return spoil_capture(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, call);
  return emulator_ready();
}

CUresult emulator_enqueue(CUstream stream, emulator_task task, const void *data, size_t bytes) {
  EMULATOR_TRY(emulator_ready());
  stream = resolve(stream);
  if (!stream->captured) return task(data);
  if (capture.spoilt) return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
  node *kept = g_malloc(sizeof *kept + bytes);
  kept->task = task;
  memcpy(kept->data, data, bytes);
  g_ptr_array_add(capture.nodes, kept);
  stream->reached = stream->last_node = capture.nodes->len;
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *out, unsigned flags G_GNUC_UNUSED) {
  EMULATOR_TRY(emulator_ready());
  *out = g_new0(struct CUstream_st, 1);
  return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) {
  if (resolve(stream) != stream) return CUDA_ERROR_INVALID_HANDLE;
  if (stream->captured) return spoil_capture(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, __func__);
  g_free(stream);
  return emulator_ready();
}

CUresult cuStreamSynchronize(CUstream stream) {
  return resolve(stream)->captured ? spoil_capture(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, __func__) : emulator_ready();
}

CUresult cuCtxSynchronize(void) {
  return capture.streams ? spoil_capture(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, __func__) : emulator_ready();
}

static void join_capture(CUstream stream) {
  *stream = (struct CUstream_st){ .captured = true };
  capture.streams = g_slist_prepend(capture.streams, stream);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags G_GNUC_UNUSED) {
  EMULATOR_TRY(emulator_ready());
  stream = resolve(stream);
  if (!event) return CUDA_ERROR_INVALID_HANDLE;
  if (capture.origin && event->capture == captures) {
    if (!stream->captured) join_capture(stream);
    stream->reached = MAX(stream->reached, event->reached);
    return CUDA_SUCCESS;
  }
  if (event->capture) return emulator_refuse(CUDA_ERROR_INVALID_VALUE, "waiting for an event of a finished capture");
  if (stream->captured && event->recorded)
    return spoil_capture(CUDA_ERROR_STREAM_CAPTURE_ISOLATION, "waiting for an event from outside");
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *out, unsigned flags) {
  EMULATOR_TRY(emulator_ready());
  *out = g_new0(struct CUevent_st, 1);
  (*out)->timed = !(flags & CU_EVENT_DISABLE_TIMING);
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  if (!event) return CUDA_ERROR_INVALID_HANDLE;
  stream = resolve(stream);
  event->recorded = true;
  event->microseconds = g_get_monotonic_time();
  event->capture = stream->captured ? captures : 0;
  event->reached = stream->reached;
  return emulator_ready();
}

CUresult cuEventSynchronize(CUevent event) {
  if (!event) return CUDA_ERROR_INVALID_HANDLE;
  return event->capture ? spoil_capture(CUDA_ERROR_CAPTURED_EVENT, __func__) : emulator_ready();
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  EMULATOR_TRY(cuEventSynchronize(start));
  EMULATOR_TRY(cuEventSynchronize(end));
  if (!start->timed || !end->timed || !start->recorded || !end->recorded)
    return emulator_refuse(CUDA_ERROR_INVALID_HANDLE, "an event has no time");
  *milliseconds = 1e-3F * (float)(end->microseconds - start->microseconds);
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
  if (!event) return CUDA_ERROR_INVALID_HANDLE;
  g_free(event);
  return emulator_ready();
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  EMULATOR_TRY(emulator_ready());
  if (resolve(stream) != stream) return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  if (capture.origin) return emulator_refuse(CUDA_ERROR_ILLEGAL_STATE, "a capture is already under way");
  captures++;
  capture.origin = stream;
  capture.nodes = g_ptr_array_new_with_free_func(g_free);
  capture.relaxed = mode == CU_STREAM_CAPTURE_MODE_RELAXED;
  capture.spoilt = false;
  join_capture(stream);
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *out) {
  if (!stream || stream != capture.origin) return CUDA_ERROR_ILLEGAL_STATE;
  g_autoptr(GPtrArray) nodes = g_steal_pointer(&capture.nodes);
  bool joined = true;
  for (GSList *link = capture.streams; link; link = link->next) {
    CUstream member = link->data;
    member->captured = false;
    joined = joined && member->last_node <= stream->reached;
  }
  g_slist_free(g_steal_pointer(&capture.streams));
  capture.origin = NULL;
  *out = NULL;
  if (capture.spoilt) return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
  if (!joined) return emulator_refuse(CUDA_ERROR_STREAM_CAPTURE_UNJOINED, "a stream did not rejoin the capture");
  *out = g_new(struct CUgraph_st, 1);
  (*out)->nodes = g_steal_pointer(&nodes);
  return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *out, CUgraph graph, unsigned long long flags G_GNUC_UNUSED) {
  EMULATOR_TRY(graph ? emulator_ready() : CUDA_ERROR_INVALID_VALUE);
  *out = g_new(struct CUgraphExec_st, 1);
  (*out)->nodes = g_ptr_array_ref(graph->nodes);
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) {
  EMULATOR_TRY(graph ? emulator_ready() : CUDA_ERROR_INVALID_VALUE);
  if (resolve(stream)->captured) return spoil_capture(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, __func__);
  for (guint i = 0; i < graph->nodes->len; i++) {
    const node *next = g_ptr_array_index(graph->nodes, i);
    EMULATOR_TRY(next->task(next->data));
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  if (!graph) return CUDA_ERROR_INVALID_VALUE;
  g_ptr_array_unref(graph->nodes);
  g_free(graph);
  return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec graph) {
  if (!graph) return CUDA_ERROR_INVALID_VALUE;
  g_ptr_array_unref(graph->nodes);
  g_free(graph);
  return CUDA_SUCCESS;
}
