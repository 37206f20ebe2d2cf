/* The naive oracle's gauge fields, and what it derives from them by walking along paths. */
#ifndef LQ_NAIVE_GAUGE_H
#define LQ_NAIVE_GAUGE_H

#include "core/conformance/naive/matrix.h"

typedef struct naive_gauge {
  int size[4];
  naive_matrix links[]; /* 4 site + mu */
} naive_gauge;

typedef enum naive_links {
  NAIVE_UNIT,
  NAIVE_DIAGONAL, /* random phases of determinant 1 */
  NAIVE_SMOOTH,   /* close to 1, with a plaquette near 0.8 */
  NAIVE_RANDOM
} naive_links;

/* The same seed gives the same links on every rank. Free them with g_free(). */
naive_gauge *naive_gauge_new(const int size[4], naive_links kind, unsigned seed);
naive_gauge *naive_gauge_copy(const naive_gauge *gauge);

/* Add noise of this size to every real, which takes the links out of the group. */
void naive_gauge_spoil(naive_gauge *gauge, double size);

/* Zero the last slice's time links. */
void naive_gauge_open(naive_gauge *gauge);

naive_matrix naive_link(const naive_gauge *gauge, naive_point point, int mu);

/* A rank's block of the links, as lq_gauge_import() takes it. Free it with g_free(). */
double *naive_gauge_block(const naive_gauge *gauge, const lq_geometry *geometry);

/* The product of the links along @p steps, which ends with 0. A step is mu + 1 forward, or minus that backward. */
naive_matrix naive_path(const naive_gauge *gauge, naive_point start, const int *steps);

/* The clover F_mu,nu, with its trace. */
naive_matrix naive_field_strength(const naive_gauge *gauge, naive_point point, int mu, int nu);

/* R(U), row by row, of the dimension that naive_colours() gives. */
int naive_colours(lq_representation representation);
void naive_represent(lq_representation representation, naive_matrix link, double complex *out);

/* The weighted sum of paths from x to x + mu. The weights are those of the link, the 3-, 5- and 7-link staples and the
 * Lepage term. */
naive_gauge *naive_fat_links(const naive_gauge *gauge, const double weight[5]);

/* Three straight links, times @p weight. */
naive_gauge *naive_long_links(const naive_gauge *gauge, double weight);

/* V (V^+ V)^(-1/2) of every link, in place. */
void naive_project_u3(naive_gauge *gauge);

#endif
