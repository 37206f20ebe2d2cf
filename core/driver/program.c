#include "core/driver/program.h"

#include "core/driver/backlog.h"
#include "core/driver/cache.h"
#include "core/driver/source.h"
#include "core/driver/tuned.h"

enum { VARIANT_BYTES = sizeof(lq_variant) };

static guint variant_hash(gconstpointer key) {
  guint64 hash = 0;
  for (size_t i = 0; i + 8 <= VARIANT_BYTES; i += 8) {
    guint64 word = 0;
    memcpy(&word, (const char *)key + i, 8);
    hash = (hash << 7 | hash >> 57) + word;
  }
  return (guint)(hash * 0x9e3779b97f4a7c15U >> 32);
}

static gboolean variant_equal(gconstpointer a, gconstpointer b) { return memcmp(a, b, VARIANT_BYTES) == 0; }

static char *write_source(lq_device *device, const lq_variant *variant) {
  return (device->tuned->write_source ? device->tuned->write_source : lq_source_write)(device, variant);
}

static const char *binary_kind(const lq_device *device) {
  return device->tuned->binary_kind ? device->tuned->binary_kind : "binary";
}

static void load_cached(lq_device *device, const lq_variant *variant, lq_compiled *compiled) {
  g_autofree char *source = write_source(device, variant);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_checksum_update(checksum, (const guchar *)device->info.compiler, -1);
  g_checksum_update(checksum, (const guchar *)source, -1);
  compiled->key = g_strdup(g_checksum_get_string(checksum));
  g_autoptr(GBytes) cached = lq_cache_read(device->cache_folder, compiled->key, binary_kind(device));
  /* An entry that the driver refuses is a miss too. */
  if (cached)
    (void)device->driver->load(device->own, g_bytes_get_data(cached, NULL), g_bytes_get_size(cached),
                               &compiled->program);
}

lq_compiled *lq_program_find(lq_device *device, const lq_variant *variant) {
  if (!device->programs) device->programs = g_hash_table_new_full(variant_hash, variant_equal, g_free, g_free);
  lq_compiled *compiled = g_hash_table_lookup(device->programs, variant);
  if (compiled) return compiled;
  const double start = lq_seconds();
  compiled = g_new0(lq_compiled, 1);
  load_cached(device, variant, compiled);
  g_hash_table_insert(device->programs, memcpy(g_new(lq_variant, 1), variant, sizeof *variant), compiled);
  device->preparing_seconds += lq_seconds() - start;
  return compiled;
}

static lq_status compile(lq_device *device, const lq_variant *variant, lq_compiled *compiled) {
  g_autofree char *source = write_source(device, variant);
  g_autofree char *name =
    g_strdup_printf("%s/%d%s", variant->name, variant->stored_bits ? variant->stored_bits : variant->bits,
                    variant->general ? " for any shape" : "");
  g_autofree void *binary = NULL;
  size_t bytes = 0;
  if (device->backlog && device->backlog->device != device) {
    lq_backlog_order(device->backlog, compiled->key, name, source);
    return device->driver->load(device->own, NULL, 0, &compiled->program); /* a rehearsal looks at no code */
  }
  if (device->backlog) binary = lq_backlog_collect(device->backlog, compiled->key, name, &bytes);
  LQ_TRY(binary ? device->driver->load(device->own, binary, bytes, &compiled->program)
                : device->driver->compile(device->own, name, source, &compiled->program, &binary, &bytes));
  const bool kept = binary && lq_cache_write(device->cache_folder, compiled->key, binary_kind(device), binary, bytes);
  if (kept || !device->rehearsal) return LQ_OK;
  device->driver->unload(device->own, g_steal_pointer(&compiled->program));
  return device->host->fail(
    LQ_ERR_OUTPUT, "the kernel cache cannot be written; set LATTIQ_CACHE to a folder that only you can write to");
}

lq_status lq_program_for(lq_device *device, const lq_variant *variant, lq_compiled **out) {
  *out = lq_program_find(device, variant);
  if ((*out)->program) return LQ_OK;
  const double start = lq_seconds();
  const lq_status status = compile(device, variant, *out);
  device->preparing_seconds += lq_seconds() - start;
  return status;
}

void lq_programs_clear(lq_device *device) {
  if (!device->programs) return;
  GHashTableIter left;
  void *value = NULL;
  for (g_hash_table_iter_init(&left, device->programs); g_hash_table_iter_next(&left, NULL, &value);) {
    const lq_compiled *compiled = value;
    if (compiled->program) device->driver->unload(device->own, compiled->program);
    if (compiled->constants) device->driver->release(device->own, compiled->constants, VARIANT_BYTES);
    g_free(compiled->key);
  }
  g_clear_pointer(&device->programs, g_hash_table_unref);
}
