/* The subcommands, in the order of --help. COMMAND(x) stands for `const cli_command cli_x_command`.
 * This list is included twice, so it has no guard. */
COMMAND(propagator)
COMMAND(spectrum)
COMMAND(analyse)
COMMAND(generate)
COMMAND(flow)
COMMAND(info)
COMMAND(convert)
COMMAND(backends)
COMMAND(bench)
COMMAND(precompile)
COMMAND(check_plugin)
