/* g_autoptr() for the public handles. It needs nothing else of the core, so the command uses it too. */
#ifndef LQ_CORE_CLEANUP_H
#define LQ_CORE_CLEANUP_H

#include <glib.h>
#include <lattiq/lattiq.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_chain, lq_chain_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_clover, lq_clover_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_coarse_operator, lq_coarse_operator_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_context, lq_context_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_correlators, lq_correlators_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_device_memory, lq_device_memory_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_field, lq_field_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_field_writer, lq_field_writer_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_fit_trials, lq_fit_trials_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_flow, lq_flow_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_gauge, lq_gauge_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_modes, lq_modes_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_operator, lq_operator_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_read_ahead, lq_read_ahead_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_roster, lq_roster_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_transfer, lq_transfer_free)

#endif
