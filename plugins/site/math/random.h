/* Counter-based random numbers: Philox4x32-10 of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
 * 1, 2, 3" (SC11). There is no state to keep or to spread over ranks. One site at a time, not for SIMD lanes. */
#ifndef LQ_SITE_RANDOM_H
#define LQ_SITE_RANDOM_H

#include "site/math/complex.h"

typedef struct lq_bits {
  unsigned word[4];
} lq_bits;

LQ_SITE lq_bits lq_philox(lq_bits counter, unsigned key0, unsigned key1) {
  LQ_UNROLL
  for (unsigned round = 0; round < 10; round++) {
    const unsigned long long first = 0xD2511F53ULL * counter.word[0];
    const unsigned long long second = 0xCD9E8D57ULL * counter.word[2];
    counter.word[0] = (unsigned)(second >> 32) ^ counter.word[1] ^ (key0 + round * 0x9E3779B9U);
    counter.word[1] = (unsigned)second;
    counter.word[2] = (unsigned)(first >> 32) ^ counter.word[3] ^ (key1 + round * 0xBB67AE85U);
    counter.word[3] = (unsigned)first;
  }
  return counter;
}

/* Each use has its own numbers, even with the same seed. */
enum { LQ_RANDOM_HOT_START, LQ_RANDOM_HEATBATH, LQ_RANDOM_NOISE, LQ_RANDOM_NULL_VECTORS };

/* The numbers of one site at one step. The global site number and the step are below 2^48. */
typedef struct lq_random {
  lq_bits counter;
  unsigned key[2];
} lq_random;

LQ_SITE lq_random lq_random_at(unsigned long long seed, int use, unsigned long long site, unsigned long long step) {
  const lq_random stream = { { { (unsigned)site, (unsigned)(site >> 32) | (unsigned)use << 16, (unsigned)step,
                                 (unsigned)(step >> 32) } },
                             { (unsigned)seed, (unsigned)(seed >> 32) } };
  return stream;
}

/* The 128 bits with this number, which is below 2^16. */
LQ_SITE lq_bits lq_random_draw(lq_random stream, int number) {
  stream.counter.word[3] |= (unsigned)number << 16;
  return lq_philox(stream.counter, stream.key[0], stream.key[1]);
}

/* A 64-bit number travels to a kernel as two words. */
LQ_SITE void lq_words_split(int word[2], unsigned long long value) {
  word[0] = (int)(unsigned)value;
  word[1] = (int)(unsigned)(value >> 32);
}

LQ_SITE unsigned long long lq_words_join(const int word[2]) {
  return (unsigned long long)(unsigned)word[1] << 32 | (unsigned)word[0];
}

/* In (0, 1]. */
LQ_SITE lq_real lq_uniform(unsigned word) { return ((lq_real)word + (lq_number)0.5) * (lq_number)(1 / 4294967296.0); }

/* A uniform point on the unit circle: the fourth power of one within 45 degrees of 1, where Taylor's series is short.
 * The library's sine would bring its argument reduction, and on a GPU a stack frame. */
LQ_SITE lq_cplx lq_uniform_phase(unsigned word) {
  const lq_real angle = (lq_uniform(word) - (lq_number)0.5) * (lq_number)1.5707963267948966;
  const lq_real square = -angle * angle;
  double coefficient = 1 / 355687428096000.0; /* 1 / 17! */
  lq_cplx z = lq_zero();
  LQ_UNROLL
  for (int n = 17; n > 0; n -= 2) {
    z = lq_scale_add(square, z, lq_constant(coefficient * n, coefficient));
    coefficient *= n * (n - 1);
  }
  z.im *= angle;
  z = lq_mul(z, z);
  return lq_mul(z, z);
}

/* A complex Gaussian number with <|z|^2> = 1. */
LQ_SITE lq_cplx lq_gaussian(unsigned radius, unsigned phase) {
  return lq_scale(sqrt(-log(lq_uniform(radius))), lq_uniform_phase(phase));
}

#endif
