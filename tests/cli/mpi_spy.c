/* Preloaded by tests/cli/mpi_faults.sh, through MPI's profiling interface.
 *
 *   SPY_FAIL=NAME:N   the Nth call of MPI_NAME fails
 *   SPY_COUNT=FILE    gets the number of collective calls
 *   SPY_VERSION=TEXT  what the library calls itself */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long collectives;

static bool fails(const char *name) {
  static long calls;
  const char *wish = getenv("SPY_FAIL");
  const size_t length = strlen(name);
  return wish && strncmp(wish, name, length) == 0 && ++calls == strtol(wish + length + 1, NULL, 10);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own */
int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  collectives++;
  return fails("Allreduce") ? MPI_ERR_INTERN : PMPI_Allreduce(in, out, count, type, op, comm);
}

int MPI_Reduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm) {
  collectives++;
  return PMPI_Reduce(in, out, count, type, op, root, comm);
}

int MPI_Bcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  collectives++;
  return fails("Bcast") ? MPI_ERR_INTERN : PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses) {
  return fails("Waitall") ? MPI_ERR_INTERN : PMPI_Waitall(count, requests, statuses);
}

int MPI_Get_library_version(char *text, int *length) {
  if (!getenv("SPY_VERSION")) return PMPI_Get_library_version(text, length);
  *length = snprintf(text, MPI_MAX_LIBRARY_VERSION_STRING, "%s", getenv("SPY_VERSION"));
  return MPI_SUCCESS;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

int MPI_Finalize(void) {
  FILE *file = getenv("SPY_COUNT") ? fopen(getenv("SPY_COUNT"), "w") : NULL;
  if (file) {
    (void)fprintf(file, "%ld\n", collectives);
    (void)fclose(file);
  }
  return PMPI_Finalize();
}
