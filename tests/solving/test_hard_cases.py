"""Small models on which other tools go wrong. Every answer was worked out by hand."""

import pytest

import exactmdp
from exactmdp.errors import NoAnswerError
from tests.solving.oracle import read
from tests.solving.shorthand import model_of

TWO_STATES = "x: 1/2 x (1), 1/2 y (1); y: 1/4 x (2), 3/4 y (2)"


def solved(text, **options):
    return exactmdp.solve(model_of(text), **options).to_dict()


def test_a_tie_that_floats_break():
    result = solved("s.a: T (0.3); s.b: u (0.1); u.c: T (0.2)", gamma=1, start="s=b")
    assert (result["values"]["s"], result["optimal_actions"]["s"]) == ("3/10", ["a", "b"])
    assert [each["policy"]["s"] for each in result["rounds"]] == ["b"]


@pytest.mark.parametrize("start", [None, "first", "second"])
@pytest.mark.parametrize(
    ("first", "second", "value", "action", "tied"),
    [
        pytest.param("s (-1)", "1/2 s (-1), 1/2 T (-1)", "-2", "second", ["second"], id="never ends"),
        pytest.param("s (0)", "T (1)", "1", "second", ["first", "second"], id="free loop"),
        pytest.param("s (0)", "T (-1)", "0", "first", ["first"], id="free loop worth keeping"),
        pytest.param("s (1)", "T (5)", "inf", "first", ["first"], id="unbounded"),
    ],
)
def test_loops_with_no_discount(first, second, value, action, tied, start):
    result = solved(f"s.first: {first}; s.second: {second}", gamma=1, start=start and {"s": start})
    assert (result["values"]["s"], result["policy"]["s"], result["optimal_actions"]["s"]) == (value, action, tied)


@pytest.mark.parametrize(("paid", "value"), [(-1, "-inf"), (0, "0"), (1, "inf")])
def test_the_worth_of_staying_for_ever(paid, value):
    result = exactmdp.evaluate(model_of(f"s.stay: s ({paid}); s.go: T (1)"), "s=stay", gamma=1).to_dict()
    assert result["q"]["s"] == {"stay": value, "go": "1"}
    assert result["values"]["s"] == value


def test_a_sum_with_no_limit_names_the_cycle():
    with pytest.raises(NoAnswerError, match=r"x → y → x.*oscillates.*--average"):
        solved("x: y (1); y: x (-1)", gamma=1)


def test_an_iterate_is_not_the_value():
    assert solved(TWO_STATES, gamma="9/10")["values"] == {"x": "490/31", "y": "530/31"}
    result = exactmdp.iterate(model_of(TWO_STATES), gamma="9/10", theta="0.01")
    assert 0 < read("490/31") - result.values["x"] <= result.distance <= result.error_bound < read("0.09")


@pytest.mark.parametrize(("in_place", "value"), [(False, "0"), (True, "1/2")])
def test_sweep_order(in_place, value):
    result = exactmdp.iterate(model_of("u: T (1); s: u (0)"), gamma="1/2", sweeps=1, in_place=in_place)
    assert result.to_dict()["values"]["s"] == value


def test_a_periodic_chain():
    result = solved("x: y (2); y: x (0)", average=True)
    assert (result["gain"], result["bias"]) == ({"x": "1", "y": "1"}, {"x": "1/2", "y": "-1/2"})


def test_several_closed_classes():
    result = solved("s: 1/2 x (0), 1/2 y (0); x: x (1); y: y (3)", average=True)
    assert result["gain"] == {"s": "2", "x": "1", "y": "3"}


@pytest.mark.parametrize(("paid", "prize", "value"), [(-1, 10, 4), ("-1 + 10", 0, 9), (10, 0, 10)])
def test_reward_timing(paid, prize, value):
    model = model_of(f"s: G ({paid})") | {"terminal": {"G": prize}}
    assert exactmdp.solve(model, gamma="1/2").values["s"] == value


def test_a_repeated_successor():
    assert solved("s.a: 1/3 s (-1), 1/3 s (-7), 1/3 T (2)", gamma="1/2")["values"]["s"] == "-3"


def test_long_numbers_are_whole_in_json():
    model = model_of("s: s (1)")
    numerator, denominator = exactmdp.iterate(model, gamma="0.99", sweeps=2500).to_dict()["values"]["s"].split("/")
    # The value is (100²⁵⁰⁰ − 99²⁵⁰⁰) / 100²⁴⁹⁹.
    assert denominator == "1" + "00" * 2499
    assert len(numerator) == 5000
    assert int(numerator[-4000:]) == -(99**2500) % 10**4000
