"""Ends of ranges, and points at which something else holds than nearby, solved by hand."""

import pytest

import exactmdp
from tests.solving.shorthand import model_of


def ranges(text, policy, **options):
    result = exactmdp.evaluate(model_of(text, r=0), policy, **options).to_dict()
    return [
        (
            span["from"]["exact"],
            span["to"]["exact"],
            span["closed"],
            *(span[side] and span[side]["action"] for side in ("beaten_below", "beaten_above")),
        )
        for span in result["optimal_on"]
    ]


@pytest.mark.parametrize("gamma", ["1/2", 1])
@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("low", ("-3", "-1", [True, True], None, "flat")),
        ("flat", ("-1", "1", [True, True], "low", "high")),
        ("high", ("1", "3", [True, True], "flat", None)),
        ("touch", ("1", "1", [True, True], "flat", "high")),
    ],
)
def test_the_range_of_a_policy_and_who_beats_it_at_each_end(gamma, action, expected):
    text = "s.low: T (-r); s.flat: T (1); s.high: T (r); s.touch: T ((1 + r)/2)"
    assert ranges(text, {"s": action}, gamma=gamma, symbol="r=-3..3") == [expected]


def test_a_range_of_the_discount_is_open_at_one():
    assert ranges("s.now: T (1); s.later: u (0); u: T (2)", "s=later", symbol="gamma") == [
        ("1/2", "1", [True, False], "now", None)
    ]


def test_a_range_that_ends_where_a_total_turns_infinite():
    # Staying is worth −∞, 0 or +∞, so going is best up to r = 0 and at it.
    text = "s.stay: s (r); s.go: T (1)"
    assert ranges(text, "s=go", gamma=1, symbol="r=-1..1") == [("-1", "0", [True, True], None, "stay")]
    assert ranges(text, "s=stay", gamma=1, symbol="r=1..2") == [("1", "2", [True, True], None, None)]


def test_a_switch_in_one_state_is_a_threshold():
    text = "x.a: T (1); x.b: T (r); y.a: T (2); y.b: T (2)"
    result = exactmdp.solve(model_of(text, r=0), gamma=1, symbol="r").to_dict()
    assert [region["optimal_actions"] for region in result["regions"]] == [
        {"x": [action], "y": ["a", "b"]} for action in "ab"
    ]
    assert [point["optimal_actions"]["x"] for point in result["at_thresholds"]] == [["a", "b"]]


@pytest.mark.parametrize("gamma", ["1/2", 1])
def test_a_range_holds_its_irrational_end_only_if_every_state_is_right_there(gamma):
    text, options = "s.a: T (r^2); s.b: T (2); y.a: T (1); y.b: T (0)", {"gamma": gamma, "symbol": "r=0..2"}
    assert ranges(text, "s=a,y=a", **options) == [("sqrt(2)", "2", [True, True], "b", None)]
    assert ranges(text, "s=a,y=b", **options) == []


def test_a_loop_that_is_free_at_one_irrational_point():
    # Staying is worth −∞ below √2, 0 at it and +∞ above, so going is not optimal at √2.
    text, options = "s.stay: s (r^2 - 2); s.go: T (-1)", {"gamma": 1, "symbol": "r=0..2"}
    assert ranges(text, "s=go", **options) == [("0", "sqrt(2)", [True, False], None, "stay")]
    (point,) = exactmdp.solve(model_of(text, r=0), **options).to_dict()["at_thresholds"]
    assert (point["policy"], point["values"]["s"]) == ({"s": "stay"}, "0")


def test_a_mix_is_beaten_on_each_side_by_its_better_half():
    found = ranges("s.a: T (0); s.b: T (r)", {"s": {"a": "1/2", "b": "1/2"}}, gamma="1/2", symbol="r")
    assert found == [("0", "0", [True, True], "a", "b")]


@pytest.mark.parametrize("options", [{"gamma": "1/2"}, {"gamma": 1}, {"gamma": 1, "horizon": 1}])
def test_the_only_special_point_is_where_an_action_touches_the_best(options):
    model = model_of("s.a: T (0); s.b: T (-(r^2 - 2)^2)", r=0)
    (point,) = exactmdp.solve(model, symbol="r=0..2", **options).to_dict()["special_points"]
    assert (point["at"]["exact"], point["optimal_actions"]) == ("sqrt(2)", {"s": ["a", "b"]})


def test_a_tie_at_a_discount_of_one_counts_only_with_a_horizon():
    model = model_of("s.now: T (1); s.later: u (0); u: T (1)")
    assert exactmdp.solve(model).to_dict()["special_points"] == []
    result = exactmdp.solve(model, horizon=2).to_dict()
    assert [point["at"]["exact"] for point in result["special_points"]] == ["1"]
    assert "blackwell" not in result


def test_the_blackwell_policy_is_found_beyond_the_range():
    # a leads b by (1 − γ)(2γ − 1), so it wins between 1/2 and 1 and nowhere else.
    model = model_of("s.a: u (-1); s.b: T (0); u: v (3); v: T (-2)")
    result = exactmdp.solve(model, symbol="gamma=0..1/4").to_dict()
    assert (result["regions"][0]["policy"]["s"], result["blackwell"]["s"]) == ("b", "a")


def test_only_the_end_at_which_a_formula_fails_is_an_exception():
    def exceptions(text):
        return exactmdp.evaluate(model_of(text, p="1/2"), gamma=1, symbol="p").to_dict()["special_points"]

    (endless,) = exceptions("s: p T (1), 1 - p s (1)")
    assert (endless["at"]["exact"], endless["values"]["s"]) == ("0", "inf")
    (swinging,) = exceptions("x: p T (0), 1 - p y (1); y: x (-1)")
    assert swinging["at"]["exact"] == "0" and "no limit" in swinging["no_answer"]
    assert exceptions("s: p s (1), 1 - p x (1); x: x (1)") == []


@pytest.mark.parametrize(
    ("symbol", "ends"), [("p=..1/4", ["0", "1/4"]), ("p=1/4..", ["1/4", "1"]), ("p=−inf..inf", ["0", "1"])]
)
def test_an_end_that_is_left_open_is_the_furthest_that_the_model_allows(symbol, ends):
    model = model_of("s: p T (1), 1 - p T (0)", p="1/2")
    (region,) = exactmdp.solve(model, gamma=1, symbol=symbol).to_dict()["regions"]
    assert [region["from"]["exact"], region["to"]["exact"]] == ends


def test_the_chances_in_a_policy_bound_their_parameter():
    found = ranges("s.a: T (1); s.b: T (1)", {"s": {"a": "r", "b": "1 - r"}}, gamma="1/2", symbol="r")
    assert found == [("0", "1", [True, True], None, None)]


def test_the_upper_end_is_judged_by_the_last_region():
    text, options = "s.a: T (1); s.b: T (r)", {"gamma": "1/2", "symbol": "r=0..2"}
    assert exactmdp.solve(model_of(text, r=0), **options).to_dict()["special_points"] == []
