/* Fermion fields. One field holds a batch of vectors, which every call treats together. */
#ifndef LATTIQ_FIELD_H
#define LATTIQ_FIELD_H

#include <lattiq/context.h>

LQ_BEGIN_DECLS

typedef struct lq_field lq_field; /* layout and location are the backend's business */

typedef struct lq_field_shape {
  size_t struct_size;
  lq_sites sites; /**< Not an option with a default: say LQ_SITES_ALL for a whole lattice. */
  int precision;  /**< 64 (default), 32 or 16. */
  int batch;      /**< Default 1. */
  int spins;      /**< 4 (default) in the DeGrand-Rossi basis, or 1 for staggered quarks. */
  int colours;    /**< Default 3. */
  int flavours;   /**< 1 (default), or 2 for G-parity. */
  int ls;         /**< The fifth dimension. Default 1. */
} lq_field_shape;

/** Make a zeroed field on a lattice of @p size. lq_operator_new_field() is the short way to one that fits. */
LQ_API lq_status lq_field_new(lq_context *context, const int size[4], const lq_field_shape *shape, lq_field **out);
LQ_API lq_status lq_field_new_like(const lq_field *model, lq_field **out);
LQ_API void lq_field_free(lq_field *field);

LQ_API const lq_field_shape *lq_field_get_shape(const lq_field *field);
LQ_API const lq_geometry *lq_field_geometry(const lq_field *field);

/** The number of doubles that lq_field_import() and lq_field_export() move on this rank. */
LQ_API size_t lq_field_length(const lq_field *field);

/** Replace this rank's values, or read them, as doubles: [site][batch][flavour][s][spin][colour][re, im].
 *  Sites run with x fastest and t slowest; a field of one parity skips the others. */
LQ_API lq_status lq_field_import(lq_field *field, const double *values);
LQ_API lq_status lq_field_export(const lq_field *field, double *values);

LQ_API lq_status lq_field_zero(lq_field *field);

/** Copy the sites that both fields have, converting the precision. */
LQ_API lq_status lq_field_copy(lq_field *to, const lq_field *from);

/** Copy @p count vectors of the batch, converting the precision. */
LQ_API lq_status lq_field_copy_vectors(lq_field *to, int first_to, const lq_field *from, int first_from, int count);

/** y = a x + b y, with complex a and b as { re, im }. */
LQ_API lq_status lq_field_axpby(lq_field *y, const double a[2], const lq_field *x, const double b[2]);

/** Sums over all ranks, one for each vector of the batch: |x|^2, and conj(x) y as pairs of re, im. */
LQ_API lq_status lq_field_norm2(const lq_field *x, double *out);
LQ_API lq_status lq_field_dot(const lq_field *x, const lq_field *y, double *out);

LQ_END_DECLS
#endif
