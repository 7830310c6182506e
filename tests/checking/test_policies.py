from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactmdp
from tests.checking.helpers import causes, claims, is_right, verdicts
from tests.models import models
from tests.solving.shorthand import model_of

FREE_LOOP = model_of("r.on: s (0); r.off: T (0); s.stay: s (0); s.go: T (1)")
PATIENCE = model_of("s.a: x (0); s.b: y (10); x: x (3); y: y (1)")
# Both loops earn 1 a step, so every policy is optimal on average.
TWO_WAYS = model_of("s.a: x (0); s.b: y (2); x: s (2); y: s (0)")


def test_any_tied_action_or_mix_of_them_is_right():
    model = model_of("s.a: T (0.3); s.b: u (0.1); s.c: T (0); u: T (0.2)")
    for choice in ["a", "b", ["a", "b"], {"a": "1/3", "b": "2/3"}]:
        assert is_right(model, {"gamma": 1}, policy={"s": choice})
    assert not is_right(model, {"gamma": 1}, policy={"s": {"a": 0.9, "c": 0.1}})
    assert is_right(model, {"gamma": 1}, optimal_actions={"s": ["b", "a"]})
    assert not is_right(model, {"gamma": 1}, optimal_actions={"s": "a"})


def test_a_greedy_policy_that_does_not_attain_the_values_is_wrong_only_in_its_loop():
    assert verdicts(FREE_LOOP, {"gamma": 1}, policy="r=on,s=stay") == ["exact", "wrong"]
    assert "greedy" in causes(FREE_LOOP, {"gamma": 1}, policy={"s": "stay"})
    assert is_right(FREE_LOOP, {"gamma": 1}, policy={"s": {"stay": 0.5, "go": 0.5}})
    assert is_right(FREE_LOOP, {"gamma": 1}, policy={"r": "on"})


def test_a_suboptimal_policy_gets_its_deviation_and_its_loss():
    # At γ = 1/2, a is worth 3 and b is worth 11.
    (claim,) = claims(PATIENCE, {"gamma": 0.5}, policy={"s": "a"})
    assert (claim.claimed, claim.exact) == ("a", "b")
    assert "is worth 3, not 11, so it loses 8" in claim.causes[0]


def test_at_average_reward_a_policy_need_only_have_the_best_gain():
    model = model_of("s.a: x (0); s.b: x (5); s.c: y (9); x: x (3); y: y (1)")
    assert [is_right(model, {"average": True}, policy={"s": action}) for action in "abc"] == [True, True, False]


def test_with_a_symbol_a_policy_must_be_optimal_throughout():
    assert is_right(PATIENCE, {"symbol": "gamma=5/6..1"}, policy={"s": "a"})
    assert "γ from 0 to 5/6" in causes(PATIENCE, {"symbol": "gamma"}, policy={"s": "a"})
    assert is_right(PATIENCE, {"symbol": "gamma=0..1/2"}, blackwell={"s": "a"})
    assert not is_right(PATIENCE, {}, blackwell={"s": "b"})


def test_horizons_and_iterates():
    # With n steps to go, a is worth 3(n − 1) and b is worth 9 + n.
    def best(**question):
        return [action for action in "ab" if is_right(PATIENCE, {"gamma": 1, **question}, policy={"s": action})]

    assert [best(horizon=n) for n in (5, 6, 7)] == [["b"], ["a", "b"], ["a"]]
    assert [best(sweeps=k) for k in (4, 5, 6, 7)] == [["b"], ["a", "b"], ["a", "b"], ["a"]]


def test_the_policy_claimed_of_a_given_policy_is_its_improvement():
    assert is_right("racing-car", {"policy": "careful"}, policy={"cool": "fast", "warm": "slow"})
    assert not is_right("racing-car", {"policy": "careful"}, policy="careful")


def test_rounds_of_policy_iteration():
    rounds = [
        {"policy": {"cool": "slow", "warm": "slow"}, "values": [2, 2], "q": {"cool": [2, 3]}},
        {"policy": {"cool": "fast"}, "values": [3.5, 2.5]},
    ]
    assert is_right("racing-car", {"start": "careful"}, rounds=rounds)
    assert is_right("racing-car", {"start": "careful"}, rounds=2)
    assert "exact" not in verdicts("racing-car", {"start": "careful"}, rounds=rounds[1:])


def test_regions():
    late = {"from": "0.833", "to": 1, "policy": {"s": "a"}, "values": {"s": "3γ/(1 - γ)"}}
    assert verdicts(PATIENCE, {}, regions=[late]) == ["rounded", "exact", "exact", "exact"]
    assert verdicts(PATIENCE, {}, regions=[{"policy": {"s": "a"}}, {"policy": {"s": "a"}}]) == ["wrong", "exact"]
    assert is_right(PATIENCE, {}, regions=exactmdp.solve(PATIENCE).to_dict()["regions"])


@pytest.mark.parametrize(
    ("claimed", "expected"),
    [
        ({"bias": ["-1/2", "1/2", "-3/2"]}, True),
        ({"bias": ["1/2", "3/2", "-1/2"]}, True),
        ({"bias": ["1/2", "1/2", "-1/2"]}, False),
        ({"steady_state": ["1/2", "1/2", 0]}, True),
        ({"steady_state": ["1/2", 0, "1/2"]}, True),
        ({"steady_state": ["1/2", "1/4", "1/4"]}, True),
        ({"steady_state": ["1/2", "1/2", "1/2"]}, False),
        ({"occupancy": {"s": {"a": "1/2", "b": 0}}}, True),
        ({"occupancy": {"s": {"a": 0, "b": "1/2"}}}, True),
        ({"occupancy": {"s": {"a": "0.17", "b": "0.33"}, "y": {"go": "1/3"}}}, True),
        ({"occupancy": {"s": {"a": "1/2", "b": "1/2"}}}, False),
    ],
)
def test_any_optimal_solution_is_right_where_policies_tie(claimed, expected):
    assert is_right(TWO_WAYS, {"average": True}, **claimed) == expected


def test_a_feasible_x_that_is_not_optimal_is_wrong():
    model = model_of("s.a: T (1); s.b: T (1); s.c: T (0)")
    assert is_right(model, {"gamma": 0.5}, occupancy={"s": ["1/4", "3/4", 0]}, objective=1)
    assert not is_right(model, {"gamma": 0.5}, occupancy={"s": ["1/4", "1/4", "1/2"]})


@settings(max_examples=40)
@given(models(max_states=3, max_actions=2), st.sampled_from([{"gamma": "1/2"}, {"gamma": 1}, {"average": True}]))
def test_a_policy_is_right_just_when_it_attains_the_optimum(model, question):
    mdp, quantity = exactmdp.load(model), "gain" if "average" in question else "values"

    def worth(ask, *policy):
        try:
            return ask(mdp, *policy, **question).to_dict()[quantity]
        except exactmdp.NoAnswerError:
            return None

    if optimum := worth(exactmdp.solve):
        policies = [dict(zip(mdp.actions, plan, strict=True)) for plan in product(*mdp.actions.values())]
        found = exactmdp.check(mdp, [{"policy": policy} for policy in policies], **question).claims
        for number, policy in enumerate(policies):
            accepted = all(claim.verdict == "exact" for claim in found if claim.entry == number)
            assert accepted == (worth(exactmdp.evaluate, policy) == optimum)


def test_a_bias_may_be_that_of_the_mixed_policy_that_is_claimed_with_it():
    # An even mix pays 1 in s, which is the gain, so h(s) = 0, h(x) = 1 and h(y) = −1.
    assert is_right(TWO_WAYS, {"average": True}, policy={"s": {"a": 0.5, "b": 0.5}}, bias=[0, 1, -1])
    assert not is_right(TWO_WAYS, {"average": True}, bias=[0, 1, -1])


def test_a_bias_may_be_that_of_any_policy_with_the_best_gain():
    model = model_of("s.a: x (0); s.b: x (5); x: x (3)")
    assert [is_right(model, {"average": True}, bias=[h, 0]) for h in (-3, 2, 0)] == [True, True, False]


def test_the_steady_state_of_a_worse_policy_is_wrong_even_beside_that_policy():
    model, shares = model_of("s.a: s (1); s.b: x (0); x: s (0); z: z (0)"), {"s": "1/2", "x": "1/2"}
    assert verdicts(model, {"average": True}, steady_state=shares) == ["wrong"] * 2
    assert verdicts(model, {"average": True}, policy={"s": "b"}, steady_state=shares) == ["wrong"] * 3


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (["1/4", "1/4", "1/2", 0], True),
        (["0.33", "0.33", "0.33", 0], True),
        (["0.34", "0.34", "0.33", 0], True),
        (["0.34", "0.34", "0.34", 0], False),
        (["1/4", "1/4", "1/4", "1/4"], False),
        ([1, 1, -1, 0], False),
        (["inf", 0, 0, 0], False),
    ],
)
def test_a_mixed_x_with_a_negative_objective_and_rounded_entries(x, expected):
    model = model_of("s.a: T (-1); s.b: T (-1); s.c: T (-1); s.d: T (-2)")
    assert is_right(model, {"gamma": 0.5}, occupancy={"s": x}) == expected


def test_with_a_discount_a_mix_is_wrong_if_any_part_of_it_is():
    (claim,) = claims(PATIENCE, {"gamma": 0.5}, policy={"s": {"a": 0.1, "b": 0.9}})
    assert claim.verdict == "wrong"
    assert "greedy" not in claim.causes[0]


def test_each_round_has_its_own_policy_and_the_last_may_be_repeated():
    def marked(*actions):
        rounds = [{"policy": {"s": action}} for action in actions]
        return verdicts(PATIENCE, {"gamma": 0.5, "start": "s=a"}, rounds=rounds)

    assert marked("a", "b", "b") == ["exact"] * 3
    assert marked("b", "a") == ["wrong"] * 2


def test_the_blackwell_policy_is_that_of_the_last_of_three_regions():
    # The actions are worth 3, 2 + 4γ and 7γ: the switches are at 1/4 and 2/3.
    model = model_of("s.a: T (3); s.b: u (2); s.c: v (0); u: T (4); v: T (7)")
    assert [is_right(model, {}, blackwell={"s": action}) for action in "abc"] == [False, False, True]
    assert verdicts(model, {}, regions=[{"policy": {"s": action}} for action in "abcc"]) == ["exact"] * 4
    assert claims(model, {}, thresholds=[])[0].exact == "1/4"


def test_optimal_actions_must_hold_on_the_whole_range_and_may_be_read_from_v_or_q():
    assert not any(is_right(PATIENCE, {"symbol": "gamma"}, optimal_actions={"s": action}) for action in "ab")
    # After five sweeps, Q_5 prefers b, and looking ahead to V_5 the two tie.
    for named, expected in [(["b"], True), (["a", "b"], True), (["a"], False)]:
        assert is_right(PATIENCE, {"gamma": 1, "sweeps": 5}, optimal_actions={"s": named}) == expected
