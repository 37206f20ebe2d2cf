/* What a kernel compiled by the stand-in NVRTC exports to the stand-in driver. Read as C and as C++. */
#ifndef LQ_EMULATOR_MODULE_H
#define LQ_EMULATOR_MODULE_H

enum { EMULATOR_WARP = 32, EMULATOR_MAX_THREADS = 1024, EMULATOR_MAX_SHARED = 227 * 1024, EMULATOR_RED_ZONE = 256 };

typedef struct emulator_index {
  unsigned x, y, z;
} emulator_index;

typedef struct emulator_module {
  void (*call)(const void *parameter);
  char *(*shared)(void);
  unsigned long parameter_bytes;

  /* The driver sets the rest. */
  emulator_index thread, block, threads, blocks;
  void (*block_barrier)(void);
  /* Wait for the lanes in `mask`, and return the value that `lane` brought. */
  unsigned long long (*exchange)(unsigned mask, unsigned long long value, unsigned lane);
} emulator_module;

#endif
