/* The SIMD code with 32-bit arithmetic. The build compiles it once for each instruction set. */
#define CPU_BITS 32
#include "cpu/lanes/kernels.h"
