/* The conformance suite passes our plugins, and names the slot in deliberately broken ones. */
#include "core/conformance/checker.h"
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

TEST(conformance_broken, unknown_names_are_refused) {
  REFUSED(lq_plugin_conformance("unheard-of", NULL), LQ_ERR_ARGUMENT, "cpu");
  REFUSED(lq_plugin_conformance("cpu", &(lq_conformance_options){ sizeof(lq_conformance_options), .only = "fiel" }),
          LQ_ERR_ARGUMENT, "fiel");
}
