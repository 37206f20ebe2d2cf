#include "core/io/bytes.h"

#include "core/io/crc.h"

#include <time.h>

void lq_append_integer(GString *out, uint64_t value, int width, bool big_endian) {
  uint8_t bytes[sizeof value];
  lq_store_integer(bytes, value, width, big_endian);
  g_string_append_len(out, (const char *)bytes, width);
}

void lq_append_padded(GString *out, const char *text, size_t bytes) {
  g_string_append(out, text);
  for (size_t i = strlen(text); i < bytes; i++) g_string_append_c(out, '\0');
}

static uint32_t ordered32(uint32_t word, bool big_endian) {
  return big_endian ? GUINT32_FROM_BE(word) : GUINT32_FROM_LE(word);
}

static uint64_t ordered64(uint64_t word, bool big_endian) {
  return big_endian ? GUINT64_FROM_BE(word) : GUINT64_FROM_LE(word);
}

typedef union real32 {
  float value;
  uint32_t word;
} real32;

typedef union real64 {
  double value;
  uint64_t word;
} real64;

static uint32_t word_at(const uint8_t *bytes, size_t i, bool big_endian) {
  uint32_t word = 0;
  memcpy(&word, bytes + 4 * i, 4);
  return ordered32(word, big_endian);
}

static inline void load_reals(double *values, const uint8_t *bytes, size_t count, int precision, bool big_endian) {
  for (size_t i = 0; precision == 32 && i < count; i++)
    values[i] = (real32){ .word = word_at(bytes, i, big_endian) }.value;
  if (precision == 32) return;
#pragma GCC unroll 6
  for (size_t i = 0; i < count; i++) {
    uint64_t word = 0;
    memcpy(&word, bytes + 8 * i, 8);
    values[i] = (real64){ .word = ordered64(word, big_endian) }.value;
  }
}

static inline void store_reals(uint8_t *bytes, const double *values, size_t count, int precision, bool big_endian) {
  for (size_t i = 0; precision == 32 && i < count; i++) {
    const uint32_t word = ordered32((real32){ .value = (float)values[i] }.word, big_endian);
    memcpy(bytes + 4 * i, &word, 4);
  }
  for (size_t i = 0; precision == 64 && i < count; i++) {
    const uint64_t word = ordered64((real64){ .value = values[i] }.word, big_endian);
    memcpy(bytes + 8 * i, &word, 8);
  }
}

/* With the byte order as a constant, the loops have no branch. */
void lq_load_reals(double *values, const uint8_t *bytes, size_t count, int precision, bool big_endian) {
  if (big_endian)
    load_reals(values, bytes, count, precision, true);
  else
    load_reals(values, bytes, count, precision, false);
}

void lq_store_reals(uint8_t *bytes, const double *values, size_t count, int precision, bool big_endian) {
  if (big_endian)
    store_reals(bytes, values, count, precision, true);
  else
    store_reals(bytes, values, count, precision, false);
}

static uint32_t rotate(uint32_t word, unsigned bits) { return word << bits | word >> (-bits & 31); }

/* The XOR of words that have the numbers from @p first on, each rotated by its number modulo @p period. */
static uint32_t rotated_words(const uint8_t *bytes, size_t words, bool big_endian, uint64_t first, unsigned period) {
  uint32_t sum = 0;
  unsigned bits = (unsigned)(first % period);
  for (size_t i = 0; i < words; i++, bits = bits + 1 < period ? bits + 1 : 0)
    sum ^= rotate(word_at(bytes, i, big_endian), bits);
  return sum;
}

void lq_checksum_add(lq_checksum *sum, uint64_t position, const uint8_t *bytes, size_t count, bool big_endian) {
  const size_t words = count / 4;
  if (sum->kind == LQ_SUM_SCIDAC) {
    const uint32_t crc = lq_crc32(bytes, count);
    sum->word[0] ^= rotate(crc, (unsigned)(position % 29));
    sum->word[1] ^= rotate(crc, (unsigned)(position % 31));
  } else if (sum->kind == LQ_SUM_MILC) {
    sum->word[0] ^= rotated_words(bytes, words, big_endian, position * words, 29);
    sum->word[1] ^= rotated_words(bytes, words, big_endian, position * words, 31);
  } else if (sum->kind == LQ_SUM_NERSC) {
    uint32_t total = 0;
    for (size_t i = 0; i < words; i++) total += word_at(bytes, i, big_endian);
    sum->word[0] += total;
  }
}

void lq_checksum_merge(lq_checksum *sum, const lq_checksum *other) {
  for (int i = 0; i < 2; i++)
    sum->word[i] = sum->kind == LQ_SUM_NERSC ? sum->word[i] + other->word[i] : sum->word[i] ^ other->word[i];
}

lq_status lq_checksum_finish(lq_context *context, lq_checksum *sum) {
  /* Communicators add doubles only. Counting the ranks that have each bit serves both a sum and an XOR. */
  double ones[64];
  for (int bit = 0; bit < 64; bit++) ones[bit] = sum->word[bit / 32] >> bit % 32 & 1;
  LQ_TRY(lq_reduce(context, ones, 64, LQ_REDUCE_SUM));
  sum->word[0] = sum->word[1] = 0;
  for (int bit = 0; bit < 64; bit++)
    sum->word[bit / 32] += ((uint32_t)ones[bit] & (sum->kind == LQ_SUM_NERSC ? UINT32_MAX : 1)) << bit % 32;
  return LQ_OK;
}

void lq_time_stamp(char stamp[LQ_STAMP_BYTES]) {
  const time_t now = time(NULL);
  struct tm t = { 0 };
  gmtime_r(&now, &t);
  g_snprintf(stamp, LQ_STAMP_BYTES, "%.3s %.3s %2d %02d:%02d:%02d %04d", &"SunMonTueWedThuFriSat"[3L * t.tm_wday],
             &"JanFebMarAprMayJunJulAugSepOctNovDec"[3L * t.tm_mon], t.tm_mday, t.tm_hour, t.tm_min, t.tm_sec,
             1900 + t.tm_year);
}
