/* A new observable as a kernel of its own: the spatial 1x2 Wilson loop on each time slice. It runs on any backend and
 * on any number of ranks. cc -O2 -march=native observable.c $(pkg-config --cflags --libs lattiq) -lm -o observable &&
 * ./observable FILE */
#include <lattiq/kernel.h>
#include <lattiq/lattiq.h>
#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
LQ_KERNELS(
  /* The kernel reads links up to two steps away, and adds to one sum. */
  LQ_KERNEL_ARGUMENTS(rectangle, AROUND(links, gauge, 2), EXACT_SUMS(trace, 1))
  LQ_KERNEL(rectangle) {
    const int steps[6] = { +LQ_MU, +LQ_MU, +LQ_SIDE, -LQ_MU, -LQ_MU, -LQ_SIDE };
    for (int mu = 0; mu < 3; mu++)
      for (int side = 0; side < 3; side++)
        if (side != mu)
          lq_exact_add(a->trace, 0, lq_matrix_trace(lq_path(a->gauge, site, mu, side, +1, steps, 6)).re);
  }
)
/* clang-format on */

static void check(lq_status status) {
  if (status == LQ_OK) return;
  (void)fprintf(stderr, "observable: %s\n", lq_last_error());
  exit(1);
}

int main(int argc, char **argv) {
  if (argc != 2) return (void)fputs("usage: observable GAUGE_FILE\n", stderr), 2;
  lq_context *context = NULL;
  lq_gauge *gauge = NULL;
  check(lq_context_new(NULL, &context));
  check(lq_gauge_read(context, argv[1], NULL, &gauge, NULL));

  static double trace[LQ_MAX_EXTENT];
  check(LQ_RUN(rectangle, .gauge = gauge, .trace = trace, .over.by_slice = true));

  const int *size = lq_gauge_geometry(gauge)->global;
  for (int t = 0; t < size[3] && lq_context_rank(context) == 0; t++)
    printf("%d %.12f\n", t, trace[t] / (6.0 * 3 * size[0] * size[1] * size[2]));

  lq_gauge_free(gauge);
  lq_context_free(context);
  return 0;
}
