/* A linear map on a batch of fields, which is all that a solver knows of its matrix or of its preconditioner. */
#ifndef LQ_CORE_MAP_H
#define LQ_CORE_MAP_H

#include "core/field/algebra.h"

/* How a map is applied. It works in the precision of its fields, and unless it is to be exact, as for a true residual,
 * it may take short cuts such as compressed links. */
enum { LQ_DAGGER = 1, LQ_EXACT = 2 };

/* The inner products that come with a result `out`: |out|^2 and conj(y) out, each unless its register is 0. */
typedef struct lq_products {
  lq_registers *registers;
  int norm, dot;
  const lq_field *y;
} lq_products;

/* Compute the products, which may be NULL, in a pass of their own. */
lq_status lq_products_of(const lq_field *out, const lq_products *products);

/* A preconditioner need not be linear, and is asked for no adjoint and no products. */
typedef struct lq_map {
  lq_status (*apply)(void *self, lq_field *out, const lq_field *in, unsigned how, const lq_products *products);
  void *self;
  bool positive;    /* Hermitian and positive definite */
  bool has_adjoint; /* it takes LQ_DAGGER */
  bool recordable;  /* after its first use it makes the same backend calls every time, and never waits for them */
} lq_map;

static inline lq_status lq_map_apply(const lq_map *map, lq_field *out, const lq_field *in, unsigned how,
                                     const lq_products *products) {
  return map->apply(map->self, out, in, how, products);
}

/* A^+ A + shift */
typedef struct lq_normal {
  lq_map a;
  double shift;
  lq_field *between[LQ_PRECISIONS]; /* each made when first needed */
} lq_normal;

/* @p normal must outlive the map. */
lq_map lq_normal_map(lq_normal *normal);
void lq_normal_clear(lq_normal *normal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_normal, lq_normal_clear)

#endif
