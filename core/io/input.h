/* A file as rank 0 alone sees it while it makes sense of the headers. */
#ifndef LQ_CORE_IO_INPUT_H
#define LQ_CORE_IO_INPUT_H

#include "core/context/context.h"
#include "core/io/text.h"

typedef struct lq_input {
  const char *path;
  uint64_t length;
  lq_file *file;
} lq_input;

lq_status lq_input_open(lq_input *input, const char *path);
void lq_input_clear(lq_input *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_input, lq_input_clear)

/* Refuse a file that ends before these bytes do. */
lq_status lq_input_get(const lq_input *input, uint64_t offset, void *data, size_t bytes);

/* LQ_ERR_INPUT, with the path before the message. */
lq_status lq_input_refuse(const lq_input *input, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Refuse extents outside 1 to LQ_MAX_EXTENT, so that no product of a volume and a site's bytes overflows. */
lq_status lq_input_check_size(const lq_input *input, const int size[4]);

static inline uint64_t lq_size_volume(const int size[4]) {
  return (uint64_t)size[0] * (uint64_t)size[1] * (uint64_t)size[2] * (uint64_t)size[3];
}

static inline bool lq_size_is_given(const int size[4]) { return size[0] || size[1] || size[2] || size[3]; }
static inline bool lq_sizes_equal(const int a[4], const int b[4]) { return memcmp(a, b, 4 * sizeof *a) == 0; }

#define LQ_SIZE_FORMAT "%dx%dx%dx%d"
#define LQ_SIZE_VALUES(size) (size)[0], (size)[1], (size)[2], (size)[3]

#endif
