/* An operator that is kept between calls. MILC changes its arrays in place and gives no sign, so neither an address nor
 * a flag shows that it is still the right one. Each call compares them with a copy instead, bit for bit. */
#ifndef LQ_MILC_KEPT_H
#define LQ_MILC_KEPT_H

#include "session.h"

/* What an operator is made of: one or two arrays of 72 reals a site, and a number. */
typedef struct milc_parts {
  int precision;
  const void *array[2];
  double number;
} milc_parts;

typedef struct milc_kept {
  lq_operator *op;
  milc_parts parts; /* its addresses may have been freed */
  void *copy[2];
} milc_kept;

/* Whether the operator is there, and was made of these values on every rank. */
bool milc_kept_matches(const milc_kept *kept, const milc_parts *parts);

/* Free the operator, and remember the parts of the one that the caller is about to make. */
void milc_kept_renew(milc_kept *kept, const milc_parts *parts);

void milc_kept_clear(milc_kept *kept);

#endif
