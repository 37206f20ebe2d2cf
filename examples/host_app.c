/* An MPI program that owns its communicator and its arrays, in MILC's order, and has lattiq solve
 * (1 - kappa D) x = b on them. It checks the answer with a Wilson operator of its own.
 *   mpicc host_app.c $(pkg-config --cflags --libs lattiq) -lm -o host_app && mpirun -n 2 ./host_app FILE */
#include <complex.h>
#include <lattiq/lattiq.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static const double kappa = 0.12;

typedef struct links {
  double complex u[4][3][3];
} links;

typedef struct spinor {
  double complex c[4][3];
} spinor;

/* The program's own lattice, cut along t. Its links hold the antiperiodic sign. */
typedef struct application {
  MPI_Comm comm;
  int rank, ranks;
  lq_geometry block;
  long volume;
  links *gauge;
  spinor *b, *x;
} application;

/* Every rank gets the same status from lattiq, so they can all leave together. */
static void check(const application *app, lq_status status) {
  if (status == LQ_OK) return;
  if (app->rank == 0) (void)fprintf(stderr, "host_app: %s\n", lq_last_error());
  MPI_Finalize();
  exit(1);
}

static void *allocate(long count, size_t size) {
  void *memory = calloc((size_t)count, size);
  if (memory) return memory;
  (void)fputs("host_app: out of memory\n", stderr);
  MPI_Abort(MPI_COMM_WORLD, 1);
  exit(1);
}

/* A site's place in MILC's order, the even sites first, from its number with x fastest. */
static long milc_index(const application *app, long number) {
  long sum = app->block.origin[3];
  long rest = number;
  for (int mu = 0; mu < 4; rest /= app->block.local[mu++]) sum += rest % app->block.local[mu];
  return sum % 2 * (app->volume / 2) + number / 2;
}

static lq_layout link_layout(const application *app, const lq_gauge *gauge) {
  lq_layout layout = LQ_INIT(lq_layout);
  check(app, lq_gauge_layout(gauge, LQ_GAUGE_MILC, &layout));
  layout.time_sign = true;
  return layout;
}

/* A real code has its fields already. This one borrows lattiq's reader. */
static void set_up(application *app, lq_context *context, const char *path) {
  lq_gauge *file = NULL;
  check(app, lq_gauge_read(context, path, NULL, &file, NULL));
  app->block = *lq_gauge_geometry(file);
  app->volume = (long)app->block.local[0] * app->block.local[1] * app->block.local[2] * app->block.local[3];
  app->gauge = allocate(app->volume, sizeof(links));
  app->b = allocate(app->volume, sizeof(spinor));
  app->x = allocate(app->volume, sizeof(spinor));
  const lq_layout layout = link_layout(app, file);
  check(app, lq_gauge_export_as(file, &layout, app->gauge));
  lq_gauge_free(file);
  for (long i = 0; i < 12 * app->volume; i++)
    app->b[i / 12].c[i / 3 % 4][i % 3] = cexp(I * (double)(i * i % 101 + app->rank));
}

static void solve(const application *app, lq_context *context) {
  lq_gauge *gauge = NULL;
  check(app, lq_gauge_new(context, app->block.global, NULL, &gauge));
  lq_layout layout = link_layout(app, gauge);
  check(app, lq_gauge_import_as(gauge, &layout, app->gauge));

  lq_operator_options wilson = LQ_INIT(lq_operator_options); /* antiperiodic in time, as the import took the sign out */
  wilson.mass = 1 / (2 * kappa) - 4;
  lq_operator *op = NULL;
  lq_field *b = NULL;
  lq_field *x = NULL;
  check(app, lq_operator_new(gauge, &wilson, &op));
  check(app, lq_operator_new_field(op, LQ_SITES_ALL, 64, 1, &b));
  check(app, lq_field_new_like(b, &x));

  check(app, lq_field_layout(b, LQ_SPINOR_SPIN_COLOUR, &layout));
  check(app, lq_field_import_as(b, &layout, app->b));
  check(app, lq_solve(op, x, b, NULL, NULL));
  layout.kappa = kappa;
  check(app, lq_field_export_as(x, &layout, app->x));

  lq_field_free(x);
  lq_field_free(b);
  lq_operator_free(op);
  lq_gauge_free(gauge);
}

/* ---- The check, which uses nothing of lattiq's ---- */

typedef struct site {
  links gauge;
  spinor x;
} site;

/* The links and the solution with x fastest, between a time slice from each neighbouring rank. */
static site *with_neighbours(const application *app, long slice) {
  site *sites = allocate(app->volume + 2 * slice, sizeof(site));
  for (long i = 0; i < app->volume; i++)
    sites[slice + i] = (site){ app->gauge[milc_index(app, i)], app->x[milc_index(app, i)] };
  const int later = (app->rank + 1) % app->ranks;
  const int earlier = (app->rank + app->ranks - 1) % app->ranks;
  const int reals = (int)(slice * (long)(sizeof(site) / sizeof(double)));
  MPI_Sendrecv(sites + app->volume, reals, MPI_DOUBLE, later, 0, sites, reals, MPI_DOUBLE, earlier, 0, app->comm,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(sites + slice, reals, MPI_DOUBLE, earlier, 1, sites + slice + app->volume, reals, MPI_DOUBLE, later, 1,
               app->comm, MPI_STATUS_IGNORE);
  return sites;
}

/* sum += kappa [(1 - g_mu) U x(ahead) + (1 + g_mu) U^+ x(behind)], in the DeGrand-Rossi basis */
static void add_hops(spinor *sum, const site *here, const site *ahead, const site *behind, int mu) {
  /* Row s of g_mu has one entry. */
  static const int column[4][4] = { { 3, 2, 1, 0 }, { 3, 2, 1, 0 }, { 2, 3, 0, 1 }, { 2, 3, 0, 1 } };
  static const double complex entry[4][4] = { { I, I, -I, -I }, { -1, 1, 1, -1 }, { I, -I, -I, I }, { 1, 1, 1, 1 } };
  for (int s = 0; s < 4; s++)
    for (int b = 0; b < 3; b++) {
      const double complex forward = ahead->x.c[s][b] - entry[mu][s] * ahead->x.c[column[mu][s]][b];
      const double complex backward = behind->x.c[s][b] + entry[mu][s] * behind->x.c[column[mu][s]][b];
      for (int a = 0; a < 3; a++)
        sum->c[s][a] += kappa * (here->gauge.u[mu][a][b] * forward + conj(behind->gauge.u[mu][b][a]) * backward);
    }
}

static double relative_residual(const application *app) {
  const long slice = app->volume / app->block.local[3];
  site *sites = with_neighbours(app, slice);
  double sums[2] = { 0, 0 };
  for (long i = 0; i < app->volume; i++) {
    const site *here = &sites[slice + i];
    const spinor *b = &app->b[milc_index(app, i)];
    spinor sum = *b;
    long stride = 1;
    for (int mu = 0; mu < 4; stride *= app->block.local[mu++]) {
      const long extent = app->block.local[mu];
      const long x = i / stride % extent;
      add_hops(&sum, here, here + stride * (mu < 3 && x == extent - 1 ? 1 - extent : 1),
               here - stride * (mu < 3 && x == 0 ? 1 - extent : 1), mu);
    }
    for (int k = 0; k < 12; k++) {
      sums[0] += pow(cabs(sum.c[k / 3][k % 3] - here->x.c[k / 3][k % 3]), 2);
      sums[1] += pow(cabs(b->c[k / 3][k % 3]), 2);
    }
  }
  free(sites);
  double totals[2];
  MPI_Allreduce(sums, totals, 2, MPI_DOUBLE, MPI_SUM, app->comm);
  return sqrt(totals[0] / totals[1]);
}

static int rank_of_block(void *user, const int coordinates[4]) {
  (void)user;
  return coordinates[3];
}

int main(int argc, char **argv) {
  if (argc != 2) return (void)fputs("usage: host_app GAUGE_FILE\n", stderr), 2;
  application app = { .rank = 0 };
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &app.rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -app.rank, &app.comm); /* any communicator will do: this one is in reverse order */
  MPI_Comm_rank(app.comm, &app.rank);
  MPI_Comm_size(app.comm, &app.ranks);

  const lq_context_options options = {
    .struct_size = sizeof options, .mpi_comm = &app.comm, .ranks = { 1, 1, 1, app.ranks }, .rank_map = rank_of_block
  };
  lq_context *context = NULL;
  check(&app, lq_context_new(&options, &context));
  set_up(&app, context, argv[1]);
  solve(&app, context);
  lq_context_free(context);

  const double residual = relative_residual(&app);
  if (app.rank == 0) printf("residual %.2e on %d rank%s\n", residual, app.ranks, app.ranks == 1 ? "" : "s");
  free(app.x);
  free(app.b);
  free(app.gauge);
  MPI_Comm_free(&app.comm);
  MPI_Finalize();
  return residual < 2e-10 ? 0 : 1;
}
