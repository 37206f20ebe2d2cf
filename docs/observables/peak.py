#!/usr/bin/env python3
"""Find the beta at which the Polyakov loop's susceptibility peaks, for Wilson's gauge action.

peak.py 5.69.json 5.70.json ...

Each file is the output of `lattiq measure --json` on one ensemble, with no smearing, and is named after its beta. The
configurations of all are reweighted to the betas in between, by Ferrenberg and Swendsen's method. The error is that of
a jackknife over ten parts of each chain, which must be much longer than the autocorrelation time.
"""
import json
import math
import statistics
import sys
from pathlib import Path

PARTS, GRID, MOST_ITERATIONS = 10, 100, 2000

Chain = list[tuple[float, float]]  # each configuration's sum of plaquettes S, and its |L|; its weight is exp(beta S)


def read(path: Path) -> tuple[Chain, list[int]]:
    result = json.loads(path.read_text())
    if result["smear_links"] != "none" or result["configurations"] < PARTS:
        sys.exit(f"{path} has smeared links or too few configurations; measure {PARTS} or more, with no smearing")
    each = {own["file"]: own for own in result["each"]}
    plaquettes = 6 * math.prod(result["size"])
    chain = [(plaquettes * each[name]["plaquette"], each[name]["polyakov_modulus"]) for name in result["files"]]
    return chain, result["size"]


def log_sum(logs: list[float]) -> float:
    top = max(logs)
    return top + math.log(sum(math.exp(x - top) for x in logs))


def log_densities(chains: dict[float, Chain]) -> list[float]:
    """Each configuration's weight at beta 0. They are iterated together with the ensembles' free energies."""
    sums = [s for chain in chains.values() for s, _ in chain]
    free = {beta: beta * sum(sums) / len(sums) for beta in chains}
    for _ in range(MOST_ITERATIONS):
        terms = [(beta, math.log(len(chain)) - free[beta]) for beta, chain in chains.items()]
        logs = [-log_sum([beta * s + rest for beta, rest in terms]) for s in sums]
        before, free = free, {beta: log_sum([w + beta * s for w, s in zip(logs, sums)]) for beta in chains}
        if max(abs(free[beta] - before[beta]) for beta in chains) < 1e-5:
            return logs
    sys.exit("the ensembles' plaquettes do not overlap; choose betas that are closer together")


def peak(chains: dict[float, Chain]) -> float:
    members = [member for chain in chains.values() for member in chain]
    densities = log_densities(chains)

    def variance(beta: float) -> float:
        logs = [w + beta * s for w, (s, _) in zip(densities, members)]
        total = log_sum(logs)
        weighted = [(math.exp(w - total), loop) for w, (_, loop) in zip(logs, members)]
        mean = sum(w * loop for w, loop in weighted)
        return sum(w * (loop - mean) ** 2 for w, loop in weighted)

    low, step = min(chains), (max(chains) - min(chains)) / GRID
    curve = [variance(low + i * step) for i in range(GRID + 1)]
    top = curve.index(max(curve))
    if top in (0, GRID):
        sys.exit(f"the susceptibility is largest at the end, {low + top * step:g}; add an ensemble beyond that")
    left, middle, right = curve[top - 1 : top + 2]
    return low + step * (top + (right - left) / (2 * (2 * middle - left - right)))


def without(chain: Chain, part: int) -> Chain:
    return chain[: part * len(chain) // PARTS] + chain[(part + 1) * len(chain) // PARTS :]


def main() -> None:
    try:
        ensembles = {float(Path(name).stem): read(Path(name)) for name in sys.argv[1:]}
    except (OSError, ValueError, KeyError) as error:
        sys.exit(f"{error}\n\n{__doc__}")
    if len(ensembles) < max(2, len(sys.argv) - 1) or len({tuple(size) for _, size in ensembles.values()}) != 1:
        sys.exit(f"give two or more betas, each once, on one lattice\n\n{__doc__}")
    chains = {beta: chain for beta, (chain, _) in ensembles.items()}
    value = peak(chains)
    samples = [peak({beta: without(chain, part) for beta, chain in chains.items()}) for part in range(PARTS)]
    print(f"beta = {value:.5f} +- {math.sqrt(PARTS - 1) * statistics.pstdev(samples):.5f}")


if __name__ == "__main__":
    main()
