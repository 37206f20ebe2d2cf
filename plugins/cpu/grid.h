/* How the cpu plugin orders sites, and finds their neighbours.
 *
 * The block is cut into as many equal tiles as there are lanes, and a vector holds the same site of every tile. The
 * neighbours of a vector are then another whole vector, with its lanes permuted at a tile's edge. Tables say so for
 * each vector and face. Where that fails (extents that cannot be cut, ghosts, padding) they list each lane's site. */
#ifndef LQ_CPU_GRID_H
#define LQ_CPU_GRID_H

#include "cpu/cpu.h"

enum { CPU_MAX_LANES = 16, CPU_MAX_PERMUTATIONS = 256 };
enum { CPU_IN_ORDER = 0, CPU_LISTED = 0xffff }; /* special values of `permutation` */
#define CPU_NO_SITE INT32_MIN

typedef struct cpu_neighbour {
  int vector;           /* or with CPU_LISTED, where the lanes start in `listed` */
  uint16_t permutation; /* an index into `permutations` */
  uint16_t crossing;    /* the lanes whose neighbour lies across the lattice's boundary */
} cpu_neighbour;

/* The vectors of one region, in columns of so many rows. */
typedef struct cpu_order {
  struct cpu_order *next;
  lq_region region;
  int rows, count;
  int *vectors;
} cpu_order;

/* For one parity, vector width and halo depth. */
typedef struct cpu_stencil {
  int vectors;
  int faces;                 /* 8, then 8 more at distance 3 if the depth is 3 */
  cpu_neighbour *neighbours; /* [vector][face] */
  int *listed;               /* a slot, or -1 - (a slot of that face's ghost zone), or CPU_NO_SITE */
  bool *boundary;            /* [vector]: needs a ghost */
  cpu_order *orders;         /* those that have been needed */
  int permutation_count;
  int permutations[CPU_MAX_PERMUTATIONS][CPU_MAX_LANES];
} cpu_stencil;

/* What one hop runs over. */
typedef struct cpu_walk {
  const cpu_stencil *stencil;
  const int *order;
  int count;
} cpu_walk;

typedef struct cpu_grid {
  int tile[4];                   /* the extents of one lane's tile */
  cpu_stencil *stencil[2][2][2]; /* [64 bits][depth 3][local parity], made when first needed */
} cpu_grid;

/* A tile cut into cells, of which no two have a site of the same multigrid block in any lane. */
typedef struct cpu_cells {
  int tile[4], cell[4];
  int halved; /* 1 if the field has one parity */
  int slots;  /* for each site of the tile that it has */
} cpu_cells;

lq_status cpu_stencil_new(const lq_device *device, const lq_launch *launch, int lanes, int parity, cpu_stencil **out);
void cpu_stencil_free(cpu_stencil *stencil);

#endif
