/* HMC with a term of the application's own: the plaquettes in the adjoint representation, beside the library's gauge
 * action and two flavours of Wilson quarks. It runs on any backend and on any number of ranks.
 * cc -O2 -march=native own_term.c $(pkg-config --cflags --libs lattiq) -lm -o own_term && ./own_term FILE */
#include <lattiq/kernel.h>
#include <lattiq/lattiq.h>
#include <stdio.h>
#include <stdlib.h>

/* The term is S = -(coupling / 9) sum |tr plaquette|^2. With a staple C, a plaquette's trace is t = tr(U C^+), and the
 * gradient of |t|^2 by the link U is 2 t C. */
/* clang-format off */
LQ_KERNELS(
  LQ_SITE lq_matrix staple(lq_view gauge, lq_site site, int mu, int side) {
    const int steps[3] = { +LQ_SIDE, +LQ_MU, -LQ_SIDE };
    return lq_path(gauge, site, mu, (mu + 1 + side / 2) % 4, side % 2 ? -1 : 1, steps, 3);
  }

  /* The index is the link's direction. Each plaquette is counted for each of its four links. */
  LQ_KERNEL_ARGUMENTS(adjoint_value, AROUND(links, gauge, 1), EXACT_SUMS(squares, 1))
  LQ_KERNEL(adjoint_value) {
    const lq_matrix u = lq_link(a->gauge, site, index);
    for (int side = 0; side < 6; side++) {
      const lq_matrix c = staple(a->gauge, site, index, side);
      lq_exact_add(a->squares, 0, lq_norm2(lq_vector_dot(c.e, u.e, 9)));
    }
  }

  LQ_KERNEL_ARGUMENTS(adjoint_gradient, WRITES(links, gradient), AROUND(links, gauge, 1))
  LQ_KERNEL(adjoint_gradient) {
    const lq_matrix u = lq_link(a->gauge, site, index);
    lq_matrix sum = lq_matrix_diagonal(0);
    for (int side = 0; side < 6; side++) {
      const lq_matrix c = staple(a->gauge, site, index, side);
      const lq_cplx twice = lq_scale(lq_splat(2), lq_vector_dot(c.e, u.e, 9));
      for (int i = 0; i < 9; i++) sum.e[i] = lq_mul_add(twice, c.e[i], sum.e[i]);
    }
    lq_link_set(a->gradient, site, index, sum);
  }
)
/* clang-format on */

typedef struct adjoint {
  double coupling;
  lq_gauge *gradient;
} adjoint;

static lq_status value(void *user, lq_gauge *gauge, double *action) {
  const adjoint *term = user;
  double squares[4] = { 0 };
  const lq_status status = LQ_RUN(adjoint_value, .gauge = gauge, .squares = squares, .over.count = 4);
  *action = -term->coupling / 9 * (squares[0] + squares[1] + squares[2] + squares[3]) / 4;
  return status;
}

static lq_status push(void *user, lq_gauge *gauge, lq_gauge *momenta, double step) {
  const adjoint *term = user;
  const lq_status status = LQ_RUN(adjoint_gradient, .gradient = term->gradient, .gauge = gauge, .over.count = 4);
  return status != LQ_OK ? status : lq_momenta_push(momenta, -step * term->coupling / 9, gauge, term->gradient);
}

static void check(lq_status status) {
  if (status == LQ_OK) return;
  (void)fprintf(stderr, "own_term: %s\n", lq_last_error());
  exit(1);
}

int main(int argc, char **argv) {
  if (argc != 2) return (void)fputs("usage: own_term GAUGE_FILE\n", stderr), 2;
  lq_context *context = NULL;
  lq_gauge *gauge = NULL;
  adjoint data = { .coupling = -1.5 };
  check(lq_context_new(NULL, &context));
  check(lq_gauge_read(context, argv[1], NULL, &gauge, NULL));
  check(lq_gauge_new(context, lq_gauge_geometry(gauge)->global, NULL, &data.gradient));

  const lq_hmc_term term = { sizeof term, "adjoint plaquette", .value = value, .push = push, .user = &data };
  const lq_operator_options wilson = { sizeof wilson, LQ_WILSON, .mass = -0.5 };
  const lq_sea sea = { sizeof sea, &wilson, .flavours = 2 };
  lq_hmc_options options = LQ_INIT(lq_hmc_options);
  options.beta = 7;
  options.seas = (const lq_sea *[]){ &sea };
  options.sea_count = 1;
  options.terms = (const lq_hmc_term *[]){ &term };
  options.term_count = 1;
  options.seed = 1;
  options.warmup = 8;
  lq_chain *chain = NULL;
  check(lq_hmc_new(gauge, &options, &chain));
  check(lq_chain_update(chain, options.warmup));

  for (int i = 0; i < 4; i++) {
    lq_trajectory result = LQ_INIT(lq_trajectory);
    double plaquette = 0;
    check(lq_hmc_trajectory(chain, &result));
    check(lq_gauge_plaquette(gauge, &plaquette, NULL, NULL));
    if (lq_context_rank(context) == 0)
      printf("plaquette %.8f, delta H %.4f, %s\n", plaquette, result.delta_h,
             result.accepted ? "accepted" : "rejected");
  }

  lq_chain_free(chain);
  lq_gauge_free(data.gradient);
  lq_gauge_free(gauge);
  lq_context_free(context);
  return 0;
}
