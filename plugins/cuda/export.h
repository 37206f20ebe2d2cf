/* Device memory that other processes open through CUDA IPC. It must not be freed before they have closed it, and ranks
 * free their objects at different times. So each holds a lock on a file of the exporter's while it has it open. */
#ifndef LQ_CUDA_EXPORT_H
#define LQ_CUDA_EXPORT_H

#include "cuda/gpu.h"

typedef struct cuda_export {
  struct cuda_export *next; /* among the retired ones */
  lq_memory memory;
  int file;
} cuda_export;

/* What a neighbour needs to open one. */
typedef struct cuda_offer {
  char machine[128];
  char lock[64];
  uint64_t inode;
  CUipcMemHandle handle;
  bool valid;
} cuda_offer;

typedef struct cuda_import {
  char *data; /* NULL if it could not be opened */
  int file;
} cuda_import;

/* Offer @p memory. Where that cannot be done, *out stays NULL and the offer is not valid. */
cuda_offer cuda_export_offer(cuda_device *gpu, const lq_memory *memory, cuda_export **out);

/* Take the memory over, and free it once no neighbour has it open. */
void cuda_export_retire(cuda_device *gpu, cuda_export *shared);

/* Wait a little for the neighbours. False if some memory is still open, and has to outlive the device. */
bool cuda_exports_finish(cuda_device *gpu);

cuda_import cuda_import_open(const cuda_device *gpu, const cuda_offer *mine, const cuda_offer *theirs);
void cuda_import_close(const cuda_device *gpu, const cuda_import *opened);

#endif
