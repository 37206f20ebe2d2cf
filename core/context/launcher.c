#include "core/context/launcher.h"

#include "core/plugin/config.h"

static const char *const mpi_signs[] = { "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMI_PORT", "PMIX_RANK", NULL };
static const char *const rank_names[] = { "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PMI_ID", NULL };

/* MPI's launchers come first, since they start their own helpers as a step of the batch system. SLURM_NTASKS is not
 * here: a plain command in a batch script has it too. */
static const char *const count_names[] = { "OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                           "MPI_LOCALNRANKS",      "SLURM_STEP_NUM_TASKS",
                                           "FLUX_JOB_SIZE",        "JSM_NAMESPACE_SIZE",
                                           "PALS_LOCAL_SIZE",      NULL };

static const char *first_set(const char *const *names) {
  while (*names && !lq_environment(*names)) names++;
  return *names;
}

static int number_in(const char *name, int least) {
  const gint64 number = name ? g_ascii_strtoll(lq_environment(name), NULL, 10) : least;
  return (int)CLAMP(number, least, G_MAXINT);
}

lq_launcher lq_launcher_find(void) {
  const char *variable = first_set(count_names);
  return (lq_launcher){ .has_mpi = first_set(mpi_signs) != NULL,
                        .tasks = number_in(variable, 1),
                        .variable = variable,
                        .rank = number_in(first_set(rank_names), 0) };
}
