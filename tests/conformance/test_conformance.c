/* The conformance suite passes our plugins, and names the slot in deliberately broken ones. */
#include "core/conformance/checker.h"
#include "core/driver/tables.h"
#include "tests/support/harness.h"

static void expect_pass(void *passed, const lq_slot_report *report) {
  AT_MOST(report->verdict == LQ_VERDICT_FAILED, 0, "%s failed (%s)", report->slot,
          report->reason ? report->reason : "");
  *(int *)passed += report->verdict == LQ_VERDICT_PASSED;
}

static void check_table(const char *plugin, const char *table, int least) {
  int passed = 0;
  const lq_context_options context = { sizeof context, .no_tune = true };
  const lq_conformance_options options = { sizeof options, table, expect_pass, &passed, &context };
  MUST(lq_plugin_conformance(plugin, &options));
  CU_ASSERT(passed >= least);
}

/* The counts take in the slots that a table's checks rely on. */
static void check_backend(const char *table, int least) {
  check_table(lq_context_backend(test_context()), table, least);
}

TEST(conformance_field, with_device) { check_backend("device,field", 15); }
TEST(conformance_multigrid, multigrid) { check_backend("multigrid", 27); }
TEST(conformance_stencil, stencil) { check_backend("stencil", 12); }
TEST(conformance_kernel, with_halo) { check_backend("halo,kernel", 26); }

TEST(conformance_comm, mpi) {
  if (lq_context_rank_count(test_context()) == 1) SKIP("it needs several ranks");
  check_table("mpi", NULL, 12);
}

/* ---- A copy of the cpu plugin with some slots replaced ---- */

typedef void (*slot_function)(void);

static const lq_plugin *original;
static GHashTable *copies; /* of its tables, by name */

static const void *copied_table(const char *name) {
  return g_hash_table_contains(copies, name) ? g_hash_table_lookup(copies, name) : original->table(name);
}

static lq_plugin copy_cpu_plugin(void) {
  if (copies) g_hash_table_unref(copies);
  copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  lq_plugin_slot slot;
  for (size_t i = 0; lq_plugin_slot_at(original, i, &slot); i++) {
    const size_t size = ((const lq_device_ops *)slot.table)->size;
    g_hash_table_insert(copies, g_strndup(slot.name, strcspn(slot.name, ".")),
                        memcpy(g_malloc(size), slot.table, size));
  }
  lq_plugin plugin = *original;
  plugin.device = copied_table("device");
  plugin.field = copied_table("field");
  plugin.stencil = copied_table("stencil");
  plugin.table = copied_table;
  return plugin;
}

static void replace_slot(const lq_plugin *plugin, const char *name, slot_function function) {
  lq_plugin_slot slot;
  for (size_t i = 0; lq_plugin_slot_at(plugin, i, &slot); i++)
    if (strcmp(slot.name, name) == 0) memcpy((char *)slot.table + slot.offset, &function, sizeof function);
}

static void note_failure(void *failed, const lq_slot_report *report) {
  if (report->verdict == LQ_VERDICT_FAILED) g_hash_table_add(failed, g_strdup(report->slot));
}

/* Replace the slots, and expect just them to be named, with @p companions more that share a check with them. */
static void check_broken(const char *slots, slot_function function, const char *only, guint companions) {
  MUST(lq_plugin_find("cpu", LQ_BACKEND_PLUGIN, &original));
  const lq_plugin plugin = copy_cpu_plugin();
  g_auto(GStrv) names = g_strsplit(slots, " ", -1);
  for (char **name = names; *name; name++) replace_slot(&plugin, *name, function);
  g_autoptr(GHashTable) failed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  const lq_conformance_options options = { sizeof options, only, note_failure, failed, NULL };
  REFUSED(lq_check_plugin(&plugin, "broken", &options), LQ_ERR_PLUGIN, names[0]);
  for (char **name = names; *name; name++)
    AT_MOST(!g_hash_table_contains(failed, *name), 0, "%s went unnoticed", *name);
  AT_MOST(g_hash_table_size(failed), g_strv_length(names) + companions, "the slots named in '%s'", lq_last_error());
}

/* This stands for any slot that returns a status: the calling convention lets it ignore the arguments. */
static lq_status do_nothing(void) { return LQ_OK; }

TEST(conformance_broken, slots_that_do_nothing) {
  check_broken(
    "device.memory device.measure_limits field.algebra field.scalars_run field.copy_vectors stencil.hop "
    "stencil.local stencil.hop_fused stencil.fifth multigrid.restrict_to multigrid.prolong multigrid.coarse_hop "
    "multigrid.randomize multigrid.add_diagonal multigrid.invert multigrid.largest multigrid.inverse_cholesky",
    (slot_function)do_nothing, NULL, 0);
}

/* The slots that rely on these are skipped, and not blamed. */
TEST(conformance_broken, slots_that_others_rely_on) {
  const slot_function idle = (slot_function)do_nothing;
  check_broken("field.create field.scalars_create", idle, "field,stencil", 2);
  check_broken("field.read field.scalars_read", idle, "field", 0);
  check_broken("field.write field.scalars_write", idle, "field", 0);
  check_broken("kernel.download", idle, "kernel.run", 3);
  check_broken("kernel.run", idle, "kernel.open_faces", 2);
  check_broken("multigrid.coarse_pack", idle, "multigrid.coarse_pack", 1);
  check_broken("halo.spinor_pack", idle, "kernel.open_faces", 6);
}

static lq_status hop_periodic_in_y(lq_device *device, const lq_hop *hop) {
  lq_hop changed = *hop;
  changed.phase[1][0] = 1;
  return original->stencil->hop(device, &changed);
}

static lq_status local_off_by_little(lq_device *device, lq_buffer *out, const lq_site_term *term, const lq_buffer *in) {
  lq_site_term changed = *term;
  changed.diagonal *= 1 + 1e-11;
  return original->stencil->local(device, out, &changed, in);
}

static lq_status algebra_conjugating_the_right(lq_device *device, const lq_algebra *algebra) {
  lq_algebra changed = *algebra;
  for (int i = 0; i < algebra->dots; i++)
    changed.dot[i] = (lq_dot){ algebra->dot[i].right, algebra->dot[i].left, algebra->dot[i].reg };
  return original->field->algebra(device, &changed);
}

static lq_status algebra_never_accumulating(lq_device *device, const lq_algebra *algebra) {
  lq_algebra changed = *algebra;
  changed.accumulate = false;
  return original->field->algebra(device, &changed);
}

static lq_status write_from_site_0(lq_device *device, lq_buffer *buffer, G_GNUC_UNUSED size_t first, size_t count,
                                   const double *values) {
  return original->field->write(device, buffer, 0, count, values);
}

static lq_status run_adding_maxima(lq_device *device, const lq_kernel_call *call, double *sums) {
  const lq_kernel_ops *ops = lq_plugin_table(original, LQ_TABLE_KERNEL);
  LQ_TRY(ops->run(device, call, sums));
  if (call->constants.maxima) sums[0] *= 2;
  return LQ_OK;
}

static void open_swapped_faces(lq_device *device, lq_channel *channel, void *send[8], void *receive[8]) {
  ((const lq_kernel_ops *)lq_plugin_table(original, LQ_TABLE_KERNEL))->open_faces(device, channel, send, receive);
  void *first = receive[0];
  receive[0] = receive[1];
  receive[1] = first;
}

TEST(conformance_broken, slots_that_are_nearly_right) {
  check_broken("stencil.hop", (slot_function)hop_periodic_in_y, "stencil.hop", 0);
  check_broken("stencil.local", (slot_function)local_off_by_little, "stencil.local", 0);
  check_broken("field.algebra", (slot_function)algebra_conjugating_the_right, "field", 0);
  check_broken("field.algebra", (slot_function)algebra_never_accumulating, "field", 0);
  check_broken("field.write", (slot_function)write_from_site_0, "field", 0);
  check_broken("kernel.run", (slot_function)run_adding_maxima, "kernel.run", 2);
  check_broken("kernel.open_faces", (slot_function)open_swapped_faces, "kernel.open_faces", 1);
}

/* ---- Faults that show in one format, with one capability, or on one block ---- */

typedef struct narrow_fault {
  int precision, link_reals, spins, colours; /* 0 for any */
  bool at_an_origin;
} narrow_fault;

static narrow_fault fault;

static lq_buffer_desc desc_of(const lq_buffer *buffer) {
  lq_buffer_desc desc;
  lq_placement placement;
  lq_driver_locator.buffer(buffer, &desc, &placement);
  return desc;
}

static bool has_fault(const lq_buffer *spinor, const lq_buffer *links) {
  const lq_buffer_desc desc = desc_of(spinor);
  const int *origin = desc.geometry.origin;
  return (!fault.precision || desc.precision == fault.precision) && (!fault.spins || desc.spins == fault.spins) &&
         (!fault.colours || desc.colours == fault.colours) &&
         (!fault.link_reals || desc_of(links).link_reals == fault.link_reals) &&
         (!fault.at_an_origin || origin[0] || origin[1] || origin[2] || origin[3]);
}

static lq_status narrow_hop(lq_device *device, const lq_hop *hop) {
  return has_fault(hop->out, hop->links) ? LQ_OK : original->stencil->hop(device, hop);
}

static lq_status narrow_fused(lq_device *device, const lq_hop *hop, const lq_epilogue *epilogue) {
  return has_fault(hop->out, hop->links) ? LQ_OK : original->stencil->hop_fused(device, hop, epilogue);
}

static lq_status narrow_local(lq_device *device, lq_buffer *out, const lq_site_term *term, const lq_buffer *in) {
  return has_fault(out, NULL) ? LQ_OK : original->stencil->local(device, out, term, in);
}

static lq_status narrow_algebra(lq_device *device, const lq_algebra *algebra) {
  return has_fault(algebra->update[0].out, NULL) ? LQ_OK : original->field->algebra(device, algebra);
}

static lq_status narrow_write(lq_device *device, lq_buffer *buffer, size_t first, size_t count, const double *values) {
  return has_fault(buffer, buffer) ? LQ_OK : original->field->write(device, buffer, first, count, values);
}

static lq_status narrow_prolong(lq_device *device, const lq_aggregation *a) {
  return has_fault(a->basis, NULL) ? LQ_OK : lq_driver_multigrid_ops.prolong(device, a);
}

static lq_status narrow_coarse_hop(lq_device *device, const lq_coarse_hop *hop) {
  return has_fault(hop->matrices, NULL) ? LQ_OK : lq_driver_multigrid_ops.coarse_hop(device, hop);
}

static lq_status narrow_run(lq_device *device, const lq_kernel_call *call, double *sums) {
  lq_kernel_call changed = *call;
  if (fault.at_an_origin) memset(changed.values.origin, 0, sizeof changed.values.origin);
  return call->constants.bits == fault.precision ? LQ_OK : lq_driver_kernel_ops.run(device, &changed, sums);
}

#define CHECK_NARROW(slot, function, companions, ...)                                                                  \
  (fault = (narrow_fault){ __VA_ARGS__ }, check_broken(slot, (slot_function)(function), slot, companions))

TEST(conformance_narrow, faults_in_one_format) {
  CHECK_NARROW("stencil.hop", narrow_hop, 0, .precision = 32, .link_reals = 8);
  CHECK_NARROW("stencil.hop_fused", narrow_fused, 0, .precision = 16, .link_reals = 12);
  CHECK_NARROW("field.write", narrow_write, 0, .precision = 64, .link_reals = 12);
  CHECK_NARROW("field.algebra", narrow_algebra, 0, .precision = 16);
  CHECK_NARROW("multigrid.prolong", narrow_prolong, 0, .precision = 16);
  CHECK_NARROW("kernel.run", narrow_run, 2, .precision = 32);
}

TEST(conformance_narrow, faults_with_one_capability) {
  CHECK_NARROW("stencil.hop", narrow_hop, 0, .precision = 16, .spins = 1);
  CHECK_NARROW("stencil.local", narrow_local, 0, .precision = 32, .colours = 8);
}

/* A block's slots are used only through the halo table, whose check then names it. */
static void check_broken_at_an_origin(const char *slot, slot_function function, const char *blamed) {
  fault = (narrow_fault){ .at_an_origin = true };
  MUST(lq_plugin_find("cpu", LQ_BACKEND_PLUGIN, &original));
  const lq_plugin plugin = copy_cpu_plugin();
  replace_slot(&plugin, slot, function);
  REFUSED(
    lq_check_plugin(&plugin, "broken", &(lq_conformance_options){ sizeof(lq_conformance_options), .only = blamed }),
    LQ_ERR_PLUGIN, blamed);
}

TEST(conformance_narrow, faults_on_a_block_whose_origin_is_not_zero) {
  check_broken_at_an_origin("stencil.hop", (slot_function)narrow_hop, "halo.spinor_pack");
  check_broken_at_an_origin("multigrid.coarse_hop", (slot_function)narrow_coarse_hop, "multigrid.coarse_pack");
  CHECK_NARROW("multigrid.prolong", narrow_prolong, 0, .at_an_origin = true);
  CHECK_NARROW("kernel.run", narrow_run, 2, .at_an_origin = true);
}

/* ---- A driver's own kernel ---- */

static int declined;

/* It takes the batches, of which it only clears the output, and leaves single vectors to the core. */
static lq_status own_hop(lq_device *device, const lq_locator *find, const lq_hop *hop,
                         G_GNUC_UNUSED const lq_epilogue *epilogue, bool *done) {
  lq_buffer_desc desc;
  lq_placement out = LQ_INIT(lq_placement);
  find->buffer(hop->out, &desc, &out);
  *done = desc.batch > 1;
  declined += !*done;
  const lq_driver_ops *ops = original->table(LQ_TABLE_DRIVER);
  return *done ? ops->zero(device, out.memory, lq_format_bytes(&out.format)) : LQ_OK;
}

static void note_reason(void *reason, const lq_slot_report *report) {
  if (report->verdict == LQ_VERDICT_FAILED) g_string_assign(reason, report->reason);
}

TEST(conformance_narrow, a_drivers_own_hop_runs_where_it_wants_to) {
  MUST(lq_plugin_find("cpu", LQ_BACKEND_PLUGIN, &original));
  const lq_plugin plugin = copy_cpu_plugin();
  lq_driver_ops *driver = memcpy(g_new(lq_driver_ops, 1), original->table(LQ_TABLE_DRIVER), sizeof *driver);
  driver->hop = own_hop;
  g_hash_table_insert(copies, g_strdup(LQ_TABLE_DRIVER), driver);
  g_autoptr(GString) reason = g_string_new(NULL);
  const lq_conformance_options options = { sizeof options, "stencil.hop", note_reason, reason, NULL };
  REFUSED(lq_check_plugin(&plugin, "own", &options), LQ_ERR_PLUGIN, "stencil.hop");
  CU_ASSERT(declined == 9 && strstr(reason->str, "batch 3") && strstr(reason->str, "off by 1,"));
}

TEST(conformance_broken, unknown_names_are_refused) {
  REFUSED(lq_plugin_conformance("unheard-of", NULL), LQ_ERR_ARGUMENT, "cpu");
  REFUSED(lq_plugin_conformance("cpu", &(lq_conformance_options){ sizeof(lq_conformance_options), .only = "fiel" }),
          LQ_ERR_ARGUMENT, "fiel");
}
