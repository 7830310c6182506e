"""Times exactmdp beside Storm and SymPy, checks that the answers are equal, and prints ratios and peak memory.

Run from the project's root: python -m benchmarks.ratios [SEED ...]
"""

import gc
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, NamedTuple

from benchmarks import peers
from benchmarks.families import FAMILIES, random_policy

GAMMA = Fraction(19, 20)
SAMPLES = [Fraction(2 * step + 1, 200) for step in range(100)]
# Two formulas are compared by their values here.
PROBES = [Fraction(1, 3), Fraction(97, 101)]


class Case(NamedTuple):
    work: str
    family: str
    size: int
    peer: str = "storm"
    first_action: str = ""


CASES = [
    Case("optimum", "grid", 30),
    Case("optimum", "scattered", 200),
    Case("optimum", "forest", 2000),
    Case("optimum", "layered", 2000),
    Case("formula", "scattered", 50),
    Case("formula", "grid", 10),
    # A policy that cuts in the first state leaves no cycle, and its formulas are mere polynomials.
    Case("formula", "forest", 1000, first_action="wait"),
    Case("formula", "forest", 1000, first_action="cut"),
    Case("formula", "scattered", 50, "sympy"),
    Case("regions", "scattered", 50),
]
LARGE = [Case("optimum", "grid", 50, ""), Case("optimum", "scattered", 1000, "")]


def prepare(who: str, case: Case, seed: int) -> Callable[[], Any]:
    """Load a fresh model, and return the call that is timed."""
    data = FAMILIES[case.family](case.size, seed)
    policy, first = random_policy(data, seed), next(iter(data["states"]))
    policy[first] = case.first_action or policy[first]
    if who == "sympy":
        return peers.sympy_formula(data, policy)
    if who == "storm" and case.work == "regions":
        calls = [peers.storm(data, gamma) for gamma in SAMPLES]
        return lambda: [call() for call in calls]
    if who == "storm":
        return peers.storm(data, GAMMA) if case.work == "optimum" else peers.storm(data, None, policy)
    import exactmdp

    mdp = exactmdp.MDP.from_dict(data)
    if case.work == "optimum":
        return lambda: exactmdp.solve(mdp, gamma=GAMMA).values[first]
    if case.work == "formula":
        return lambda: exactmdp.evaluate(mdp, policy, gamma=exactmdp.gamma).values[first]

    def regions() -> Any:
        found = exactmdp.solve(mdp, gamma=exactmdp.gamma)
        return found, found.regions[0].values[first], first

    return regions


def comparable(who: str, case: Case, answer: Any) -> list[Fraction]:
    """An answer as fractions that are equal if the answers are."""
    import sympy

    def at(formula: Any, gamma: Fraction) -> Fraction:
        return Fraction(str(formula.subs(sympy.Symbol("gamma"), sympy.Rational(gamma))))

    sys.set_int_max_str_digits(0)
    if case.work == "formula":
        formula = sympy.sympify(str(answer), {"gamma": sympy.Symbol("gamma")}) if who == "storm" else answer
        return [at(formula, gamma) for gamma in PROBES]
    if case.work == "regions" and who == "exactmdp":
        found, _, first = answer
        ends = [Fraction(point["approx"]) for point in found.to_dict()["thresholds"]]
        return [at(found.regions[sum(end < gamma for end in ends)].values[first], gamma) for gamma in SAMPLES]
    return [Fraction(str(value)) for value in (answer if case.work == "regions" else [answer])]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    answer: list[Fraction]


def measure(who: str, case: Case, seed: int) -> Run:
    """A smaller model of the family first loads the libraries that are needed."""
    small = 5 if case.work != "optimum" else 12 if case.family == "grid" else 240
    prepare(who, case._replace(size=small if who == "exactmdp" else min(small, 40)), 0)()
    call = prepare(who, case, seed)
    gc.collect()
    started = time.perf_counter()
    answer = call()
    seconds = time.perf_counter() - started
    return Run(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, comparable(who, case, answer))


def in_own_process(who: str, case: Case, seed: int) -> Run:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, who, case, seed).result()


def summary(runs: list[Run]) -> str:
    return f"{geometric_mean(run.seconds for run in runs):8.3f} s {max(run.megabytes for run in runs):4.0f} MB"


def compare(case: Case, seeds: list[int]) -> float:
    ours = [in_own_process("exactmdp", case, seed) for seed in seeds]
    print(
        f"{case.work:8} {case.family:9} {case.size:4} {case.first_action:4} {summary(ours)}",
        end=" " if case.peer else "\n",
        flush=True,
    )
    if not case.peer:
        return 0
    theirs = [in_own_process(case.peer, case, seed) for seed in seeds]
    if [run.answer for run in ours] != [run.answer for run in theirs]:
        raise SystemExit(f"The answers differ on {case}.")
    ratios = [their.seconds / our.seconds for our, their in zip(ours, theirs, strict=True)]
    print(f"| {case.peer} {summary(theirs)} | {geometric_mean(ratios):6.1f}× ({min(ratios):.1f} to {max(ratios):.1f})")
    return geometric_mean(ratios)


def cold_start() -> None:
    commands = [
        [str(Path(sys.executable).with_name("exactmdp")), "solve", "maintenance"],
        [sys.executable, "-c", "import sympy"],
    ]
    times: list[list[float]] = [[], []]
    for _ in range(21):
        for command, seconds in zip(commands, times, strict=True):
            started = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            seconds.append(time.perf_counter() - started)
    ours, theirs = map(median, times)
    print(f"exactmdp solve maintenance {ours:.3f} s, import sympy {theirs:.3f} s: {ours / theirs:.2f} of the time")


def main() -> None:
    seeds = [int(seed) for seed in sys.argv[1:]] or [201, 202, 203, 204, 205]
    ratios = {case: compare(case, seeds) for case in CASES}
    print(f"optimum, geometric mean: {geometric_mean(r for case, r in ratios.items() if case.work == 'optimum'):.1f}×")
    for case in LARGE:
        compare(case, seeds[:1])
    cold_start()


if __name__ == "__main__":
    main()
