/* The Lambda, Sigma and Xi baryons, which `lattiq propagator` does not give, from a light and a strange Wilson quark.
 *   cc hyperons.c $(pkg-config --cflags --libs lattiq) -o hyperons && ./hyperons GAUGE_FILE 0.1 0.3 */
#include <lattiq/lattiq.h>
#include <stdio.h>
#include <stdlib.h>

static void check(lq_status status) {
  if (status == LQ_OK) return;
  (void)fprintf(stderr, "hyperons: %s\n", lq_last_error());
  exit(1);
}

/* All 12 columns of the propagator from a point source at the origin. */
static void solve(lq_gauge *gauge, double mass, lq_operator **op, lq_field **propagator) {
  const lq_operator_options wilson = { .struct_size = sizeof wilson, .action = LQ_WILSON, .mass = mass };
  check(lq_operator_new(gauge, &wilson, op));
  check(lq_propagator_new_field(*op, 0, propagator));
  check(lq_propagator_source(*op, NULL, 0, *propagator));
  check(lq_propagator_solve(*op, *propagator, false, NULL, NULL));
}

int main(int argc, char **argv) {
  if (argc != 4) return (void)fputs("usage: hyperons GAUGE_FILE LIGHT_MASS STRANGE_MASS\n", stderr), 2;
  lq_context *context = NULL;
  lq_gauge *gauge = NULL;
  lq_operator *op[2];
  lq_field *propagator[2];
  check(lq_context_new(NULL, &context));
  check(lq_gauge_read(context, argv[1], NULL, &gauge, NULL));
  for (int i = 0; i < 2; i++) solve(gauge, strtod(argv[2 + i], NULL), &op[i], &propagator[i]);
  const lq_line light = { op[0], propagator[0] };
  const lq_line strange = { op[1], propagator[1] };

  /* The last two lines form the diquark, and the first carries the baryon's spin. In the Sigma and the Xi the first and
   * the last are one flavour, and can be exchanged. */
  lq_baryon alike = { .exchange = 1 };
  check(lq_spin_parse("C g5", &alike.sink));
  check(lq_spin_parse("P", &alike.projector));
  alike.source = lq_spin_adjoint(alike.sink);
  lq_baryon unlike = alike;
  unlike.exchange = 0;

  static double lambda[LQ_MAX_EXTENT][2], sigma[LQ_MAX_EXTENT][2], xi[LQ_MAX_EXTENT][2];
  check(lq_contract_baryons((const lq_line[]){ strange, light, light }, &unlike, 1, NULL, (double *)lambda));
  check(lq_contract_baryons((const lq_line[]){ light, strange, light }, &alike, 1, NULL, (double *)sigma));
  check(lq_contract_baryons((const lq_line[]){ strange, light, strange }, &alike, 1, NULL, (double *)xi));
  if (lq_context_rank(context) == 0) {
    puts("t Lambda Sigma Xi");
    for (int t = 0; t < lq_gauge_geometry(gauge)->global[3]; t++)
      printf("%d %.10e %.10e %.10e\n", t, lambda[t][0], sigma[t][0], xi[t][0]);
  }

  for (int i = 0; i < 2; i++) {
    lq_field_free(propagator[i]);
    lq_operator_free(op[i]);
  }
  lq_gauge_free(gauge);
  lq_context_free(context);
  return 0;
}
