/* The spin bases of other programs. */
#ifndef LQ_CORE_FIELD_BASIS_H
#define LQ_CORE_FIELD_BASIS_H

#include <lattiq/layout.h>
#include <math.h>

/* An entry of the matrix that takes a spinor from DeGrand-Rossi. It is orthogonal, so the way back is the transpose. */
static inline double lq_basis_change(lq_basis basis, int row, int column) {
  static const double matrices[3][4][4] = {
    [LQ_BASIS_DEGRAND_ROSSI] = { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 }, { 0, 0, 0, 1 } },
    [LQ_BASIS_UKQCD] = { { 0, 1, 0, 1 }, { -1, 0, -1, 0 }, { 0, 1, 0, -1 }, { -1, 0, 1, 0 } },
    [LQ_BASIS_CHIRAL] = { { 0, 0, 0, -1 }, { 0, 0, 1, 0 }, { 0, 1, 0, 0 }, { -1, 0, 0, 0 } },
  };
  return (basis == LQ_BASIS_UKQCD ? M_SQRT1_2 : 1) * matrices[basis][row][column];
}

#endif
