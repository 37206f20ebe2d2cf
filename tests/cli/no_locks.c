/* Preloaded by tests/cli/spectrum_file.sh, as a network file system whose locks do not reach the other nodes. */
#include <sys/file.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved */
int flock(int descriptor, int operation) {
  (void)descriptor;
  (void)operation;
  return 0;
}
