/* Checking a plugin's tables before any slot is called. */
#include "core/plugin/loader.h"

typedef void (*slot_function)(void);

typedef struct table_head {
  uint32_t abi, size;
} table_head;

/* `slots` names them in order, with a ? after an optional one. */
typedef struct table_spec {
  const char *name;
  size_t size;
  const char *slots;
} table_spec;

static const table_spec device_spec = {
  "device", sizeof(lq_device_ops),
  "open close synchronize? memory? record_begin? record_end? replay? recording_destroy? measure_limits?"
};
static const table_spec field_spec = { "field", sizeof(lq_field_ops),
                                       "create destroy write read algebra scalars_create scalars_destroy scalars_write "
                                       "scalars_read scalars_run? copy_vectors?" };
static const table_spec stencil_spec = { "stencil", sizeof(lq_stencil_ops), "hop local hop_fused? fifth?" };
static const table_spec comm_spec = {
  "comm", sizeof(lq_comm_ops),
  "open close reduce broadcast plan_create plan_start plan_wait plan_destroy file_open file_read file_write file_close"
};

static const table_spec named_specs[] = {
  { LQ_TABLE_BORDER, sizeof(lq_border_ops), "bytes pack unpack read" },
  { LQ_TABLE_GAUGE, sizeof(lq_gauge_ops), "copy hop_links clover clover_copy clover_invert" },
  { LQ_TABLE_HADRON, sizeof(lq_hadron_ops), "source norms spin_products nucleon" },
  { LQ_TABLE_HALO, sizeof(lq_halo_ops),
    "channel_create channel_connect channel_destroy channel_send channel_receive spinor_bytes spinor_pack" },
  { LQ_TABLE_LAYOUT, sizeof(lq_layout_ops), "move allocate release upload download" },
  { LQ_TABLE_MEASURE, sizeof(lq_measure_ops), "plaquette det_trace polyakov defects energy_charge reunitarize" },
  { LQ_TABLE_MONTECARLO, sizeof(lq_montecarlo_ops), "randomize heatbath overrelax write_stored read_stored" },
  { LQ_TABLE_MULTIGRID, sizeof(lq_multigrid_ops),
    "restrict_to prolong coarse_hop coarse_bytes coarse_pack randomize add_diagonal invert largest inverse_cholesky" },
  { LQ_TABLE_SMEAR, sizeof(lq_smear_ops), "flow staples lepage naik project" },
};

static lq_status check_head(const void *table, const char *name, size_t size) {
  const table_head *head = table;
  if (!head) return lq_fail(LQ_ERR_PLUGIN, "it has no %s table", name);
  if (head->abi != LQ_PLUGIN_ABI)
    return lq_fail(LQ_ERR_PLUGIN, "its %s table has ABI %u, and this lattiq has ABI %u; rebuild the plugin", name,
                   head->abi, LQ_PLUGIN_ABI);
  if (head->size < size)
    return lq_fail(LQ_ERR_PLUGIN, "its %s table is too short, %u bytes and not %zu; rebuild the plugin", name,
                   head->size, size);
  if (head->size > size)
    return lq_fail(LQ_ERR_PLUGIN,
                   "its %s table is longer than this lattiq's, %u bytes and not %zu; it needs a newer lattiq", name,
                   head->size, size);
  return LQ_OK;
}

/* Add the table's slots to @p list, unless that is NULL, and refuse an empty required one. */
static lq_status visit_slots(const void *table, const table_spec *spec, GPtrArray *list) {
  g_auto(GStrv) names = g_strsplit(spec->slots, " ", -1);
  for (size_t i = 0; names[i]; i++) {
    lq_plugin_slot slot = { .table = table, .offset = sizeof(table_head) + i * sizeof(slot_function) };
    slot_function function = NULL;
    memcpy(&function, (const char *)table + slot.offset, sizeof function);
    slot.filled = function != NULL;
    g_snprintf(slot.name, sizeof slot.name, "%s.%.*s", spec->name, (int)strcspn(names[i], "?"), names[i]);
    if (!slot.filled && !g_str_has_suffix(names[i], "?"))
      return lq_fail(LQ_ERR_PLUGIN, "the required slot %s is empty", slot.name);
    if (list) g_ptr_array_add(list, memcpy(g_malloc(sizeof slot), &slot, sizeof slot));
  }
  return LQ_OK;
}

static lq_status check_table(const void *table, const table_spec *spec) {
  LQ_TRY(check_head(table, spec->name, spec->size));
  return visit_slots(table, spec, NULL);
}

static lq_status check_backend(const lq_plugin *plugin) {
  const lq_device_ops *device = plugin->device;
  LQ_TRY(check_table(device, &device_spec));
  LQ_TRY(check_table(plugin->field, &field_spec));
  LQ_TRY(check_table(plugin->stencil, &stencil_spec));
  if ((!device->record_begin + !device->record_end + !device->replay + !device->recording_destroy) % 4 != 0)
    return lq_fail(LQ_ERR_PLUGIN, "it fills only some of the four slots for recording");
  for (size_t i = 0; i < G_N_ELEMENTS(named_specs) && plugin->table; i++) {
    const void *table = plugin->table(named_specs[i].name);
    if (table) LQ_TRY(check_table(table, &named_specs[i]));
  }
  return LQ_OK;
}

lq_status lq_plugin_check(const lq_plugin *plugin) {
  LQ_TRY(check_head(plugin, "plugin", sizeof *plugin));
  if (!plugin->name || !*plugin->name) return lq_fail(LQ_ERR_PLUGIN, "it has no name");
  if (plugin->comm) LQ_TRY(check_table(plugin->comm, &comm_spec));
  return plugin->comm && !plugin->device ? LQ_OK : check_backend(plugin);
}

const char *lq_plugin_table_name(size_t index) {
  return index < G_N_ELEMENTS(named_specs) ? named_specs[index].name : NULL;
}

GPtrArray *lq_plugin_slots(const lq_plugin *plugin) {
  GPtrArray *slots = g_ptr_array_new_with_free_func(g_free);
  if (!plugin->device) {
    visit_slots(plugin->comm, &comm_spec, slots);
    return slots;
  }
  visit_slots(plugin->device, &device_spec, slots);
  visit_slots(plugin->field, &field_spec, slots);
  visit_slots(plugin->stencil, &stencil_spec, slots);
  for (size_t i = 0; i < G_N_ELEMENTS(named_specs) && plugin->table; i++) {
    const void *table = plugin->table(named_specs[i].name);
    if (table) visit_slots(table, &named_specs[i], slots);
  }
  return slots;
}
