#include "kept.h"

#include "arrays.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 1 << 16, MOST_THREADS = 8 };

static size_t array_bytes(const milc_parts *parts) { return milc.sites * 72 * (size_t)milc_bits(parts->precision) / 8; }

/* One core reads the arrays in a small part of the time that it takes to solve, but not of that of many or of a GPU.
 * Ranks that have not been told their share of the cores may all see the same ones. */
static int threads(void) {
  const int most = omp_get_max_threads();
  const char *share = getenv("OMP_NUM_THREADS");
  if (lq_context_is_accelerated(milc.context)) return most < MOST_THREADS ? most : MOST_THREADS;
  return lq_context_rank_count(milc.context) == 1 || (share && *share) ? most : 1;
}

static size_t piece_at(size_t first, size_t bytes) { return bytes - first < PIECE_BYTES ? bytes - first : PIECE_BYTES; }

static bool are_equal(const char *copy, const char *array, size_t bytes) {
  if (!copy || !array) return copy == array;
  bool equal = true;
#pragma omp parallel for num_threads(threads()) reduction(&& : equal)
  for (size_t first = 0; first < bytes; first += PIECE_BYTES)
    equal = equal && memcmp(copy + first, array + first, piece_at(first, bytes)) == 0;
  return equal;
}

static void copy_array(char *copy, const char *array, size_t bytes) {
#pragma omp parallel for num_threads(threads())
  for (size_t first = 0; first < bytes; first += PIECE_BYTES)
    memcpy(copy + first, array + first, piece_at(first, bytes));
}

bool milc_kept_matches(const milc_kept *kept, const milc_parts *parts) {
  bool same = kept->op && kept->parts.precision == parts->precision && kept->parts.number == parts->number;
  for (int i = 0; i < 2 && same; i++) same = are_equal(kept->copy[i], parts->array[i], array_bytes(parts));
  return !milc_any(!same);
}

void milc_kept_renew(milc_kept *kept, const milc_parts *parts) {
  const size_t bytes = array_bytes(parts);
  for (int i = 0; i < 2; i++) {
    if (!parts->array[i] || kept->parts.precision != parts->precision) {
      free(kept->copy[i]);
      kept->copy[i] = NULL;
    }
    if (!parts->array[i]) continue;
    if (!kept->copy[i]) kept->copy[i] = milc_allocate(bytes);
    copy_array(kept->copy[i], parts->array[i], bytes);
  }
  lq_operator_free(kept->op);
  kept->op = NULL;
  kept->parts = *parts;
  milc_count_rebuild();
}

void milc_kept_clear(milc_kept *kept) {
  lq_operator_free(kept->op);
  for (int i = 0; i < 2; i++) free(kept->copy[i]);
  *kept = (milc_kept){ .op = NULL };
}
