/* Runs a grid, one block after another. A thread is a fiber that runs until it meets a barrier or a shuffle. Each warp
 * goes as far as it can before the next starts, so a missing barrier reads stale values instead of lucky ones. */
#include "driver.h"

#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 20, GUARD_BYTES = 1 << 16 };

typedef enum { READY, AT_WARP, AT_BLOCK, FINISHED } fiber_state;

/* For __builtin_setjmp, which unlike swapcontext() makes no system call. */
typedef void *place[5];

/* A caller must not rely on which registers a switch seems to leave alone. */
#if __has_attribute(noipa)
#define OPAQUE __attribute__((noipa))
#else
#define OPAQUE __attribute__((noinline))
#endif

typedef struct fiber {
  place resume;
  bool exists;
  fiber_state state;
  unsigned mask, lane;
  unsigned long long given, taken;
} fiber;

static fiber fibers[EMULATOR_MAX_THREADS];
static place scheduler;
static emulator_module *running;
static const void *running_parameter;

/* The builtins may not share a function. */
G_GNUC_NORETURN OPAQUE static void go_to(place to) { __builtin_longjmp(to, 1); }

OPAQUE static void switch_to(place from, place to) {
  if (__builtin_setjmp(from) == 0) go_to(to);
}

static fiber *self(void) { return &fibers[running->thread.x]; }

static void pause_fiber(fiber_state state) {
  self()->state = state;
  switch_to(self()->resume, scheduler);
}

static void block_barrier(void) { pause_fiber(AT_BLOCK); }

static unsigned long long exchange(unsigned mask, unsigned long long value, unsigned lane) {
  self()->mask = mask;
  self()->given = value;
  self()->lane = lane % EMULATOR_WARP;
  pause_fiber(AT_WARP);
  return self()->taken;
}

static void fiber_main(void) {
  for (;;) {
    pause_fiber(FINISHED);
    running->call(running_parameter);
  }
}

OPAQUE static void enter(const ucontext_t *context) {
  if (__builtin_setjmp(scheduler) == 0) setcontext(context);
}

static bool make_fiber(unsigned index) {
  ucontext_t context;
  if (getcontext(&context) != 0) return false;
  char *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (stack == MAP_FAILED || mprotect(stack, GUARD_BYTES, PROT_NONE) != 0) return false;
  /* Staggered, or the tops of all the stacks would share a few cache sets. */
  context.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = STACK_BYTES - index % 64 * 320 };
  makecontext(&context, fiber_main, 0);
  running->thread.x = index;
  enter(&context);
  return fibers[index].exists = true;
}

static bool waits_with(const fiber *f, unsigned mask) { return f->state == AT_WARP && f->mask == mask; }

/* Complete the shuffle of this mask, if each of its lanes has arrived or has finished. */
static bool release_lanes(fiber *warp, unsigned lanes, unsigned mask) {
  for (unsigned i = 0; i < lanes; i++) {
    const bool named = mask >> i & 1;
    if (named ? warp[i].state != FINISHED && !waits_with(&warp[i], mask) : waits_with(&warp[i], mask)) return false;
  }
  for (fiber *f = warp; f < warp + lanes; f++)
    if (waits_with(f, mask))
      f->taken = f->lane < lanes && waits_with(&warp[f->lane], mask) ? warp[f->lane].given : ~0ULL;
  for (fiber *f = warp; f < warp + lanes; f++)
    if (waits_with(f, mask)) f->state = READY;
  return true;
}

static void run_warp(unsigned first, unsigned lanes) {
  fiber *warp = &fibers[first];
  for (bool released = true; released;) {
    for (unsigned i = 0; i < lanes; i++) {
      running->thread.x = first + i;
      if (warp[i].state == READY) switch_to(scheduler, warp[i].resume);
    }
    released = false;
    for (unsigned i = 0; i < lanes; i++)
      if (warp[i].state == AT_WARP && release_lanes(warp, lanes, warp[i].mask)) released = true;
  }
}

static CUresult run_block(unsigned threads) {
  for (unsigned i = 0; i < threads; i++) fibers[i].state = READY;
  for (bool unfinished = true; unfinished;) {
    for (unsigned first = 0; first < threads; first += EMULATOR_WARP)
      run_warp(first, MIN(EMULATOR_WARP, threads - first));
    unfinished = false;
    for (fiber *f = fibers; f < fibers + threads; f++) {
      if (f->state == AT_WARP) {
        memset(fibers, 0, sizeof fibers); /* they are stuck inside the kernel */
        return emulator_fault(CUDA_ERROR_LAUNCH_FAILED, "the lanes at a shuffle are not those of its mask");
      }
      if (f->state != AT_BLOCK) continue;
      f->state = READY;
      unfinished = true;
    }
  }
  return CUDA_SUCCESS;
}

CUresult emulator_run_grid(emulator_module *module, unsigned blocks, unsigned threads, unsigned shared_bytes,
                           const void *parameter) {
  running = module;
  running_parameter = parameter;
  module->blocks = (emulator_index){ blocks, 1, 1 };
  module->threads = (emulator_index){ threads, 1, 1 };
  module->block_barrier = block_barrier;
  module->exchange = exchange;
  for (unsigned i = 0; i < threads; i++)
    if (!fibers[i].exists && !make_fiber(i)) return CUDA_ERROR_OUT_OF_MEMORY;

  char *shared = module->shared();
  /* Backwards, as a GPU promises no order. */
  for (unsigned block = blocks; block-- > 0;) {
    module->block.x = block;
    memset(shared, EMULATOR_POISON, shared_bytes + EMULATOR_RED_ZONE);
    EMULATOR_TRY(run_block(threads));
    if (!emulator_is_poison(shared + shared_bytes, EMULATOR_RED_ZONE))
      return emulator_fault(CUDA_ERROR_ILLEGAL_ADDRESS, "a block wrote beyond its shared memory");
  }
  return CUDA_SUCCESS;
}
