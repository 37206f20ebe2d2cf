/* Preloaded as a network file system whose locks do not reach the other nodes, or with LOCKS_FAIL as one that has none.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/file.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved */
int flock(int descriptor, int operation) {
  (void)descriptor;
  (void)operation;
  if (!getenv("LOCKS_FAIL")) return 0;
  errno = ENOLCK;
  return -1;
}
