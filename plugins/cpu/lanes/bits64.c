/* The SIMD code with 64-bit arithmetic. The build compiles it once for each instruction set. */
#define CPU_BITS 64
#include "cpu/lanes/kernels.h"
