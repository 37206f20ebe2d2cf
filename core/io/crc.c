/* With zlib's tables the checksum would take as long as all the rest of reading a file. A processor that multiplies
 * polynomials over GF(2) needs none: modulo the CRC's polynomial P, 16 bytes (h, l) that stand n bits before others
 * count as h (x^(n + 64) mod P) + l (x^n mod P) added to those. So all bytes fold into the last 16. */
#include "core/io/crc.h"

#include <zlib.h>

#ifdef __x86_64__
#include <immintrin.h>

#define CARRYLESS __attribute__((target("pclmul")))

enum { BLOCK = 16, STREAMS = 4 };

/* x^n mod P, with its bits reversed as the CRC has them. A product of reversed numbers lands 32 bits further on. */
static const long long x_544 = 0x154442BD4, x_480 = 0x1C6E41596, x_160 = 0x1751997D0, x_96 = 0x0CCAA009E,
                       x_64 = 0x163CD6124;
static const long long polynomial = 0x1DB710641, x_64_over_polynomial = 0x1F7011641;

static __m128i block_at(const uint8_t *bytes, size_t number) {
  return _mm_loadu_si128((const __m128i *)(bytes + BLOCK * number));
}

CARRYLESS static __m128i fold(__m128i earlier, __m128i powers, __m128i later) {
  return _mm_clmulepi64_si128(earlier, powers, 0x00) ^ _mm_clmulepi64_si128(earlier, powers, 0x11) ^ later;
}

/* Of the lowest 32 bits. */
CARRYLESS static __m128i times(__m128i value, long long factor) {
  return _mm_clmulepi64_si128(value & _mm_set_epi64x(0, UINT32_MAX), _mm_set_epi64x(0, factor), 0x00);
}

/* 128 bits to 96 and to 64, and then Barrett's division. */
CARRYLESS static uint32_t remainder_of(__m128i value) {
  value = _mm_clmulepi64_si128(value, _mm_set_epi64x(0, x_96), 0x00) ^ _mm_srli_si128(value, 8);
  value = times(value, x_64) ^ _mm_srli_si128(value, 4);
  value ^= times(times(value, x_64_over_polynomial), polynomial);
  return (uint32_t)_mm_cvtsi128_si32(_mm_srli_si128(value, 4));
}

CARRYLESS static uint32_t crc_of_blocks(const uint8_t *bytes, size_t blocks) {
  const __m128i by_one = _mm_set_epi64x(x_96, x_160);
  const __m128i by_streams = _mm_set_epi64x(x_480, x_544);
  __m128i sum = block_at(bytes, 0) ^ _mm_set_epi64x(0, UINT32_MAX);
  size_t next = 1;
  if (blocks >= STREAMS) { /* independent products hide the multiplier's latency */
    __m128i second = block_at(bytes, 1);
    __m128i third = block_at(bytes, 2);
    __m128i fourth = block_at(bytes, 3);
    for (next = STREAMS; next + STREAMS <= blocks; next += STREAMS) {
      sum = fold(sum, by_streams, block_at(bytes, next));
      second = fold(second, by_streams, block_at(bytes, next + 1));
      third = fold(third, by_streams, block_at(bytes, next + 2));
      fourth = fold(fourth, by_streams, block_at(bytes, next + 3));
    }
    sum = fold(fold(fold(sum, by_one, second), by_one, third), by_one, fourth);
  }
  for (; next < blocks; next++) sum = fold(sum, by_one, block_at(bytes, next));
  return ~remainder_of(sum);
}
#endif

uint32_t lq_crc32(const uint8_t *bytes, size_t count) {
  uint32_t crc = 0;
  size_t done = 0;
#ifdef __x86_64__
  if (count >= BLOCK && __builtin_cpu_supports("pclmul")) {
    crc = crc_of_blocks(bytes, count / BLOCK);
    done = count / BLOCK * BLOCK;
  }
#endif
  return done < count ? (uint32_t)crc32_z(crc, bytes + done, count - done) : crc;
}
