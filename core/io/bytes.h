/* Numbers as files store them, and the checksums of such files. */
#ifndef LQ_CORE_IO_BYTES_H
#define LQ_CORE_IO_BYTES_H

#include "core/context/context.h"

/* An unsigned integer of @p width bytes. */
static inline uint64_t lq_load_integer(const uint8_t *bytes, int width, bool big_endian) {
  uint64_t value = 0;
  for (int i = 0; i < width; i++) value = value << 8 | bytes[big_endian ? i : width - 1 - i];
  return value;
}

static inline void lq_store_integer(uint8_t *bytes, uint64_t value, int width, bool big_endian) {
  for (int i = 0; i < width; i++) bytes[big_endian ? width - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

/* Add to a header that is being composed. */
void lq_append_integer(GString *out, uint64_t value, int width, bool big_endian);
/* Add @p text, and zeros after it to fill @p bytes. */
void lq_append_padded(GString *out, const char *text, size_t bytes);

/* IEEE numbers of 32 or 64 bits, to and from doubles. */
void lq_load_reals(double *values, const uint8_t *bytes, size_t count, int precision, bool big_endian);
void lq_store_reals(uint8_t *bytes, const double *values, size_t count, int precision, bool big_endian);

typedef enum lq_sum_kind {
  LQ_SUM_NONE,
  LQ_SUM_MILC,  /* the XOR of the 32-bit words, each rotated by its number mod 29; and the same mod 31 */
  LQ_SUM_NERSC, /* the sum of the 32-bit words; and zero */
  LQ_SUM_SCIDAC /* as MILC's, of each site's CRC-32 */
} lq_sum_kind;

/* None of these depends on the order in which sites are added. */
typedef struct lq_checksum {
  lq_sum_kind kind;
  uint32_t word[2];
} lq_checksum;

/* Add the site that is the number @p position in its file. */
void lq_checksum_add(lq_checksum *sum, uint64_t position, const uint8_t *bytes, size_t count, bool big_endian);

/* Add the sum of some other sites. */
void lq_checksum_merge(lq_checksum *sum, const lq_checksum *other);

/* Combine the ranks' parts. */
lq_status lq_checksum_finish(lq_context *context, lq_checksum *sum);

/* The time now, as "Wed Oct 10 14:27:08 2001" in UTC and in any locale. */
enum { LQ_STAMP_BYTES = 25 };
void lq_time_stamp(char stamp[LQ_STAMP_BYTES]);

#endif
