/* A clover solve on a gauge file, for a point source in spin 0 and colour 0.
 *   cc solve.c $(pkg-config --cflags --libs lattiq) -o solve && ./solve FILE */
#include <lattiq/lattiq.h>
#include <stdio.h>
#include <stdlib.h>

static void check(lq_status status) {
  if (status == LQ_OK) return;
  (void)fprintf(stderr, "solve: %s\n", lq_last_error());
  exit(1);
}

int main(int argc, char **argv) {
  if (argc != 2) return (void)fputs("usage: solve GAUGE_FILE\n", stderr), 2;
  lq_context *context = NULL;
  lq_gauge *gauge = NULL;
  check(lq_context_new(NULL, &context));
  check(lq_gauge_read(context, argv[1], NULL, &gauge, NULL));

  const lq_operator_options clover = { .struct_size = sizeof clover, .action = LQ_CLOVER, .mass = 0.1, .csw = 1 };
  lq_operator *op = NULL;
  lq_field *b = NULL;
  lq_field *x = NULL;
  check(lq_operator_new(gauge, &clover, &op));
  check(lq_operator_new_field(op, LQ_SITES_ALL, 64, 1, &b));
  check(lq_field_new_like(b, &x));

  double *values = calloc(lq_field_length(b), sizeof *values);
  if (values) values[0] = lq_context_rank(context) == 0; /* rank 0 holds the origin */
  check(lq_field_import(b, values));
  free(values);

  lq_solve_result result = LQ_INIT(lq_solve_result);
  double norm2 = 0;
  check(lq_solve(op, x, b, NULL, &result));
  check(lq_field_norm2(x, &norm2));
  if (lq_context_rank(context) == 0)
    printf("%d iterations, residual %.2e, |x|^2 = %.8g\n", result.iterations, result.residual, norm2);

  lq_field_free(x);
  lq_field_free(b);
  lq_operator_free(op);
  lq_gauge_free(gauge);
  lq_context_free(context);
  return 0;
}
