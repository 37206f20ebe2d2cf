/* Recording work as a CUDA graph. */
#include "cuda/gpu.h"

lq_status cuda_record_begin(lq_device *device) {
  CUDA_ENTER(gpu, device);
  CUDA_TRY(gpu, cuStreamBeginCapture, gpu->stream, CU_STREAM_CAPTURE_MODE_RELAXED);
  gpu->recording = true;
  return LQ_OK;
}

lq_status cuda_record_end(lq_device *device, lq_recording **out) {
  CUDA_ENTER(gpu, device);
  CUgraph graph = NULL;
  CUgraphExec ready = NULL;
  lq_status status = cuda_let_go(gpu);
  gpu->recording = false;
  CUDA_TRY(gpu, cuStreamEndCapture, gpu->stream, &graph);
  if (status == LQ_OK) status = CUDA_CALL(gpu, cuGraphInstantiateWithFlags, &ready, graph, 0);
  if (graph) gpu->api.cuGraphDestroy(graph);
  if (status == LQ_OK) *out = (lq_recording *)ready;
  return status;
}

lq_status cuda_replay(lq_device *device, lq_recording *recording) {
  CUDA_ENTER(gpu, device);
  return CUDA_CALL(gpu, cuGraphLaunch, (CUgraphExec)recording, gpu->stream);
}

void cuda_recording_destroy(lq_device *device, lq_recording *recording) {
  CUDA_ENTER(gpu, device);
  gpu->api.cuGraphExecDestroy((CUgraphExec)recording);
}
