"""Regions that were worked out by hand."""

from fractions import Fraction

import pytest
import sympy
from sympy import Rational, oo, sqrt

import exactmdp
from tests.solving.shorthand import model_of

gamma, p = exactmdp.gamma, sympy.Symbol("p")


def actions(result):
    return [region.policy["s"] for region in result.regions]


def detour(now, later, between):
    """Action a is worth now + later·γ², and b is worth between·γ."""
    return model_of(f"s.a: u ({now}); u: v (0); v: T ({later}); s.b: w (0); w: T ({between})")


def test_patience():
    result = exactmdp.solve(model_of("s.a: x (0); s.b: y (10); x: x (3); y: y (1)"))
    assert (result.thresholds, actions(result), result.blackwell["s"]) == ([Rational(5, 6)], ["b", "a"], "a")
    assert result.at_thresholds[0].optimal_actions["s"] == ["a", "b"]
    assert sympy.cancel(result.regions[1].values["s"] - 3 * gamma / (1 - gamma)) == 0


def test_an_irrational_threshold():
    result = exactmdp.solve(model_of("s.now: T (1); s.later: u (0); u: v (0); v: T (2)"))
    assert (result.thresholds, actions(result)) == ([sqrt(2) / 2], ["now", "later"])
    (point,) = result.to_dict()["thresholds"]
    assert (point["exact"], point["approx"]) == ("sqrt(2)/2", "0.70710678118654752440")


def test_a_policy_that_comes_back():
    result = exactmdp.solve(detour(2, 9, 9))
    assert (result.thresholds, actions(result)) == ([Rational(1, 3), Rational(2, 3)], ["a", "b", "a"])
    spans = exactmdp.evaluate(detour(2, 9, 9), "s=a").optimal_on
    assert [(span.start, span.end, span.closed) for span in spans] == [
        (0, Rational(1, 3), [True, True]),
        (Rational(2, 3), 1, [True, False]),
    ]
    assert spans[0].beaten_above == spans[1].beaten_below == {"state": "s", "action": "b"}


def test_a_touch_is_not_a_switch():
    result = exactmdp.solve(detour(1, 4, 4))
    assert (result.thresholds, actions(result), result.regions[0].optimal_actions["s"]) == ([], ["a"], ["a"])
    assert [(found.at, found.optimal_actions["s"]) for found in result.special_points] == [(Rational(1, 2), ["a", "b"])]
    (span,) = exactmdp.evaluate(detour(1, 4, 4), "s=b").optimal_on
    assert (span.start, span.end) == (Rational(1, 2), Rational(1, 2))


def test_a_touch_at_an_irrational_point():
    # The gap is (1 − 2γ²)².
    model = model_of("s.a: u (1); u: v (0); v: w (-4); w: x (0); x: T (4); s.b: T (0)")
    result = exactmdp.solve(model)
    assert actions(result) == ["a"]
    assert [(found.at, found.optimal_actions["s"]) for found in result.special_points] == [(sqrt(2) / 2, ["a", "b"])]


@pytest.mark.parametrize("width", [Fraction(1, 10**9), Fraction(1, 10**60)])
def test_a_very_narrow_region(width):
    low, high = Fraction(1, 3), Fraction(1, 3) + width
    result = exactmdp.solve(detour(low * high, 1, low + high))
    assert (result.thresholds, actions(result)) == ([low, high], ["a", "b", "a"])


def test_a_narrow_region_with_irrational_ends():
    result = exactmdp.solve(detour(Fraction(1, 4) - Fraction(2, 10**40), 1, 1))
    assert [sympy.expand((point - Rational(1, 2)) * 10**20) for point in result.thresholds] == [-sqrt(2), sqrt(2)]


def test_the_blackwell_policy_may_lie_past_the_range():
    model = model_of("s.a: T (1); s.b: u (0); u: T (1.000000000000000000000000000001)")
    result = exactmdp.solve(model, symbol="gamma=0..0.999")
    assert (actions(result), result.blackwell["s"]) == (["a"], "b")


def test_a_probability_as_the_symbol():
    model = model_of("s.safe: T (1); s.risk: p T (3), 1-p T (-1)", p="1/3")
    result = exactmdp.solve(model, gamma=1, symbol="p")
    assert [(r.start, r.end, r.policy["s"]) for r in result.regions] == [
        (0, Rational(1, 2), "safe"),
        (Rational(1, 2), 1, "risk"),
    ]


@pytest.mark.parametrize(("paid", "at_zero"), [(1, oo), (0, 0), (-1, -oo)])
def test_the_end_point_at_which_a_run_stops_ending(paid, at_zero):
    result = exactmdp.solve(model_of(f"s: p T (1), 1-p s ({paid})", p="1/2"), gamma=1, symbol="p")
    assert sympy.cancel(result.regions[0].values["s"] - 1 - paid * (1 - p) / p) == 0
    assert [(found.at, found.values["s"]) for found in result.special_points] == [(0, at_zero)]


def test_a_reward_that_turns_the_value_infinite():
    result = exactmdp.solve(model_of("s.stay: s (r); s.go: T (-1)", r=-1), gamma=1, symbol="r")
    assert [(r.start, r.end, r.values["s"]) for r in result.regions] == [(-oo, 0, -1), (0, oo, oo)]
    assert (result.at_thresholds[0].values["s"], result.at_thresholds[0].policy["s"]) == (0, "stay")


def test_a_policy_that_is_infinite_throughout_makes_one_region():
    result = exactmdp.solve(model_of("s.a: s (r); s.b: s (-r); s.c: s (1/2)", r=0), gamma=1, symbol="r")
    assert (result.thresholds, actions(result)) == ([], ["c"])


def test_the_range_stops_at_a_pole():
    result = exactmdp.solve(model_of("s.a: T (1/r); s.b: T (3)", r=1), gamma=1, symbol="r")
    assert [(r.start, r.end) for r in result.regions] == [(0, Rational(1, 3)), (Rational(1, 3), oo)]
    assert "divides by zero" in result.special_points[0].no_answer


def test_an_irrational_end_that_is_a_pole_has_no_answer():
    result = exactmdp.solve(model_of("s.a: T (1/(r^2-2)); s.b: T (3)", r=2), gamma="1/2", symbol="r").to_dict()
    assert ["no_answer" in found for found in result["special_points"]] == [True]


def test_an_irrational_end_that_changes_the_graph_is_stated():
    model = model_of("s.a: 1-2*p^2 T (1), 2*p^2 s (0); s.b: T (1/2)", p="1/2")
    result = exactmdp.solve(model, gamma=1, symbol="p").to_dict()
    assert "sqrt(2)/2" in [found["at"]["exact"] for found in result["special_points"]]


def test_a_tie_at_the_end_of_pieces_that_were_joined():
    # V_3 = max(γ, 2γ³), and V_2 = max(γ, 2γ²) has a threshold of its own before that.
    result = exactmdp.solve(model_of("s.a: s (0); s.b: G (0)") | {"terminal": {"G": 1}}, horizon=3, final=2)
    assert [(found.at, found.optimal_actions["s"]) for found in result.at_thresholds] == [(sqrt(2) / 2, ["a", "b"])]


def test_an_end_point_at_which_only_the_policy_fails():
    result = exactmdp.solve(model_of("s.a: p T (1), 1-p s (0); s.b: T (1)", p="1/2"), gamma=1, symbol="p")
    at_zero = [found for found in result.special_points if found.at == 0] or result.regions
    assert at_zero[0].policy["s"] == "b"


@pytest.mark.parametrize(("prize", "is_optimal"), [(1, True), (-1, False)])
def test_optimal_on_where_a_loop_is_free_at_an_irrational_point(prize, is_optimal):
    model = model_of(f"s.stay: s (r^2-2); s.go: T ({prize})", r=0)
    (span,) = exactmdp.evaluate(model, "s=go", gamma=1, symbol="r").optimal_on
    assert (span.start, span.end, span.closed) == (-sqrt(2), sqrt(2), [is_optimal, is_optimal])
