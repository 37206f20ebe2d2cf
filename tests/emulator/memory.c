/* Emulated memory. A block lies as near the end of its pages as its alignment allows, between two pages that fault. The
 * rest of its pages is poisoned, and checked when the block is freed. */
#include "driver.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 256 };

typedef enum { DEVICE, PINNED, IMPORTED } block_kind;

typedef struct block {
  block_kind kind;
  char *pages, *data;
  size_t page_bytes, bytes;
  int file; /* behind the pages once they are shared, or -1 */
} block;

typedef struct ipc_handle {
  pid_t process;
  int file;
  size_t bytes;
} ipc_handle;

static GList *blocks;
static size_t device_bytes;

size_t emulator_memory_bytes(void) {
  const char *text = g_getenv("LATTIQ_EMULATOR_BYTES");
  return text ? g_ascii_strtoull(text, NULL, 10) : (size_t)4 << 30;
}

bool emulator_is_poison(const char *bytes, size_t count) {
  for (size_t i = 0; i < count; i++)
    if ((unsigned char)bytes[i] != EMULATOR_POISON) return false;
  return true;
}

static size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

static block *find_block(const void *address) {
  for (GList *link = blocks; link; link = link->next) {
    block *b = link->data;
    if ((uintptr_t)address - (uintptr_t)b->data < b->bytes) return b;
  }
  return NULL;
}

static bool map_pages(const block *b, int file) {
  const int flags = MAP_FIXED | (file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED);
  return mmap(b->pages, b->page_bytes, PROT_READ | PROT_WRITE, flags, file, 0) != MAP_FAILED;
}

static void unmap_pages(const block *b) {
  const size_t page = (size_t)getpagesize();
  munmap(b->pages - page, b->page_bytes + 2 * page);
}

static CUresult new_block(block_kind kind, size_t bytes, int file, void **out) {
  const size_t page = (size_t)getpagesize();
  block b = { .kind = kind, .bytes = bytes, .page_bytes = round_up(bytes, page), .file = -1 };
  if (bytes == 0) return emulator_refuse(CUDA_ERROR_INVALID_VALUE, "an allocation of no bytes");
  char *region = mmap(NULL, b.page_bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (region == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
  b.pages = region + page;
  b.data = b.pages + b.page_bytes - round_up(bytes, ALIGNMENT);
  if (!map_pages(&b, file)) {
    unmap_pages(&b);
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  if (kind != IMPORTED) memset(b.pages, EMULATOR_POISON, b.page_bytes);
  if (kind == DEVICE) device_bytes += bytes;
  block *kept = g_new(block, 1);
  *kept = b;
  blocks = g_list_prepend(blocks, kept);
  *out = b.data;
  return CUDA_SUCCESS;
}

static CUresult free_block(block_kind kind, const void *address, const char *call) {
  EMULATOR_TRY(emulator_ready_to_wait(call));
  if (!address) return CUDA_SUCCESS;
  block *b = find_block(address);
  if (!b || b->data != address || b->kind != kind)
    return emulator_refuse(CUDA_ERROR_INVALID_VALUE, "%s of %p, which is no such allocation", call, address);
  const size_t before = (size_t)(b->data - b->pages);
  const bool intact =
    emulator_is_poison(b->pages, before) && emulator_is_poison(b->data + b->bytes, b->page_bytes - before - b->bytes);
  if (kind == DEVICE) device_bytes -= b->bytes;
  if (b->file >= 0) close(b->file);
  unmap_pages(b);
  blocks = g_list_remove(blocks, b);
  g_free(b);
  return intact ? CUDA_SUCCESS : emulator_fault(CUDA_ERROR_ILLEGAL_ADDRESS, "bytes beside an allocation were written");
}

CUresult cuMemGetInfo(size_t *available, size_t *total) {
  *total = emulator_memory_bytes();
  *available = *total - MIN(device_bytes, *total);
  return emulator_ready();
}

CUresult cuMemAlloc(CUdeviceptr *out, size_t bytes) {
  size_t available = 0;
  size_t total = 0;
  void *data = NULL;
  EMULATOR_TRY(emulator_ready_to_wait(__func__));
  EMULATOR_TRY(cuMemGetInfo(&available, &total));
  EMULATOR_TRY(bytes > available ? CUDA_ERROR_OUT_OF_MEMORY : new_block(DEVICE, bytes, -1, &data));
  *out = (CUdeviceptr)data;
  return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **out, size_t bytes, unsigned flags G_GNUC_UNUSED) {
  EMULATOR_TRY(emulator_ready_to_wait(__func__));
  return bytes > emulator_memory_bytes() ? CUDA_ERROR_OUT_OF_MEMORY : new_block(PINNED, bytes, -1, out);
}

CUresult cuMemFree(CUdeviceptr address) { return free_block(DEVICE, (void *)address, __func__); }

CUresult cuMemFreeHost(void *address) { return free_block(PINNED, address, __func__); }

/* Copies and fills. They are checked when they run, so a graph that outlives its memory is caught. */

typedef struct transfer {
  void *to;
  const void *from; /* NULL to fill with `value` */
  size_t bytes;
  bool to_device, from_device;
  unsigned char value;
} transfer;

static CUresult check_range(const char *start, size_t bytes, bool on_device) {
  const block *b = find_block(start);
  if (b ? bytes <= (size_t)(b->data + b->bytes - start) : !on_device) return CUDA_SUCCESS;
  return emulator_refuse(CUDA_ERROR_INVALID_VALUE, "%zu bytes at %p are not within an allocation", bytes, start);
}

static CUresult run_transfer(const void *data) {
  const transfer *t = data;
  if (t->bytes == 0) return CUDA_SUCCESS;
  EMULATOR_TRY(check_range(t->to, t->bytes, t->to_device));
  EMULATOR_TRY(check_range(t->from, t->bytes, t->from_device));
  if (t->from)
    memmove(t->to, t->from, t->bytes);
  else
    memset(t->to, t->value, t->bytes);
  return CUDA_SUCCESS;
}

static CUresult enqueue(CUstream stream, transfer t) { return emulator_enqueue(stream, run_transfer, &t, sizeof t); }

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  return enqueue(stream, (transfer){ .to = (void *)to, .from = from, .bytes = bytes, .to_device = true });
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return enqueue(stream, (transfer){ .to = to, .from = (void *)from, .bytes = bytes, .from_device = true });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream) {
  return enqueue(stream, (transfer){ .to = (void *)to, .value = value, .bytes = bytes, .to_device = true });
}

/* Sharing. An exported block moves into a memory file, which the other rank opens through /proc. */

static bool move_to_file(block *b) {
  const int file = memfd_create("lattiq-emulator", MFD_CLOEXEC);
  if (file < 0) return false;
  if (write(file, b->pages, b->page_bytes) == (ssize_t)b->page_bytes && map_pages(b, file))
    b->file = file;
  else
    close(file);
  return b->file >= 0;
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *out, CUdeviceptr address) {
  EMULATOR_TRY(emulator_ready());
  block *b = find_block((void *)address);
  if (!b || b->kind != DEVICE) return emulator_refuse(CUDA_ERROR_INVALID_VALUE, "only device memory can be shared");
  if (b->file < 0 && !move_to_file(b)) return CUDA_ERROR_OUT_OF_MEMORY;
  const ipc_handle handle = { getpid(), b->file, b->bytes };
  memset(out, 0, sizeof *out);
  memcpy(out, &handle, sizeof handle);
  return CUDA_SUCCESS;
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *out, CUipcMemHandle given, unsigned flags G_GNUC_UNUSED) {
  ipc_handle handle;
  memcpy(&handle, &given, sizeof handle);
  EMULATOR_TRY(emulator_ready_to_wait(__func__));
  if (handle.process == getpid())
    return emulator_refuse(CUDA_ERROR_INVALID_CONTEXT, "a process cannot open its own memory handle");
  g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", handle.process, handle.file);
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return emulator_refuse(CUDA_ERROR_INVALID_HANDLE, "the memory behind a handle is gone");
  void *data = NULL;
  const CUresult result = new_block(IMPORTED, handle.bytes, file, &data);
  close(file);
  *out = (CUdeviceptr)data;
  return result;
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address) { return free_block(IMPORTED, (void *)address, __func__); }
