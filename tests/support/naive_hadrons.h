/* The naive oracle's hadrons: the definitions of docs/hadrons.md at one site, written with full spin matrices. */
#ifndef LQ_TESTS_NAIVE_HADRONS_H
#define LQ_TESTS_NAIVE_HADRONS_H

#include "core/conformance/naive/local.h"

#include <lattiq/contract.h>

typedef struct spin_matrix {
  double complex e[16];
} spin_matrix;

spin_matrix spin_times(spin_matrix a, spin_matrix b);
spin_matrix spin_dagger(spin_matrix a);
spin_matrix spin_sum(double complex x, spin_matrix a, double complex y, spin_matrix b); /* x a + y b */
spin_matrix spin_random(GRand *random);

/* The product that a name such as "gxg5" spells. "1" has no factor. */
spin_matrix spin_gammas(const char *name);

lq_spin_matrix spin_for_library(spin_matrix a);

/* The field of left S right. */
naive_field *naive_between(spin_matrix left, const naive_field *s, spin_matrix right);

/* tr[sink S source g5 S'^+ g5]; for staggered quarks, tr[S S'^+]. */
double complex naive_meson_at(const naive_field *quark, const naive_field *antiquark, spin_matrix sink,
                              spin_matrix source, size_t site);

typedef struct naive_baryon {
  spin_matrix sink, source, projector;
  double exchange;
} naive_baryon;

/* That of a diquark matrix such as "g5", which follows C. */
naive_baryon naive_usual_baryon(const char *diquark, double exchange);

/* For staggered quarks, eps_abc eps_def u_ad d_be v_cf / 6. */
double complex naive_baryon_at(const naive_field *u, const naive_field *d, const naive_field *v,
                               const naive_baryon *baryon, size_t site);

/* How a hadron's source sees the lattice. */
typedef struct naive_view {
  const int *size, *at;
  double angle[4]; /* the hadron's phase on crossing each boundary */
} naive_view;

int naive_time_of(const naive_view *view, size_t site);

/* exp(-i p.x), times the phase of each boundary that lies between the site and the source. */
double complex naive_phase_at(const naive_view *view, const int momentum[3], size_t site);

#endif
