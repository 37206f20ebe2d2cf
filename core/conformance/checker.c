/* Running the checks in the order of their needs, so that a wrong slot is named and those that rely on it are not. */
#include "core/conformance/checker.h"

#include "core/driver/tuned.h"

const int lq_check_size[4] = { 4, 6, 8, 10 };

const lq_check_shape lq_check_shapes[] = {
  { "Wilson spinors", 0, { 3, 1, 1, 4, 3 } },
  { "staggered spinors", LQ_CAN_STAGGERED, { 3, 1, 1, 1, 3 } },
  { "spinors of 6 colours", LQ_CAN_REPRESENTATIONS, { 3, 1, 1, 4, 6 } },
  { "spinors of 8 colours", LQ_CAN_REPRESENTATIONS, { 3, 1, 1, 4, 8 } },
  { "spinors of 2 flavours", LQ_CAN_GPARITY, { 3, 2, 1, 4, 3 } },
  { "five-dimensional spinors", LQ_CAN_FIFTH_DIMENSION, { 3, 1, 2, 4, 3 } },
  { .name = NULL },
};

static const lq_check *const lists[] = { lq_device_checks, lq_field_checks,  lq_algebra_checks,   lq_stencil_checks,
                                         lq_halo_checks,   lq_kernel_checks, lq_multigrid_checks, lq_comm_checks };

typedef struct kept_object {
  void *object;
  GDestroyNotify destroy;
} kept_object;

typedef struct suite {
  lq_checker checker;
  lq_conformance_options options;
  size_t slot_count;
  GString *failed;
} suite;

static void suite_clear(suite *s) {
  g_hash_table_unref(s->checker.verdicts);
  g_array_unref(s->checker.kept);
  g_string_free(s->failed, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(suite, suite_clear)

void *lq_check_keep_with(lq_checker *c, void *object, GDestroyNotify destroy) {
  const kept_object kept = { object, destroy };
  g_array_append_val(c->kept, kept);
  return object;
}

static void end_case(lq_checker *c) {
  for (guint i = c->kept->len; i-- > c->held;) {
    const kept_object *kept = &g_array_index(c->kept, kept_object, i);
    kept->destroy(kept->object);
  }
  g_array_set_size(c->kept, c->held);
  c->label[0] = '\0';
}

void lq_check_case(lq_checker *c, const char *format, ...) {
  end_case(c);
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(c->label, sizeof c->label, format, arguments);
  va_end(arguments);
  c->case_length = strlen(c->label);
}

void lq_check_detail(lq_checker *c, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *detail = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_snprintf(c->label + c->case_length, sizeof c->label - c->case_length, ", %s", detail);
}

void lq_check_hold(lq_checker *c) { c->held = c->kept->len; }

void lq_check_start_over(lq_checker *c) {
  c->held = 0;
  end_case(c);
}

bool lq_check_passed(const lq_checker *c, const char *slot) { return g_hash_table_lookup(c->verdicts, slot) != NULL; }

bool lq_check_can(const lq_checker *c, uint64_t capabilities) {
  return (capabilities & ~c->backend->info.capabilities) == 0;
}

bool lq_check_has_format(const lq_checker *c, int precision, int link_reals) {
  return lq_check_can(c, lq_precision_capability(precision) | lq_link_capability(link_reals));
}

bool lq_check_next_precision(const lq_checker *c, int *precision) {
  do *precision = *precision ? *precision / 2 : 64;
  while (*precision >= 16 && !lq_check_has_format(c, *precision, 18));
  return *precision >= 16;
}

bool lq_check_next_format(const lq_checker *c, int *place, int *precision, int *link_reals) {
  static const int reals[] = { 18, 12, 8 };
  while (*place < 9) {
    *precision = 64 >> *place / 3;
    *link_reals = reals[(*place)++ % 3];
    if (lq_check_has_format(c, *precision, *link_reals)) return true;
  }
  return false;
}

bool lq_check_exact_kernels(lq_checker *c, bool exact) {
  if (!lq_backend_table(c->backend, LQ_TABLE_DRIVER) || c->device->tuned->launch) return false;
  if (exact) c->exactness = (int)c->device->exactness;
  c->device->exactness = exact ? LQ_EXACT_ALWAYS : (lq_exactness)c->exactness;
  return true;
}

lq_status lq_check_that(bool holds, const char *complaint) {
  return holds ? LQ_OK : lq_fail(LQ_ERR_PLUGIN, "%s", complaint);
}

lq_status lq_check_within(double error, int precision, const char *what) {
  if (error <= naive_tolerance(precision)) return LQ_OK;
  return lq_fail(LQ_ERR_PLUGIN, "%s is off by %.2g, and rounding explains %.2g", what, error,
                 naive_tolerance(precision));
}

lq_status lq_check_values(const void *got, const void *want, size_t doubles, int precision, const char *what) {
  return lq_check_within(naive_difference(got, want, doubles), precision, what);
}

static bool find_slot(const suite *s, const char *name, lq_plugin_slot *slot) {
  for (size_t i = 0; lq_plugin_slot_at(s->checker.plugin, i, slot); i++)
    if (strcmp(slot->name, name) == 0) return true;
  return false;
}

static const lq_check *find_check(const char *slot) {
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    for (const lq_check *check = lists[i]; check->slots; check++) {
      g_auto(GStrv) slots = g_strsplit(check->slots, " ", -1);
      if (g_strv_contains((const char *const *)slots, slot)) return check;
    }
  return NULL;
}

static void pronounce(suite *s, const char *slots, lq_verdict verdict, const char *reason) {
  g_auto(GStrv) names = g_strsplit(slots, " ", -1);
  for (char **name = names; *name; name++) {
    g_hash_table_insert(s->checker.verdicts, g_strdup(*name), GINT_TO_POINTER(verdict == LQ_VERDICT_PASSED));
    if (verdict == LQ_VERDICT_FAILED) g_string_append_printf(s->failed, "%s%s", s->failed->len ? ", " : "", *name);
    if (s->options.report) s->options.report(s->options.user, &(lq_slot_report){ *name, verdict, reason });
  }
}

static lq_status run_check(suite *s, const lq_check *check) {
  lq_checker *c = &s->checker;
  g_autofree char *task = g_strconcat("checking ", check->slots, NULL);
  lq_log(c->context, LQ_LOG_VERBOSE, "%s", task);
  LQ_TRY(lq_progress(c->context, task, (double)g_hash_table_size(c->verdicts) / (double)s->slot_count));
  lq_status status = check->run(c);
  if (status == LQ_OK && c->backend && lq_check_passed(c, "device.synchronize"))
    status = c->plugin->device->synchronize(c->device);
  status = lq_agree(c->context, status);
  if (status == LQ_ERR_MEMORY) { /* which says nothing about the slot */
    lq_check_start_over(c);
    return lq_fail(status, "%s: %s", task, lq_last_error());
  }
  g_autofree char *reason =
    status == LQ_OK ? NULL : g_strconcat(c->label, *c->label ? ": " : "", lq_last_error(), NULL);
  lq_check_start_over(c);
  pronounce(s, check->slots, status == LQ_OK ? LQ_VERDICT_PASSED : LQ_VERDICT_FAILED, reason);
  return LQ_OK;
}

static lq_status judge(suite *s, const char *name) {
  lq_plugin_slot slot;
  const lq_check *check = find_check(name);
  if (!find_slot(s, name, &slot) || g_hash_table_contains(s->checker.verdicts, name)) return LQ_OK;
  if (!slot.filled || !check) {
    pronounce(s, name, LQ_VERDICT_SKIPPED, slot.filled ? "the suite has no check for it" : "it is optional, and empty");
    return LQ_OK;
  }
  g_auto(GStrv) needs = g_strsplit(check->needs, " ", -1);
  for (char **need = needs; *need; need++) {
    const bool optional = g_str_has_suffix(*need, "?");
    LQ_TRY(judge(s, g_strchomp(g_strdelimit(*need, "?", ' '))));
    if (optional || lq_check_passed(&s->checker, *need)) continue;
    g_autofree char *reason = g_strdup_printf("its check relies on %s, which has not passed", *need);
    pronounce(s, check->slots, LQ_VERDICT_SKIPPED, reason);
    return LQ_OK;
  }
  return run_check(s, check);
}

/* A backend gets a context of one rank. A communicator needs no backend. */
static lq_status start(lq_context *context, const lq_plugin *plugin, const char *name) {
  const lq_status status =
    plugin->device ? lq_backend_open(context, plugin, &context->backend)
                   : plugin->comm->open(&context->host, context->options.mpi_comm, &context->ranks, &context->comm);
  if (status != LQ_OK) return lq_fail(status, "the plugin %s cannot run: %s", name, lq_last_error());
  if (!plugin->device) context->comm_ops = plugin->comm;
  return LQ_OK;
}

/* Judge one table or slot, or for NULL all of them. */
static lq_status judge_part(suite *s, const char *name, const char *part) {
  const size_t length = part ? strlen(part) : 0;
  bool found = false;
  lq_plugin_slot slot;
  for (size_t i = 0; lq_plugin_slot_at(s->checker.plugin, i, &slot); i++) {
    if (part && (strncmp(slot.name, part, length) != 0 || (slot.name[length] != '\0' && slot.name[length] != '.')))
      continue;
    found = true;
    LQ_TRY(judge(s, slot.name));
  }
  return found ? LQ_OK
               : lq_fail(LQ_ERR_ARGUMENT, "the plugin %s has no table or slot '%s'; give one such as %s", name, part,
                         s->checker.plugin->device ? "field or stencil.hop" : "comm.reduce");
}

lq_status lq_check_plugin(const lq_plugin *plugin, const char *name, const lq_conformance_options *options) {
  lq_conformance_options given;
  lq_context_options settings;
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  LQ_TRY(LQ_READ_STRUCT(&settings, given.context));
  g_auto(lq_context) context;
  lq_context_init(&context, &settings);
  LQ_TRY(start(&context, plugin, name));
  g_auto(suite) s = { .checker = { .context = &context,
                                   .backend = plugin->device ? &context.backend : NULL,
                                   .device = context.backend.device,
                                   .plugin = plugin,
                                   .verdicts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                   .kept = g_array_new(FALSE, FALSE, sizeof(kept_object)) },
                      .options = given,
                      .failed = g_string_new(NULL) };
  for (lq_plugin_slot slot; lq_plugin_slot_at(plugin, s.slot_count, &slot);) s.slot_count++;
  g_auto(GStrv) parts = g_strsplit(s.options.only ? s.options.only : "", ",", -1);
  if (!*parts) LQ_TRY(judge_part(&s, name, NULL));
  for (char **part = parts; *part; part++) LQ_TRY(judge_part(&s, name, *part));
  if (s.failed->len == 0) return LQ_OK;
  return lq_fail(LQ_ERR_PLUGIN, "the plugin %s is wrong in %s; lattiq/plugin.h has each slot's contract", name,
                 s.failed->str);
}

lq_status lq_plugin_conformance(const char *name, const lq_conformance_options *options) {
  LQ_REQUIRE(name);
  const lq_plugin *plugin = NULL;
  LQ_TRY(lq_plugin_find(name, LQ_ANY_PLUGIN, &plugin));
  return lq_check_plugin(plugin, name, options);
}
