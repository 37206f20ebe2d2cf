/* Starting the cpu plugin: its instruction set, and its tables. */
#include "cpu/cpu.h"

#include <lattiq/plugin.h>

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

static void describe(const cpu_device *cpu, lq_device_info *info) {
  char text[1024];
  const char *line = strstr(lq_system_file("/proc/cpuinfo", text, sizeof text), "model name");
  const char *value = line ? strstr(line, ": ") : NULL;
  const char *processor = value ? value + 2 : "CPU";
  g_snprintf(info->name, sizeof info->name, "%.*s, %s, %d thread%s", (int)strcspn(processor, "\n"), processor,
             cpu->isa->name, cpu->threads, cpu->threads == 1 ? "" : "s");
  info->capabilities = LQ_SITE_CAPABILITIES;
  info->fastest_precision = 32;
}

static lq_status open_device(const lq_host *host, const lq_device_options *options, lq_device_info *info,
                             lq_device **out) {
  const char *wanted = g_getenv("LATTIQ_CPU_ISA");
  const cpu_isa *isa = choose_isa(wanted);
  if (!isa)
    return host->fail(LQ_ERR_ARGUMENT, "LATTIQ_CPU_ISA is '%s', which this processor lacks; unset it to get %s", wanted,
                      choose_isa(NULL)->name);
  g_autofree cpu_device *cpu = host->allocate(1, sizeof *cpu);
  if (!cpu) return LQ_ERR_MEMORY;
  lq_device_init(&cpu->base, host, options);
  cpu->base.lanes = isa->bytes / 4;
  cpu->base.lanes64 = isa->bytes / 8;
  cpu->base.site_lanes = 1;
  cpu->base.on_host = true;
  cpu->isa = isa;
  LQ_TRY(cpu_start_threads(cpu));
  LQ_TRY(LQ_HOST_NEW(&cpu->base, cpu->queues, (size_t)cpu->threads));
  describe(cpu, info);
  *out = (lq_device *)g_steal_pointer(&cpu);
  return LQ_OK;
}

static void close_device(lq_device *device) {
  lq_device_clear(device);
  g_free(((cpu_device *)device)->partial);
  g_free(((cpu_device *)device)->queues);
  g_free(device);
}

static const lq_device_ops device_ops = {
  LQ_TABLE_HEAD(lq_device_ops),         .open = open_device, .close = close_device, .memory = lq_memory_report,
  .measure_limits = cpu_measure_limits,
};

const lq_plugin *lq_plugin_entry(void) {
  static const lq_plugin plugin = {
    LQ_TABLE_HEAD(lq_plugin),
    .name = "cpu",
    .priority = 10,
    .device = &device_ops,
    .field = &lq_site_field_ops,
    .stencil = &lq_site_stencil_ops,
    .table = lq_site_table,
  };
  return &plugin;
}
