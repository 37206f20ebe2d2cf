/* Paths as the user gives them. */
#ifndef LQ_CLI_PATH_H
#define LQ_CLI_PATH_H

/* The path from the root, with no "." or "..", for g_free(). Links are not followed, and the file need not exist. */
char *cli_absolute_path(const char *path);

#endif
