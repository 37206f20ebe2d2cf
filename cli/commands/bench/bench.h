/* The rows of `lattiq bench`. Each times the calls that users and solvers make, after a warm-up, and checks its result.
 */
#ifndef LQ_CLI_BENCH_H
#define LQ_CLI_BENCH_H

#include "cli/frame/cli.h"

typedef struct bench_row bench_row;

typedef struct bench_run {
  cli_run *cli;
  const bench_row *row;
  int size[4];
  double sites; /* of the whole lattice */

  /* What the row finds. */
  double seconds;
  double bytes;     /* the least traffic, over all ranks; 0 where there is no simple limit */
  double flops;     /* 0 if not counted */
  JsonObject *json; /* the row's own object, for further keys */

  lq_gauge *kept[2]; /* see bench_gauge() */
} bench_run;

typedef enum bench_size {
  BENCH_LARGE,
  BENCH_HOP,
  BENCH_DOMAIN_WALL,
  BENCH_MOBIUS,
  BENCH_SMALL,
  BENCH_MEDIUM,
  BENCH_ENSEMBLE
} bench_size;

/* A list of rows ends with a NULL name. */
struct bench_row {
  const char *name;
  const char *what;
  lq_status (*run)(bench_run *run);
  bench_size size;
  int precision, link_reals, batch; /* for `run` to read */
  int variant;
  bool optional; /* run only when it is named */
};

/* A field of run->size in 64 bits and 18 reals, which the rows share: random links, or with @p thermalised a quenched
 * one at beta 6.2. The caller does not free or change it. */
lq_status bench_gauge(bench_run *run, bool thermalised, lq_gauge **out);

/* A row that thermalises, which may take hours, first asks cli_require_memory() for the least that it will need. */
enum { BENCH_GAUGE_BYTES = 4 * 18 * 8, BENCH_SPINOR_BYTES = 24 * 8 }; /* of a site, in 64 bits */

/* The least for a solve: the links, their copy for both ways of the hop, and the sources and solutions. */
static inline double bench_solve_bytes(int batch) { return 3.0 * BENCH_GAUGE_BYTES + 2.0 * batch * BENCH_SPINOR_BYTES; }

/* Make unit links a quenched field. */
lq_status bench_thermalise(lq_gauge *gauge, double beta);

/* Clover quarks close to the critical mass of the thermalised field. */
lq_operator_options bench_clover_options(void);

/* Fill a field that @p op acts on with noise, different for each vector. */
lq_status bench_noise(lq_operator *op, lq_field *field);

/* Set run->seconds to the time of one call of @p work: the best of several means over many calls. */
lq_status bench_time(bench_run *run, lq_status (*work)(void *data), void *data);

/* Fail the row unless @p error is at most @p limit. */
lq_status bench_check(bench_run *run, const char *what, double error, double limit);

#endif
