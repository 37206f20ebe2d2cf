/* The cuda plugin's promises about the lifetime of memory, on a made-up driver that is as lazy as CUDA may be. */
#include "cuda/export.h"
#include "tests/support/harness.h"

typedef struct late_copy {
  void *to;
  const void *from;
  size_t bytes;
} late_copy;

static GArray *pending;

static CUresult copy_later(CUdeviceptr to, const void *from, size_t bytes, G_GNUC_UNUSED CUstream stream) {
  g_array_append_vals(pending, &(late_copy){ cuda_pointer(to), from, bytes }, 1);
  return CUDA_SUCCESS;
}

static CUresult copy_now(G_GNUC_UNUSED CUstream stream) {
  for (guint i = 0; i < pending->len; i++) {
    const late_copy *copy = &g_array_index(pending, late_copy, i);
    memcpy(copy->to, copy->from, copy->bytes);
  }
  g_array_set_size(pending, 0);
  return CUDA_SUCCESS;
}

TEST(cuda_memory, an_upload_outlives_its_source) {
  enum { PIECE = 50000, PIECES = 3 * CUDA_RING_BYTES / PIECE };
  g_autofree char *pinned = g_malloc(CUDA_BOUNCE_BYTES + CUDA_RING_BYTES);
  g_autofree char *device = g_malloc0((size_t)PIECES * PIECE);
  g_autofree char *source = g_malloc(PIECE);
  g_autofree cuda_device *gpu = g_new0(cuda_device, 1);
  pending = g_array_new(FALSE, FALSE, sizeof(late_copy));
  gpu->bounce = pinned;
  gpu->api = (cuda_api){ .cuMemcpyHtoDAsync = copy_later, .cuStreamSynchronize = copy_now };
  for (long i = 0; i < PIECES; i++)
    MUST(cuda_upload(&gpu->base, device + i * PIECE, memset(source, (int)i, PIECE), PIECE));
  MUST(cuda_synchronize(&gpu->base));
  size_t wrong = 0;
  for (long i = 0; i < (long)PIECES * PIECE; i++) wrong += device[i] != i / PIECE;
  CU_ASSERT_EQUAL(wrong, 0);
  g_array_unref(pending);
}

static int frees;
static char block[1];

static void count_free(G_GNUC_UNUSED lq_device *device, G_GNUC_UNUSED lq_memory *memory) { frees++; }
static CUresult get_handle(G_GNUC_UNUSED CUipcMemHandle *handle, G_GNUC_UNUSED CUdeviceptr address) { return 0; }
static CUresult close_handle(G_GNUC_UNUSED CUdeviceptr address) { return 0; }

static CUresult open_handle(CUdeviceptr *out, G_GNUC_UNUSED CUipcMemHandle handle, G_GNUC_UNUSED unsigned flags) {
  *out = cuda_address(block);
  return CUDA_SUCCESS;
}

TEST(cuda_memory, shared_memory_is_freed_only_after_its_neighbour_has_closed_it) {
  static const lq_services services = { .memory_free = count_free };
  g_autofree cuda_device *gpu = g_new0(cuda_device, 1);
  gpu->base.core = &services;
  gpu->api = (cuda_api){ .cuIpcGetMemHandle = get_handle,
                         .cuIpcOpenMemHandle = open_handle,
                         .cuIpcCloseMemHandle = close_handle };
  for (int in_time = 0; in_time < 2; in_time++) {
    cuda_export *shared = NULL;
    frees = 0;
    const cuda_offer offer = cuda_export_offer(gpu, &(lq_memory){ block, 1 }, &shared);
    cuda_offer foreign = offer;
    foreign.inode++;
    CU_ASSERT_PTR_NULL(cuda_import_open(gpu, &offer, &foreign).data);
    const cuda_import opened = cuda_import_open(gpu, &offer, &offer);
    CU_ASSERT_FATAL(shared && opened.data == block);
    cuda_export_retire(gpu, shared);
    CU_ASSERT_EQUAL(frees, 0);
    if (in_time) cuda_import_close(gpu, &opened);
    CU_ASSERT(cuda_exports_finish(gpu) == in_time && frees == in_time);
    if (!in_time) cuda_import_close(gpu, &opened);
  }
}
