#include "core/field/registers.h"

static lq_status create(lq_backend *backend, int count, int batch, lq_registers **out) {
  const size_t numbers = (size_t)count * (size_t)batch;
  LQ_TRY(LQ_NEW_LOCAL(*out, 1));
  **out = (lq_registers){ .backend = backend, .count = count, .batch = batch };
  LQ_TRY(LQ_NEW_LOCAL((*out)->host, numbers + LQ_MAX_DOTS * (size_t)batch));
  if (backend->context->ranks.size > 1) LQ_TRY(LQ_NEW_LOCAL((*out)->mirror, numbers));
  return backend->plugin->field->scalars_create(backend->device, numbers, &(*out)->scalars);
}

lq_status lq_registers_new(lq_backend *backend, int count, int batch, lq_registers **out) {
  g_autoptr(lq_registers) registers = NULL;
  LQ_TRY(lq_agree_failure(backend->context, create(backend, count, batch, &registers)));
  *out = g_steal_pointer(&registers);
  return LQ_OK;
}

void lq_registers_free(lq_registers *registers) {
  if (!registers) return;
  const lq_backend *backend = registers->backend;
  if (registers->scalars) backend->plugin->field->scalars_destroy(backend->device, registers->scalars);
  g_free(registers->host);
  g_free(registers->mirror);
  g_free(registers);
}

static lq_status move(lq_registers *registers, int first, int last, bool send) {
  const lq_backend *backend = registers->backend;
  const lq_field_ops *ops = backend->plugin->field;
  const size_t offset = (size_t)first * (size_t)registers->batch;
  const size_t count = (size_t)(last - first + 1) * (size_t)registers->batch;
  double *values = (double *)lq_register(registers, first);
  return send ? ops->scalars_write(backend->device, registers->scalars, offset, count, values)
              : ops->scalars_read(backend->device, registers->scalars, offset, count, values);
}

static double complex *mirrored(const lq_registers *registers, int reg) {
  return registers->mirror + (size_t)reg * (size_t)registers->batch;
}

static size_t bytes_of(const lq_registers *registers, int count) {
  return (size_t)count * (size_t)registers->batch * sizeof *registers->host;
}

lq_status lq_registers_fetch(lq_registers *registers, int first, int last) {
  if (!registers->mirror) return move(registers, first, last, false);
  memcpy(lq_register(registers, first), mirrored(registers, first), bytes_of(registers, last - first + 1));
  return LQ_OK;
}

lq_status lq_registers_send(lq_registers *registers, int first, int last) {
  if (registers->mirror)
    memcpy(mirrored(registers, first), lq_register(registers, first), bytes_of(registers, last - first + 1));
  return lq_defer(registers->backend->context, move(registers, first, last, true));
}

lq_status lq_registers_set(lq_registers *registers, int reg, double complex value) {
  for (int v = 0; v < registers->batch; v++) lq_register(registers, reg)[v] = value;
  return lq_registers_send(registers, reg, reg);
}

lq_status lq_registers_reduce(lq_registers *registers, const int *list, int count) {
  lq_context *context = registers->backend->context;
  if (context->ranks.size == 1 || count == 0) return LQ_OK;
  int first = list[0];
  int last = list[0];
  for (int i = 1; i < count; i++) {
    first = MIN(first, list[i]);
    last = MAX(last, list[i]);
  }
  const size_t batch = (size_t)registers->batch;
  double complex *sums = lq_register(registers, registers->count);
  LQ_TRY(lq_defer(context, move(registers, first, last, false)));
  for (int i = 0; i < count; i++)
    memcpy(sums + (size_t)i * batch, lq_register(registers, list[i]), batch * sizeof *sums);
  LQ_TRY(lq_reduce(context, (double *)sums, 2 * (size_t)count * batch, LQ_REDUCE_SUM));
  for (int i = 0; i < count; i++) memcpy(mirrored(registers, list[i]), sums + (size_t)i * batch, batch * sizeof *sums);
  LQ_TRY(lq_registers_fetch(registers, first, last));
  return lq_registers_send(registers, first, last);
}

static void run_on_host(double complex *values, int batch, const lq_instruction *program, int count) {
  for (int v = 0; v < batch; v++)
    for (int i = 0; i < count; i++) lq_instruction_run(program[i], (double *)values, batch, v);
}

lq_status lq_registers_run(lq_registers *registers, const lq_instruction *program, int count) {
  lq_backend *backend = registers->backend;
  const lq_field_ops *ops = backend->plugin->field;
  if (!ops->scalars_run) {
    LQ_TRY(lq_registers_fetch(registers, 1, registers->count - 1));
    run_on_host(registers->host, registers->batch, program, count);
    return lq_registers_send(registers, 1, registers->count - 1);
  }
  if (registers->mirror) run_on_host(registers->mirror, registers->batch, program, count);
  for (int done = 0; done < count; done += LQ_MAX_INSTRUCTIONS)
    LQ_TRY(lq_defer(backend->context, ops->scalars_run(backend->device, registers->scalars, registers->batch,
                                                       program + done, MIN(count - done, LQ_MAX_INSTRUCTIONS))));
  return LQ_OK;
}
