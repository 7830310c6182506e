"""The bundled examples, against their courses' figures and exact ones computed independently."""

import pytest
from sympy import Rational, cancel, sqrt

import exactmdp
from tests.solving.oracle import read

OVERHAUL = {"0": "nothing", "1": "nothing", "2": "overhaul", "3": "replace"}


def used(result):
    return {(s, a): str(x) for s, amounts in result.occupancy.items() for a, x in amounts.items() if x}


@pytest.mark.parametrize("method", ["policy-iteration", "lp"])
def test_maintenance_with_a_discount(method):
    result = exactmdp.solve("maintenance", method=method)
    assert [2041 * value for value in result.values.values()] == [30510000, 33190000, 38035000, 39705000]
    assert result.policy == OVERHAUL


def test_maintenance_in_the_long_run():
    program, shares = (exactmdp.solve("maintenance", average=True, method="lp"), ["2/21", "5/7", "2/21", "2/21"])
    assert used(program) == dict(zip(OVERHAUL.items(), shares, strict=True))
    assert program.objective == Rational(5000, 3)
    for result in (program, exactmdp.solve("maintenance", average=True)):
        assert set(result.gain.values()) == {Rational(5000, 3)}
        assert (result.policy, list(map(str, result.steady_state.values()))) == (OVERHAUL, shares)


def test_the_discounted_program_of_maintenance():
    uniform = exactmdp.solve("maintenance", method="lp")
    assert used(uniform) == dict(zip(OVERHAUL.items(), ["190/157", "1045/157", "335/314", "335/314"], strict=True))
    assert uniform.objective == Rational(30510000 + 33190000 + 38035000 + 39705000, 4 * 2041)
    when_new = exactmdp.solve("maintenance", method="lp", distribution={"0": 1})
    assert (when_new.objective, when_new.policy) == (Rational(30510000, 2041), OVERHAUL)
    assert sum(map(read, used(when_new).values())) == 10


def test_maintenance_for_every_discount():
    result, gamma = exactmdp.solve("maintenance", gamma=exactmdp.gamma), exactmdp.gamma
    assert result.thresholds == [(10 - 2 * sqrt(21)) / 3]
    assert [region.policy for region in result.regions] == [OVERHAUL | {"2": "nothing"}, OVERHAUL]
    formula = 1000 * gamma * (24 + 11 * gamma) / ((1 - gamma) * (16 + 4 * gamma + gamma**2))
    assert cancel(result.regions[1].values["0"] - formula) == 0
    (span,) = exactmdp.evaluate("maintenance", OVERHAUL, gamma=gamma).optimal_on
    assert (span.start, span.beaten_below) == (result.thresholds[0], {"state": "2", "action": "nothing"})


def test_ten_sweeps_of_adam_are_far_from_the_optimum():
    q = exactmdp.iterate("adam", sweeps=10, q=True).q
    printed = ["191.235850", "189.011403", "172.345570", "213.679738", "210.735850", "241.235850"]
    assert [round(read(value), 6) for row in q.values() for value in row.values()] == list(map(Rational, printed))
    best = exactmdp.solve("adam")
    assert list(best.values.values()) == [2000, Rational(811000, 401), 2050]
    assert set(best.policy.values()) == {"work"}
    healthy = exactmdp.evaluate("adam", "tired=sleep,energetic=gym")
    assert round(read(healthy.values["tired"]), 2) == read("1823.14")


@pytest.mark.parametrize(
    ("gamma", "value", "move"), [("9/10", "3000163176590224/11398455810401165", "r"), (1, "240829268/362342525", "l")]
)
def test_the_grid(gamma, value, move):
    result = exactmdp.solve("grid-4x3", gamma=gamma)
    assert (result.values["11"], result.policy["21"]) == (Rational(value), move)
    assert exactmdp.iterate("grid-4x3", gamma=gamma, theta="1e-6").policy == result.policy
