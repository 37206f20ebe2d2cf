/* How much more memory the system will let this process touch. */
#ifndef LQ_CPU_AVAILABLE_H
#define LQ_CPU_AVAILABLE_H

#include <stddef.h>

/* The least of what the machine has free and of what is left in each of the process's control groups, with which batch
 * systems and containers limit a job. /proc and /sys are looked for under @p root. */
size_t cpu_available_memory(const char *root);

#endif
