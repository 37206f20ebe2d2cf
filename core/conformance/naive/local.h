/* The naive oracle's site-local operators, as dense matrices. */
#ifndef LQ_NAIVE_LOCAL_H
#define LQ_NAIVE_LOCAL_H

#include "core/conformance/naive/field.h"
#include "core/conformance/naive/gauge.h"

/* g_x, g_y, g_z, g_t in the DeGrand-Rossi basis, row by row, and their product g5 for mu = 4. */
void naive_gamma(int mu, double complex out[16]);

/* Either one matrix on [s][spin] for all sites, or one on [spin][colour] for each site. */
typedef struct naive_local {
  int rows;
  size_t sites; /* 1 for the first kind */
  double complex entries[];
} naive_local;

/* Each of these makes a new operator, which g_free() frees. */
naive_local *naive_local_zero(int rows, size_t sites);
naive_local *naive_local_clover(const naive_gauge *gauge, double csw); /* -(csw / 2) sum_(mu<nu) g_mu g_nu F_mu,nu */
naive_local *naive_local_product(const naive_local *a, const naive_local *b);
naive_local *naive_local_inverse(const naive_local *local);
naive_local *naive_local_scaled(const naive_local *local, double factor);

/* Add diagonal + i twist g5. */
void naive_local_shift(naive_local *local, double diagonal, double twist);

/* In a matrix on [s][spin], add @p factor (1 + chirality g5) / 2 to the block that takes slice @p from to @p to. */
void naive_local_couple(naive_local *local, int to, int from, int chirality, double complex factor);

naive_field *naive_local_apply(const naive_local *local, const naive_field *in, bool dagger);

#endif
