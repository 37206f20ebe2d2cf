/* An MPI program that is linked to libquda.so as MILC is. Its argument says what it does; see program.sh. */
#include <math.h>
#include <mpi.h>
#include <quda.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { EXTENT = 4, VOLUME = EXTENT * EXTENT * EXTENT * EXTENT };

void qudaContractFT(int precision, ...); /* which MILC too declares by itself */

static const char *task;

static bool is(const char *name) { return strcmp(task, name) == 0; }

static void call_unsupported(void) {
  if (is("qudaShift")) qudaShift(2);
  if (is("qudaSpinTaste")) qudaSpinTaste(2);
  if (is("qudaContractFT")) qudaContractFT(2);
  if (is("qudaTwoLinkGaussianSmear")) qudaTwoLinkGaussianSmear(2);
  if (is("qudaFreeTwoLink")) qudaFreeTwoLink();
  if (is("qudaGaugeFixingOVR")) qudaGaugeFixingOVR(2);
  if (is("qudaMultigridCreate")) qudaMultigridCreate(2);
  if (is("qudaInvertMG")) qudaInvertMG(2);
  if (is("qudaMultigridDestroy")) qudaMultigridDestroy(NULL);
}

int main(int argc, char **argv) {
  int rank = 0;
  int grid[4] = { 1, 1, 1, 1 };
  MPI_Comm ranks = MPI_COMM_NULL;
  MPI_Init(&argc, &argv);
  task = argc > 1 ? argv[1] : "";
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, is("apart") || is("serial") ? rank : 0, 0, &ranks);
  MPI_Comm_size(ranks, &grid[3]);
  qudaSetMPICommHandle(is("serial") ? NULL : &ranks);
  qudaInit((QudaInitArgs_t){ QUDA_SUMMARIZE, { (const int[]){ EXTENT, EXTENT, EXTENT, EXTENT }, grid, 0 } });

  /* Unit links, times a number that tells separate jobs apart. */
  const size_t reals = 72 * VOLUME / (size_t)grid[3];
  double *links = qudaAllocatePinned(is("memory") && rank == 1 ? (size_t)1 << 62 : reals * sizeof *links);
  for (size_t i = 0; i < reals; i++) links[i] = i % 18 % 8 == 0 ? 1 + (grid[3] == 1 ? rank : 0) : 0;
  if (is("nan") && rank == 1) links[5] = NAN;
  const QudaMILCSiteArg_t sites = { .site = links, .size = 72 * sizeof *links };
  double plaquettes[3];
  qudaPlaquettePhased(2, plaquettes, &sites, 0);
  printf("plaquette %g\n", plaquettes[0]);

  call_unsupported();
  if (is("signs")) qudaUnitarizeSU3Phased(2, 1e-4, &sites, 1);
  if (is("thin")) qudaDslash(2, 2, (QudaInvertArgs_t){ .evenodd = QUDA_EVEN_PARITY }, links, links, links, links, NULL);
  qudaFinalize();
  qudaFreePinned(links);
  printf("finished\n");
  MPI_Finalize();
  return 0;
}
