/* Starting the cpu plugin: the instruction set and the threads. */
#include "cpu/cpu.h"

#include <lattiq/plugin.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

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

/* A launcher may have bound this rank to some cores, or left all ranks of the node to share them. */
static int default_threads(const lq_device_options *options) {
  if (g_getenv("OMP_NUM_THREADS")) return omp_get_max_threads();
  cpu_set_t mask;
  const int online = (int)sysconf(_SC_NPROCESSORS_ONLN);
  const int allowed = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : online;
  return MAX(1, MIN(allowed, online / MAX(1, options->node_size)));
}

static char *processor_name(void) {
  g_autofree char *text = NULL;
  const char *line = g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL) ? strstr(text, "model name") : NULL;
  const char *value = line ? strchr(line, ':') : NULL;
  return value ? g_strstrip(g_strndup(value + 1, strcspn(value + 1, "\n"))) : g_strdup("CPU");
}

static lq_status open_device(const lq_host *host, const lq_device_options *options, lq_device_info *info,
                             lq_device **out) {
  const char *wanted = g_getenv("LATTIQ_CPU_ISA");
  const cpu_isa *isa = choose_isa(wanted);
  if (!isa)
    return host->fail(LQ_ERR_ARGUMENT, "LATTIQ_CPU_ISA is '%s', which this processor lacks; unset it to get %s", wanted,
                      choose_isa(NULL)->name);
  cpu_device *cpu = g_new0(cpu_device, 1);
  lq_device_init(&cpu->base, host, options);
  cpu->base.lanes = isa->bytes / 4;
  cpu->base.lanes64 = isa->bytes / 8;
  cpu->base.gauge_lanes = 1;
  cpu->base.on_host = true;
  cpu->isa = isa;
  cpu->threads = options->threads > 0 ? options->threads : default_threads(options);
  cpu->queues = g_new0(cpu_queue, (size_t)cpu->threads);

  g_autofree char *processor = processor_name();
  g_snprintf(info->name, sizeof info->name, "%s, %s, %d thread%s", processor, isa->name, cpu->threads,
             cpu->threads == 1 ? "" : "s");
  info->capabilities = LQ_SITE_CAPABILITIES;
  info->fastest_precision = 32;
  *out = &cpu->base;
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
