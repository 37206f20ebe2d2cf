/* A stand-in for the CUDA driver, whose devices are the calling thread. Work runs as soon as it is enqueued, so a
 * missing synchronisation goes unnoticed. One thread at a time may use it. */
#ifndef LQ_EMULATOR_DRIVER_H
#define LQ_EMULATOR_DRIVER_H

#include "module.h"

#include <cuda.h>
#include <glib.h>
#include <stdbool.h>

#define EMULATOR_TRY(call)                                                                                             \
  do {                                                                                                                 \
    const CUresult result_ = (call);                                                                                   \
    if (result_ != CUDA_SUCCESS) return result_;                                                                       \
  } while (0)

/* Fresh memory reads as NaN, or as the index -1. */
enum { EMULATOR_POISON = 0xff };

#pragma GCC visibility push(hidden)

/* Say on standard error what was wrong, which the real driver leaves to be guessed. */
CUresult emulator_refuse(CUresult result, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* As emulator_refuse(), and every later call fails too, as after a fault on a GPU. */
CUresult emulator_fault(CUresult result, const char *what);
/* Succeeds if this thread has a current context that has not faulted. */
CUresult emulator_ready(void);
/* As emulator_ready(), for a call that waits for the whole device, and so spoils a capture. */
CUresult emulator_ready_to_wait(const char *call);

typedef CUresult (*emulator_task)(const void *data);
/* Run the task now, or keep it with a copy of its data if the stream is being captured. */
CUresult emulator_enqueue(CUstream stream, emulator_task task, const void *data, size_t bytes);

size_t emulator_memory_bytes(void);
bool emulator_is_poison(const char *bytes, size_t count);

CUresult emulator_run_grid(emulator_module *module, unsigned blocks, unsigned threads, unsigned shared_bytes,
                           const void *parameter);

#pragma GCC visibility pop

#endif
