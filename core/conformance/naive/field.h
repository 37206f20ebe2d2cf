/* The naive oracle's fermion fields. They cover all sites: one of a single parity is zero on the other. */
#ifndef LQ_NAIVE_FIELD_H
#define LQ_NAIVE_FIELD_H

#include "core/conformance/naive/lattice.h"

typedef struct naive_shape {
  int batch, flavours, ls, spins, colours;
} naive_shape;

typedef struct naive_field {
  int size[4];
  naive_shape shape;
  double complex values[]; /* [site][batch][flavour][s][spin][colour] */
} naive_field;

/* Each of these makes a new field, which g_free() frees. The same seed gives the same values on every rank. */
naive_field *naive_field_zero(const int size[4], naive_shape shape);
naive_field *naive_field_random(const int size[4], naive_shape shape, unsigned seed); /* parts in [-1, 1) */
naive_field *naive_field_only(const naive_field *field, lq_sites sites);
naive_field *naive_field_sum(double complex a, const naive_field *x, double complex b, const naive_field *y);
naive_field *naive_field_vectors(const naive_field *field, int first, int count);

/* The complex numbers of one vector on one site, and of the whole field. */
size_t naive_vector_length(naive_shape shape);
size_t naive_field_length(const naive_field *field);

/* Where the values of one vector on one site start. */
size_t naive_offset(const naive_field *field, size_t site, int vector);

void naive_field_scale_vector(naive_field *field, int vector, double complex factor);

/* The sum of conj(x) y over one vector of the batch. */
double complex naive_field_dot(const naive_field *x, const naive_field *y, int vector);

/* naive_difference() of the worst vector. */
double naive_field_difference(const naive_field *got, const naive_field *want);

/* |got - want| / |want| in the 2-norm, of the worst vector: |got| where @p want is zero, and infinite for NaN. */
double naive_field_distance(const naive_field *got, const naive_field *want);

/* A rank's block, as lq_field_import() takes it, which g_free() frees; and the way back. */
double *naive_field_block(const naive_field *field, const lq_geometry *geometry, lq_sites sites);
void naive_field_set_block(naive_field *field, const lq_geometry *geometry, lq_sites sites, const double *block);

#endif
