#include "core/io/bytes.h"

#include <time.h>
#include <zlib.h>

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

void lq_load_reals(double *values, const uint8_t *bytes, size_t count, int precision, bool big_endian) {
  for (size_t i = 0; precision == 32 && i < count; i++)
    values[i] = (real32){ .word = word_at(bytes, i, big_endian) }.value;
  for (size_t i = 0; precision == 64 && i < count; i++) {
    uint64_t word = 0;
    memcpy(&word, bytes + 8 * i, 8);
    values[i] = (real64){ .word = ordered64(word, big_endian) }.value;
  }
}

void lq_store_reals(uint8_t *bytes, const double *values, size_t count, int precision, bool big_endian) {
  for (size_t i = 0; precision == 32 && i < count; i++) {
    const uint32_t word = ordered32((real32){ .value = (float)values[i] }.word, big_endian);
    memcpy(bytes + 4 * i, &word, 4);
  }
  for (size_t i = 0; precision == 64 && i < count; i++) {
    const uint64_t word = ordered64((real64){ .value = values[i] }.word, big_endian);
    memcpy(bytes + 8 * i, &word, 8);
  }
}

static uint32_t rotate(uint32_t word, unsigned bits) { return word << bits | word >> (-bits & 31); }

static void rotate_in(lq_checksum *sum, uint32_t word, uint64_t number) {
  sum->word[0] ^= rotate(word, (unsigned)(number % 29));
  sum->word[1] ^= rotate(word, (unsigned)(number % 31));
}

void lq_checksum_add(lq_checksum *sum, uint64_t position, const uint8_t *bytes, size_t count, bool big_endian) {
  const size_t words = count / 4;
  lq_checksum local = *sum; /* which the bytes cannot alias */
  if (sum->kind == LQ_SUM_SCIDAC) rotate_in(&local, (uint32_t)crc32_z(0, bytes, count), position);
  if (sum->kind == LQ_SUM_MILC)
    for (size_t i = 0; i < words; i++) rotate_in(&local, word_at(bytes, i, big_endian), position * words + i);
  if (sum->kind == LQ_SUM_NERSC)
    for (size_t i = 0; i < words; i++) local.word[0] += word_at(bytes, i, big_endian);
  *sum = local;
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
