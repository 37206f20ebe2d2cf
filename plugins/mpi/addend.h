/* Doubles in a form whose sum has the same bits in any order.
 *
 * A number is cut into digits of 40 bits at fixed binary places, and keeps three of them from its leading one down. A
 * sum adds digit by digit with no carry, and keeps the three places of its largest term. So what is dropped of each
 * term depends only on that largest one, and is less than 2^-80 of it. There is room for 2^23 terms. */
#ifndef LQ_MPI_ADDEND_H
#define LQ_MPI_ADDEND_H

#include <math.h>
#include <stdint.h>

enum {
  ADDEND_DIGITS = 3,
  ADDEND_DIGIT_BITS = 40,
  ADDEND_LOWEST_BIT = -1080, /* of place 0, below every double */
  ADDEND_NOT_FINITE = 1000   /* a place whose digits count +infinity, -infinity and NaN */
};

typedef struct addend {
  int64_t place; /* of digit 0 */
  int64_t digit[ADDEND_DIGITS];
} addend;

static inline int addend_exponent(int64_t place) { return ADDEND_LOWEST_BIT + ADDEND_DIGIT_BITS * (int)place; }

static inline addend addend_of(double value) {
  if (!isfinite(value)) return (addend){ ADDEND_NOT_FINITE, { value == INFINITY, value == -INFINITY, isnan(value) } };
  addend out = { value == 0 ? 0 : (ilogb(value) - ADDEND_LOWEST_BIT) / ADDEND_DIGIT_BITS, { 0 } };
  double rest = ldexp(value, -addend_exponent(out.place));
  for (int i = 0; i < ADDEND_DIGITS; i++) {
    out.digit[i] = (int64_t)rest;
    rest = (rest - (double)out.digit[i]) * (double)(INT64_C(1) << ADDEND_DIGIT_BITS);
  }
  return out;
}

static inline addend addend_sum(addend a, addend b) {
  addend high = a.place >= b.place ? a : b;
  const addend low = a.place >= b.place ? b : a;
  const int64_t gap = high.place - low.place;
  for (int64_t i = gap; i < ADDEND_DIGITS; i++) high.digit[i] += low.digit[i - gap];
  return high;
}

static inline double addend_value(addend a) {
  if (a.place == ADDEND_NOT_FINITE)
    return a.digit[2] || (a.digit[0] && a.digit[1]) ? NAN : a.digit[0] ? INFINITY : -INFINITY;
  const __int128 base = (__int128)1 << ADDEND_DIGIT_BITS;
  const __int128 upper = a.digit[0] * base + a.digit[1];
  const __int128 room = (__int128)1 << (126 - ADDEND_DIGIT_BITS);
  if (upper > room || upper < -room) return ldexp((double)upper, addend_exponent(a.place - 1));
  return ldexp((double)(upper * base + a.digit[2]), addend_exponent(a.place - 2));
}

#endif
