#include "cuda/export.h"

#include "core/runtime/system.h"

#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { PATIENCE_MICROSECONDS = 500000, POLL_MICROSECONDS = 500 };

cuda_offer cuda_export_offer(cuda_device *gpu, const lq_memory *memory, cuda_export **out) {
  cuda_offer offer;
  char boot[40];
  char machine[80] = "";
  struct stat facts;
  memset(&offer, 0, sizeof offer);
  (void)gethostname(machine, sizeof machine - 1);
  g_snprintf(offer.machine, sizeof offer.machine, "%s %s",
             lq_system_file("/proc/sys/kernel/random/boot_id", boot, sizeof boot), machine);
  const int file = memfd_create("lattiq-halo", MFD_CLOEXEC);
  if (file < 0) return offer;
  offer.valid =
    fstat(file, &facts) == 0 && gpu->api.cuIpcGetMemHandle(&offer.handle, cuda_address(memory->data)) == CUDA_SUCCESS;
  if (!offer.valid) {
    close(file);
    return offer;
  }
  g_snprintf(offer.lock, sizeof offer.lock, "/proc/%ld/fd/%d", (long)getpid(), file);
  offer.inode = facts.st_ino;
  *out = g_new(cuda_export, 1);
  **out = (cuda_export){ NULL, *memory, file };
  return offer;
}

static void free_unopened(cuda_device *gpu) {
  for (cuda_export **link = &gpu->retired; *link;) {
    cuda_export *shared = *link;
    if (flock(shared->file, LOCK_EX | LOCK_NB) != 0) {
      link = &shared->next;
      continue;
    }
    *link = shared->next;
    gpu->base.core->memory_free(&gpu->base, &shared->memory);
    close(shared->file);
    g_free(shared);
  }
}

void cuda_export_retire(cuda_device *gpu, cuda_export *shared) {
  shared->next = gpu->retired;
  gpu->retired = shared;
  free_unopened(gpu);
}

bool cuda_exports_finish(cuda_device *gpu) {
  free_unopened(gpu);
  for (int waited = 0; gpu->retired && waited < PATIENCE_MICROSECONDS; waited += POLL_MICROSECONDS) {
    g_usleep(POLL_MICROSECONDS);
    free_unopened(gpu);
  }
  const bool all = !gpu->retired;
  while (gpu->retired) {
    g_autofree cuda_export *abandoned = gpu->retired;
    gpu->retired = abandoned->next;
    close(abandoned->file);
  }
  return all;
}

/* In another namespace of processes the path names another file, or none. */
cuda_import cuda_import_open(const cuda_device *gpu, const cuda_offer *mine, const cuda_offer *theirs) {
  cuda_import opened = { NULL, -1 };
  CUdeviceptr address = 0;
  struct stat facts;
  if (!mine->valid || !theirs->valid || strncmp(mine->machine, theirs->machine, sizeof mine->machine) != 0 ||
      stat(theirs->lock, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_ino != theirs->inode)
    return opened;
  opened.file = open(theirs->lock, O_RDONLY | O_CLOEXEC);
  if (opened.file < 0) return opened;
  if (flock(opened.file, LOCK_SH | LOCK_NB) == 0 &&
      gpu->api.cuIpcOpenMemHandle(&address, theirs->handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS) == CUDA_SUCCESS)
    opened.data = cuda_pointer(address);
  else
    close(opened.file);
  return opened;
}

void cuda_import_close(const cuda_device *gpu, const cuda_import *opened) {
  if (!opened->data) return;
  gpu->api.cuIpcCloseMemHandle(cuda_address(opened->data));
  close(opened->file);
}
