"""Answers as books and courses print them. A decimal is checked to the digits shown."""

from fractions import Fraction

import pytest
import sympy

import exactmdp
from tests.solving.oracle import read
from tests.solving.shorthand import model_of

gamma = exactmdp.gamma


def assert_printed(numbers, printed):
    numbers = numbers.values() if hasattr(numbers, "values") else numbers
    for number, text in zip(numbers, printed.split(), strict=True):
        slack = Fraction(1, 2 * 10 ** len(text.partition(".")[2])) if "." in text else 0
        assert text == "_" or abs(number - sympy.Rational(text)) <= slack


def is_same(ours, theirs):
    return sympy.cancel(ours - theirs) == 0


def four_by_three(paid, step="r"):
    slip = {"forward": "0.8", "left": "0.1", "right": "0.1"}
    grid = {"map": [". . . +1", ". # . -1", ". . . ."], "reward": step, "paid": paid, "slip": slip}
    return {"parameters": {"r": "-0.04"}, "grid": grid}


def moves(result):
    return "".join(action[0] for action in result.policy.values())


def test_russell_and_norvigs_third_edition():
    world = four_by_three("in cell")
    result = exactmdp.solve(world, gamma=1)
    assert_printed(result.values, "0.812 0.868 0.918 1 0.762 0.660 -1 0.705 0.655 0.611 0.388")
    assert moves(result) == "rrruuulll"
    assert moves(exactmdp.solve(world, gamma="9/10")) == "rrruuurul"
    assert moves(exactmdp.solve(world, gamma="9/10", set="r=-2")) == "rrrurrrru"


@pytest.mark.parametrize("paid", ["in cell", "on entry"])
def test_the_eight_thresholds_in_the_step_reward(paid):
    thresholds = exactmdp.solve(four_by_three(paid), gamma=1, symbol="r=-3..0").thresholds
    assert thresholds[0] == sympy.Rational(-40888, 24785)
    assert_printed(thresholds, "-1.6497 _ -0.7311 -0.4526 -0.0850 _ _ -0.0221")


def test_russell_and_norvigs_fourth_edition():
    values = exactmdp.solve(four_by_three("on entry"), gamma=1).values
    assert_printed(values, "0.8516 0.9078 0.9578 0 0.8016 0.7003 0 0.7453 0.6953 0.6514 0.4279")


def test_the_101_by_3_world():
    def row(name, sign):
        rest = "; ".join(f"{name}{i}: {f'{name}{i + 1}' if i < 101 else 'T'} ({-sign})" for i in range(2, 102))
        return f"start.{name}: {name}1 (0); {name}1: {name}2 ({50 * sign}); {rest}"

    world = model_of(f"{row('up', 1)}; {row('down', -1)}")
    going_up = 50 * gamma - gamma**2 * (1 - gamma**100) / (1 - gamma)
    assert is_same(exactmdp.evaluate(world, "start=up").values["start"], going_up)
    result = exactmdp.solve(world)
    assert [region.policy["start"] for region in result.regions] == ["up", "down"]
    assert is_same(result.regions[1].values["start"], -going_up)
    (point,) = result.to_dict()["thresholds"]
    assert_printed([root := Fraction(point["approx"])], "0.9844")
    assert point["exact"] is None
    assert "gamma**100" in point["polynomial"]
    half_unit = Fraction(1, 2 * 10**20)
    assert going_up.subs(gamma, root - half_unit) > 0 > going_up.subs(gamma, root + half_unit)


@pytest.mark.parametrize(
    ("sweeps", "printed"),
    [
        (1, "0 0 0 1 0 0 -1 0 0 0 0 0"),
        (2, "0 0 0.72 1 0 0 -1 0 0 0 0 0"),
        (3, "0 0.52 0.78 1 0 0.43 -1 0 0 0 0 0"),
        (100, "0.64 0.74 0.85 1 0.57 0.57 -1 0.49 0.43 0.48 0.28 0"),
    ],
)
def test_berkeleys_grid(sweeps, printed):
    assert_printed(exactmdp.iterate(four_by_three("on exit", 0), gamma="0.9", sweeps=sweeps).values, printed)


def test_berkeleys_racing_car():
    car = model_of(
        "cool.slow: cool (1); cool.fast: 1/2 cool (2), 1/2 warm (2); "
        "warm.slow: 1/2 cool (1), 1/2 warm (1); warm.fast: T (-10)"
    )
    for discount, sweeps, printed in [
        ("1/2", 1, "2 1 0"),
        ("1/2", 2, "11/4 7/4 0"),
        (1, 2, "7/2 5/2 0"),
        (1, 3, "5 4 0"),
    ]:
        assert_printed(exactmdp.iterate(car, gamma=discount, sweeps=sweeps).values, printed)
    assert_printed(exactmdp.evaluate(car, "cool=slow,warm=slow", gamma="1/2").values, "2 2 0")


def test_stanfords_dice_game():
    game = model_of("in.stay: 2/3 in (4), 1/3 T (4); in.quit: T (10)")
    assert [exactmdp.evaluate(game, {"in": a}, gamma=1).values["in"] for a in ("stay", "quit")] == [12, 10]
    assert exactmdp.solve(game, gamma=1).policy == {"in": "stay"}
    assert is_same(exactmdp.evaluate(game, "in=stay").values["in"], 4 / (1 - 2 * gamma / 3))


@pytest.mark.parametrize(
    ("horizon", "printed", "order"),
    [(1, "0 5 6 5", "0"), (2, "2 25/4 10 21/2", "2"), (3, "67/16 129/16 194/16 227/16", "3")],
)
def test_putermans_inventory(horizon, printed, order):
    def month(stock, ordered):
        """An order costs 4 and 2 a unit, holding 1 a unit, and a sale brings 8."""
        held, cost = stock + ordered, 4 + 2 * ordered if ordered else 0
        demands = enumerate(["1/4", "1/2", "1/4"])
        return [{"to": max(held - d, 0), "p": p, "reward": 8 * min(held, d) - held - cost} for d, p in demands]

    shop = {"states": {stock: {n: month(stock, n) for n in range(4 - stock)} for stock in range(4)}}
    result = exactmdp.solve(shop, gamma=1, horizon=horizon)
    assert_printed(result.values, printed)
    assert list(result.policy.values()) == [order, "0", "0", "0"]


def test_putermans_two_states():
    model = model_of("s1.wait: 1/2 s1 (5), 1/2 s2 (5); s1.leave: s2 (10); s2: s2 (-1)")
    result = exactmdp.solve(model)
    assert result.thresholds == [sympy.Rational(10, 11)]
    assert is_same(result.regions[0].values["s1"], (10 - 11 * gamma) / (1 - gamma))
    assert is_same(result.regions[1].values["s1"], (10 - 11 * gamma) / ((2 - gamma) * (1 - gamma)))
    assert is_same(result.regions[1].values["s2"], -1 / (1 - gamma))
    assert_printed(exactmdp.evaluate(model, "s1=leave", gamma="0.95").values, "-9 -20")
    iterates = exactmdp.iterate(model, gamma="0.95", sweeps=162).iterates
    assert_printed(
        [value for k in (2, 3, 10, 40, 162) for value in iterates[k].values.values()],
        "9.275000 -1.950000 8.479375 -2.852500 3.402783 -8.025261 -6.001185 -17.429757 -8.5665053 -19.99507673",
    )


def test_pymdptoolboxs_forest():
    forest = model_of(
        "0.wait: 0.1 0 (0), 0.9 1 (0); 0.cut: 0 (0); 1.wait: 0.1 0 (0), 0.9 2 (0); 1.cut: 0 (1); "
        "2.wait: 0.1 0 (4), 0.9 2 (4); 2.cut: 0 (2)"
    )
    for options, printed, policy in [
        ({"gamma": "0.9"}, "26.244000000 29.484000000 33.484000000", "www"),
        ({"gamma": "0.96"}, "74.649600000 78.105600000 82.105600000", "www"),
        ({"gamma": "0.9", "horizon": 3}, "2.6973 5.9373 9.9373", "www"),
        ({"gamma": "0.9", "horizon": 2}, "0.81 3.24 7.24", "www"),
        ({"gamma": "0.9", "horizon": 1}, "0 1 4", "wcw"),
    ]:
        assert_printed((result := exactmdp.solve(forest, **options)).values, printed)
        assert moves(result) == policy
    cutting = exactmdp.evaluate(forest, "0=wait,1=cut,2=wait", gamma="0.9")
    assert_printed(cutting.values, "4.47513812155 5.02762430939 23.1724338470")
    result = exactmdp.solve(forest, average=True)
    assert (set(map(read, result.gain.values())), moves(result)) == ({read("3.24")}, "www")


def test_silvers_student():
    student = model_of(
        "FB.browse: FB (-1); FB.quit: C1 (0); C1.browse: FB (-1); C1.study: C2 (-2); C2.sleep: T (0); "
        "C2.study: C3 (-2); C3.study: T (10); C3.pub: 0.2 C1 (1), 0.4 C2 (1), 0.4 C3 (1)"
    )
    assert_printed(exactmdp.evaluate(student, "uniform", gamma=1).values, "-2.3 -1.3 2.7 7.4 0")
    assert_printed(exactmdp.solve(student, gamma=1).values, "6 6 8 10 0")


def test_sutton_and_bartos_four_by_four():
    rows = ["0 . . .", ". . . .", ". . . .", ". . . 0"]
    world = {"discount": 1, "grid": {"map": rows, "reward": -1, "paid": "in cell", "names": "{n}"}}

    def symmetric(half):
        return " ".join([half, *reversed(half.split())])

    iterates = exactmdp.iterate(world, policy="uniform", sweeps=10).iterates
    assert_printed(iterates[1].values, symmetric("0 -1 -1 -1 -1 -1 -1 -1"))
    assert_printed(iterates[2].values, symmetric("0 -1.7 -2.0 -2.0 -1.7 -2.0 -2.0 -2.0"))
    assert_printed(iterates[3].values, symmetric("0 -2.4 -2.9 -3.0 -2.4 -2.9 -3.0 -2.9"))
    assert_printed(iterates[10].values, symmetric("0 -6.1 -8.4 -9.0 -6.1 -7.7 -8.4 -8.4"))
    result = exactmdp.evaluate(world, "uniform")
    assert_printed(result.values, symmetric("0 -14 -20 -22 -14 -18 -20 -20"))
    assert (result.q["11"]["down"], result.q["7"]["down"]) == (-1, -15)


def test_sutton_and_bartos_five_by_five():
    rows = [". A . B .", ". . . . .", ". . . b .", ". . . . .", ". a . . ."]
    cells = {"A": {"jump": "a", "reward": 10}, "B": {"jump": "b", "reward": 5}}
    world = {"discount": "0.9", "grid": {"map": rows, "cells": cells, "bump": -1, "names": "{n}"}}
    assert_printed(
        exactmdp.evaluate(world, "uniform").values,
        """3.3 8.8 4.4 5.3 1.5   1.5 3.0 2.3 1.9 0.5   0.1 0.7 0.7 0.4 -0.4
        -1.0 -0.4 -0.4 -0.6 -1.2   -1.9 -1.3 -1.2 -1.4 -2.0""",
    )
    assert_printed(
        exactmdp.solve(world).values,
        """22.0 24.419 22.0 19.4 17.5   19.8 22.0 19.8 17.8 16.0   17.8 19.8 17.8 16.0 14.4
        16.0 17.8 16.0 14.4 13.0   14.4 16.0 14.4 13.0 11.7""",
    )
    for region in exactmdp.solve(world, symbol="gamma=0.89..0.91").regions:
        assert is_same(region.values["1"], 10 / (1 - gamma**5))


def test_sutton_and_bartos_two_loops():
    model = model_of("top.left: L (1); top.right: R (0); L: top (0); R: top (2)")
    assert is_same(exactmdp.evaluate(model, "top=left").values["top"], 1 / (1 - gamma**2))
    assert is_same(exactmdp.evaluate(model, "top=right").values["top"], 2 * gamma / (1 - gamma**2))
    assert exactmdp.solve(model).thresholds == [sympy.Rational(1, 2)]
