/* A short program on the scalars, for the vector `item` of the batch. */
#ifndef LQ_SITE_SCALARS_H
#define LQ_SITE_SCALARS_H

#include "site/kernel/kernel.h"

#include <lattiq/plugin/instruction.h>

/* Instruction i is in word[2 i] and word[2 i + 1], as four numbers of 16 bits. value[0] is their count. */
LQ_TUNED_KERNEL(run_program) {
  for (long i = 0; i < (long)c.args->value[0]; i++) {
    const int *word = c.args->word + 2 * i;
    const lq_instruction step = { word[0] >> 16, word[0] & 0xffff, word[1] >> 16, word[1] & 0xffff };
    lq_instruction_run(step, (double *)c.args->pointer[0], c.args->items, item);
  }
}

#endif
