/* The naive oracle: the definitions of docs/conventions.md, as slowly and plainly as they can be written. It holds a
 * whole small lattice in global coordinates, and shares no site code or index table with the plugins.
 *
 * This header has what the rest of it stands on: coordinates and dense complex matrices. */
#ifndef LQ_NAIVE_LATTICE_H
#define LQ_NAIVE_LATTICE_H

#include <complex.h>
#include <glib.h>
#include <lattiq/base.h>

#ifndef CMPLX /* glibc defines it for gcc only */
#define CMPLX(re, im) __builtin_complex((double)(re), (double)(im))
#endif

typedef struct naive_point {
  int x[4];
} naive_point;

size_t naive_volume(const int size[4]);

/* Sites are numbered with x fastest. Coordinates outside the lattice wrap around. */
size_t naive_site(const int size[4], naive_point point);
naive_point naive_point_of(const int size[4], size_t site);
naive_point naive_step(naive_point point, int mu, int distance);
bool naive_covers(lq_sites sites, naive_point point);

/* The global numbers of those sites of a rank's block that @p sites covers, in the order of import and export. */
GArray *naive_block_sites(const lq_geometry *geometry, lq_sites sites); /* of size_t */

/* Dense n x n matrices, row by row. No output may be an input. */
void naive_multiply(int n, double complex *out, const double complex *a, const double complex *b);
void naive_adjoint(int n, double complex *out, const double complex *in);
void naive_invert(int n, double complex *out, const double complex *in);

/* The largest |got - want| over the largest |want|, or over 1 if @p want is zero. Infinite for NaN. */
double naive_difference(const double *got, const double *want, size_t length);

/* The most of that difference that rounding explains, in 64, 32 or 16 bits: the unit in the last place, times what two
 * hops of about 50 terms and a local inverse add up to. */
static inline double naive_tolerance(int precision) { return precision == 64 ? 5e-14 : precision == 32 ? 3e-6 : 5e-4; }

#endif
