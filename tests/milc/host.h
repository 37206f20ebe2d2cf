/* The tests' stand-in for MILC: a job, and arrays in its layout, from its index formulas and the oracle's fields. */
#ifndef LQ_TESTS_MILC_HOST_H
#define LQ_TESTS_MILC_HOST_H

#include "tests/support/fixture.h"

#include <quda_milc_interface.h>

/* That of the job. With the usual one, blocks have odd extents on 2 and 4 ranks. */
extern int host_size[4];
extern const int host_usual_size[4];

/* The weights of HISQ's two steps, for links with signs. */
extern const double host_first_weights[6], host_second_weights[6];

/* qudaInit() until the end of the scope. */
typedef bool host_job;
host_job host_start(const int size[4]);
void host_stop(const host_job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(host_job, host_stop)
#define HOST_JOB_ON(size)                                                                                              \
  G_GNUC_UNUSED g_auto(host_job) job = host_start(size);                                                               \
  if (!job) SKIP("it is for 1, 2 or 4 ranks")
#define HOST_JOB() HOST_JOB_ON(host_usual_size)

/* End the job now, and check what its summary says of one call. */
void host_check_summary(const char *call, int count, int rebuilds);

/* This rank's sites. */
size_t host_sites(void);

/* Its part of @p values, which has so many @p reals for each site of the whole lattice; and the way back, to all ranks.
 */
void *host_array(int precision, const void *values, size_t reals);
void host_gather(void *values, size_t reals, int precision, const void *array);

static inline void *host_links(int precision, const naive_gauge *links) {
  return host_array(precision, links->links, 72);
}
static inline void *host_vector(int precision, const naive_field *field) {
  return host_array(precision, field->values, 2 * naive_vector_length(field->shape));
}
naive_field *host_vector_gather(int precision, const void *array, int spins);
naive_field *host_random_vector(int spins, unsigned seed);

/* As naive_difference(). */
double host_links_error(int precision, const void *array, const naive_gauge *want);

/* Gathering checks that the pads are zero. */
void *host_momenta(int precision, const naive_gauge *momenta);
naive_gauge *host_momenta_gather(int precision, const void *array);
naive_gauge *host_random_momenta(unsigned seed);

/* A copy with MILC's staggered signs and the antiperiodic one. */
naive_gauge *host_signed(const naive_gauge *links);

/* Multiply the links of direction @p mu that leave the slice @p at, or with -1 all of them. */
void host_turn(naive_gauge *links, int mu, int at, double complex phase);

naive_gauge *host_fat_links(const naive_gauge *thin, const double weights[6]);

/* D in, with these very matrices. @p naik may be NULL. */
naive_field *host_hop(const naive_gauge *fat, const naive_gauge *naik, const naive_field *in);

#endif
