/* A short program on the scalars, for the vector `item` of the batch. */
#ifndef LQ_SOLVER_SCALARS_H
#define LQ_SOLVER_SCALARS_H

#include "kernels/solver/kernel.h"

LQ_TUNED_KERNEL(run_program, program) {
  const lq_varying_program *program = &c.args->program;
  for (int i = 0; i < program->steps; i++) lq_instruction_run(program->step[i], program->scalars, c.args->items, item);
}

#endif
