/* The lists of rows, in the order in which they run. Each is a file of this folder. */
ROWS(stencil)
ROWS(solver)
ROWS(multigrid)
ROWS(gauge)
ROWS(hmc)
ROWS(fix)
ROWS(layout)
