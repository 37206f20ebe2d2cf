/* The inside of a public clover field. It lives where gauge fields do. */
#ifndef LQ_CORE_CLOVER_H
#define LQ_CORE_CLOVER_H

#include "core/field/array.h"

struct lq_clover {
  lq_lattice *lattice;
  lq_array part[2];
};

#endif
