/* Checking a plugin's tables before any slot is called. */
#include "core/driver/tables.h"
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

/* lattiq's own cpu plugin compiles nothing, so lq_driver_complete() looks at those slots. */
static const table_spec driver_spec = { LQ_TABLE_DRIVER, sizeof(lq_driver_ops),
                                        "open close synchronize? allocate release available zero upload download "
                                        "compile? load? unload? launch? hop? restrict_to? prolong? coarse_hop?" };

static const table_spec named_specs[] = {
  { LQ_TABLE_HALO, sizeof(lq_halo_ops),
    "channel_create channel_connect channel_destroy channel_send channel_receive spinor_bytes spinor_pack" },
  { LQ_TABLE_KERNEL, sizeof(lq_kernel_ops),
    "traits locate allocate release upload download run open_faces? close_faces?" },
  { LQ_TABLE_MULTIGRID, sizeof(lq_multigrid_ops),
    "restrict_to prolong coarse_hop coarse_bytes coarse_pack randomize add_diagonal invert largest inverse_cholesky" },
};

/* No table has grown yet. One that does must still be taken at its old size, as if its new slots were empty. */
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

static size_t slot_count(const table_spec *spec) { return (spec->size - sizeof(table_head)) / sizeof(slot_function); }

static lq_plugin_slot slot_of(const void *table, const table_spec *spec, size_t index) {
  const char *name = spec->slots;
  for (size_t i = 0; i < index; i++) name += strcspn(name, " ") + 1;
  const size_t length = strcspn(name, "? ");
  lq_plugin_slot slot = { .table = table, .offset = sizeof(table_head) + index * sizeof(slot_function) };
  slot_function function = NULL;
  memcpy(&function, (const char *)table + slot.offset, sizeof function);
  slot.filled = function != NULL;
  slot.optional = name[length] == '?';
  LQ_APPEND(slot.name, "%s.%.*s", spec->name, (int)length, name);
  return slot;
}

static lq_status check_table(const void *table, const table_spec *spec) {
  LQ_TRY(check_head(table, spec->name, spec->size));
  for (size_t i = 0; i < slot_count(spec); i++) {
    const lq_plugin_slot slot = slot_of(table, spec, i);
    if (!slot.filled && !slot.optional) return lq_fail(LQ_ERR_PLUGIN, "the required slot %s is empty", slot.name);
  }
  return LQ_OK;
}

static lq_status check_backend(const lq_plugin *plugin) {
  const lq_device_ops *device = plugin->device;
  LQ_TRY(check_table(device, &device_spec));
  LQ_TRY(check_table(plugin->field, &field_spec));
  LQ_TRY(check_table(plugin->stencil, &stencil_spec));
  if ((!device->record_begin + !device->record_end + !device->replay + !device->recording_destroy) % 4 != 0)
    return lq_fail(LQ_ERR_PLUGIN, "it fills only some of the four slots for recording");
  for (size_t i = 0; i < G_N_ELEMENTS(named_specs); i++) {
    const void *table = lq_plugin_table(plugin, named_specs[i].name);
    if (table) LQ_TRY(check_table(table, &named_specs[i]));
  }
  const lq_kernel_ops *kernels = lq_plugin_table(plugin, LQ_TABLE_KERNEL);
  if (kernels && lq_plugin_table(plugin, LQ_TABLE_HALO) && (!kernels->open_faces || !kernels->close_faces))
    return lq_fail(LQ_ERR_PLUGIN,
                   "it has the halo table, and the slot kernel.open_faces or kernel.close_faces is empty");
  return LQ_OK;
}

lq_status lq_plugin_check(const lq_plugin *plugin, const lq_plugin **out) {
  LQ_TRY(check_head(plugin, "plugin", sizeof *plugin));
  if (!plugin->name || !*plugin->name) return lq_fail(LQ_ERR_PLUGIN, "it has no name");
  if (plugin->comm) LQ_TRY(check_table(plugin->comm, &comm_spec));
  const void *driver = lq_plugin_table(plugin, LQ_TABLE_DRIVER);
  if (driver && (plugin->device || plugin->field || plugin->stencil))
    return lq_fail(LQ_ERR_PLUGIN, "it has the driver table, so it must leave the device, field and stencil tables out");
  if (driver) LQ_TRY(check_table(driver, &driver_spec));
  *out = plugin;
  if (driver) LQ_TRY(lq_driver_complete(plugin, out));
  return plugin->comm && !(*out)->device ? LQ_OK : check_backend(*out);
}

const void *lq_plugin_table(const lq_plugin *plugin, const char *name) {
  if (!plugin->table) return NULL;
  const void *own = plugin->table(name);
  return own || !plugin->table(LQ_TABLE_DRIVER) ? own : lq_driver_table(name);
}

const char *lq_plugin_table_name(size_t index) {
  return index < G_N_ELEMENTS(named_specs) ? named_specs[index].name : NULL;
}

/* Take the slot if this table has it, or else count the table's slots off @p index. */
static bool take_slot(const void *table, const table_spec *spec, size_t *index, lq_plugin_slot *slot) {
  const size_t count = table ? slot_count(spec) : 0;
  if (*index >= count) {
    *index -= count;
    return false;
  }
  *slot = slot_of(table, spec, *index);
  return true;
}

bool lq_plugin_slot_at(const lq_plugin *plugin, size_t index, lq_plugin_slot *slot) {
  if (!plugin->device) return take_slot(plugin->comm, &comm_spec, &index, slot);
  bool found = take_slot(plugin->device, &device_spec, &index, slot) ||
               take_slot(plugin->field, &field_spec, &index, slot) ||
               take_slot(plugin->stencil, &stencil_spec, &index, slot);
  for (size_t i = 0; i < G_N_ELEMENTS(named_specs) && !found; i++)
    found = take_slot(lq_plugin_table(plugin, named_specs[i].name), &named_specs[i], &index, slot);
  return found;
}
