/* Counter-based random numbers: Philox4x32-10 of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
 * 1, 2, 3" (SC11). There is no state to keep or to spread over ranks. */
#ifndef LQ_SITE_RANDOM_H
#define LQ_SITE_RANDOM_H

#include "single.h"

typedef struct lq_bits {
  lq_word word[4];
} lq_bits;

LQ_SITE lq_bits lq_philox(lq_bits counter, unsigned key0, unsigned key1) {
  const unsigned multiplier0 = 0xD2511F53U;
  const unsigned multiplier1 = 0xCD9E8D57U;
  const unsigned key_step0 = 0x9E3779B9U;
  const unsigned key_step1 = 0xBB67AE85U;
  LQ_UNROLL
  for (unsigned turn = 0; turn < 10; turn++) {
    lq_word first_high;
    lq_word second_high;
    const lq_word first = lq_multiply_wide(multiplier0, counter.word[0], &first_high);
    const lq_word second = lq_multiply_wide(multiplier1, counter.word[2], &second_high);
    counter.word[0] = second_high ^ counter.word[1] ^ (key0 + turn * key_step0);
    counter.word[1] = second;
    counter.word[2] = first_high ^ counter.word[3] ^ (key1 + turn * key_step1);
    counter.word[3] = first;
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

LQ_SITE lq_random lq_random_at(long seed, int use, lq_offset site, long step) {
  const lq_random stream = { { { lq_low_word(site), lq_low_word(site >> 32) | (unsigned)use << 16,
                                 lq_word_splat((unsigned)step), lq_word_splat((unsigned)(step >> 32)) } },
                             { (unsigned)seed, (unsigned)(seed >> 32) } };
  return stream;
}

/* The 128 bits with this number, which is below 2^16. */
LQ_SITE lq_bits lq_random_draw(lq_random stream, int number) {
  stream.counter.word[3] |= (unsigned)number << 16;
  return lq_philox(stream.counter, stream.key[0], stream.key[1]);
}

/* In (0, 1]. */
LQ_SITE lq_real lq_uniform(lq_word word) { return (lq_word_to_real(word) + (lq_number)0.5) * (lq_number)0x1p-32; }

/* A uniform point on the unit circle: the fourth power of one within 45 degrees of 1, where Taylor's series is short.
 * The library's sine would bring its argument reduction, and on a GPU a stack frame. */
LQ_SITE lq_cplx lq_uniform_phase(lq_word word) {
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
LQ_SITE lq_cplx lq_gaussian(lq_word radius, lq_word phase) {
  return lq_scale(lq_sqrt(-lq_ln(lq_uniform(radius))), lq_uniform_phase(phase));
}

#endif
