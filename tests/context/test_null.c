/* A call that returns no status gives nothing for no object. */
#include "tests/support/harness.h"

#include <lattiq/lattiq.h>

TEST(null, getters_give_null_or_zero) {
  CU_ASSERT(!lq_context_backend(NULL) && !lq_context_device(NULL) && !lq_context_is_accelerated(NULL));
  CU_ASSERT(!lq_context_rank(NULL) && !lq_context_rank_count(NULL));
  CU_ASSERT(!lq_field_get_shape(NULL) && !lq_field_geometry(NULL) && !lq_field_length(NULL));
  CU_ASSERT(!lq_gauge_geometry(NULL) && !lq_clover_geometry(NULL) && !lq_device_memory_pointer(NULL));
  CU_ASSERT(!lq_correlators_length(NULL) && !lq_correlators_name(NULL, 0) && !lq_correlators_get(NULL, "pion"));
  CU_ASSERT(!lq_correlators_get_traits(NULL) && !lq_ensemble_has(NULL, 1, "pion") && !lq_fit_trials_get(NULL, 0));
  CU_ASSERT(!lq_roster_count(NULL) && !lq_roster_order(NULL) && !lq_roster_streams(NULL));
  CU_ASSERT(lq_roster_original(NULL, 0) <= 0);
  CU_ASSERT(!lq_chain_updates(NULL) && !lq_transfer_block(NULL));
  lq_multigrid_clear(NULL);
}
