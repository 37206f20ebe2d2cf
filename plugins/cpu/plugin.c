/* Starting the cpu plugin: its instruction set, and its tables. */
#include "cpu/cpu.h"

#include "config.h"
#include "core/runtime/system.h"

extern const cpu_lanes cpu_lanes_generic_32, cpu_lanes_generic_64;
extern const cpu_lanes cpu_lanes_avx2_32, cpu_lanes_avx2_64, cpu_lanes_avx512_32, cpu_lanes_avx512_64;

static const cpu_isa instruction_sets[] = {
#ifdef __x86_64__
  { "avx512", 64, &cpu_lanes_avx512_32, &cpu_lanes_avx512_64 },
  { "avx2", 32, &cpu_lanes_avx2_32, &cpu_lanes_avx2_64 },
#endif
  { "generic", 16, &cpu_lanes_generic_32, &cpu_lanes_generic_64 },
};

static int widest_vector(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl"))
    return 64;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return 32;
#endif
  return 16;
}

static const cpu_isa *choose_isa(const char *wanted) {
  for (size_t i = 0; i < G_N_ELEMENTS(instruction_sets); i++) {
    const cpu_isa *isa = &instruction_sets[i];
    if (isa->bytes <= widest_vector() && (!wanted || !*wanted || strcmp(wanted, isa->name) == 0)) return isa;
  }
  return NULL;
}

static void describe(const cpu_device *cpu, lq_driver_info *info) {
  char text[1024];
  const char *line = strstr(lq_system_file("/proc/cpuinfo", text, sizeof text), "model name");
  const char *value = line ? strstr(line, ": ") : NULL;
  const char *processor = value ? value + 2 : "CPU";
  g_snprintf(info->name, sizeof info->name, "%.*s, %s, %d thread%s", (int)strcspn(processor, "\n"), processor,
             cpu->isa->name, cpu->threads, cpu->threads == 1 ? "" : "s");
}

static lq_status open_device(const lq_host *host, G_GNUC_UNUSED const lq_device_options *options, lq_driver_info *info,
                             lq_device **out) {
  const char *wanted = g_getenv("LATTIQ_CPU_ISA");
  const cpu_isa *isa = choose_isa(wanted);
  if (!isa)
    return host->fail(LQ_ERR_ARGUMENT, "LATTIQ_CPU_ISA is '%s', which this processor lacks; unset it to get %s", wanted,
                      choose_isa(NULL)->name);
  cpu_device *cpu = (cpu_device *)*out;
  cpu->base.lanes = isa->bytes / 4;
  cpu->base.lanes64 = isa->bytes / 8;
  cpu->base.site_lanes = 1;
  cpu->base.on_host = true;
  cpu->isa = isa;
  LQ_TRY(cpu_start_threads(cpu));
  LQ_TRY(LQ_HOST_NEW(&cpu->base, cpu->queues, (size_t)cpu->threads));
  describe(cpu, info);
  return LQ_OK;
}

static void close_device(lq_device *device) {
  g_free(((cpu_device *)device)->partial);
  g_free(((cpu_device *)device)->queues);
}

static const lq_driver_ops driver_ops = {
  LQ_TABLE_HEAD(lq_driver_ops), .open = open_device,        .close = close_device, .allocate = cpu_allocate,
  .release = cpu_free,          .available = cpu_available, .zero = cpu_zero,      .upload = cpu_upload,
  .download = cpu_download,
};

static const lq_tuned_ops tuned_ops = {
  LQ_TUNED_HEAD(cpu_device),    .grid_init = cpu_grid_init,
  .grid_clear = cpu_grid_clear, .run = cpu_run,
  .launch = cpu_launch,         .hop = cpu_hop,
  .fifth = cpu_fifth,           .spinor_pack = cpu_spinor_pack,
  .restrict_to = cpu_transfer,  .prolong = cpu_transfer,
  .coarse_hop = cpu_coarse_hop, .device.measure_limits = cpu_measure_limits,
};

static const void *table(const char *name) {
  if (strcmp(name, LQ_TABLE_DRIVER) == 0) return &driver_ops;
  return strcmp(name, LQ_TABLE_TUNED) == 0 ? &tuned_ops : NULL;
}

const lq_plugin *lq_plugin_entry(void) {
  static const lq_plugin plugin = { LQ_TABLE_HEAD(lq_plugin), .name = "cpu", .priority = 10, .table = table };
  return &plugin;
}
