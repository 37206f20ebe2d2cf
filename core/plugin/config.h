/* The configuration file. */
#ifndef LQ_CORE_CONFIG_H
#define LQ_CORE_CONFIG_H

#include "core/runtime/error.h"

typedef struct lq_config {
  char *backend, *comm; /* NULL where the file does not say */
  char *warning;        /* about a part of the file that was skipped, or NULL */
} lq_config;

/* Read $LATTIQ_CONFIG, else lattiq/lattiq.conf in the user's or the system's configuration folder, if there is one. */
lq_status lq_config_read(lq_config *config);

/* The same from the file's contents. @p path is for messages. */
lq_status lq_config_parse(lq_config *config, const char *path, const char *bytes, size_t count);

void lq_config_clear(lq_config *config);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_config, lq_config_clear)

/* The value of an environment variable, or NULL if it is unset or empty. */
const char *lq_environment(const char *name);

#endif
