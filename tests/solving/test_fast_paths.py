"""The ways taken for large models give what the plain ones do, also where floats fail."""

from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactmdp
from exactmdp.answers import stationary
from exactmdp.solvers import shortcuts
from tests.models import discounts, models
from tests.solving.large import random_model
from tests.solving.oracle import Oracle, read

TINY = Fraction(1, 10**30)
PAYOFFS = {
    "plain": (0, 1, 2, -1),
    "all tied": (1,),
    "near ties": (1, 1 + TINY, 1 - TINY),
    "overflow": (10**400, 10**400 + 1, -(10**400)),
    "overflow in the sum": (10**308, 10**308 + 1, -(10**308)),
    "underflow": (0, TINY**15, -(TINY**15)),
}
ALMOST_ONE = 1 - Fraction(1, 10**21)


def quickly(model, **options):
    """A model small enough to have its rounds shown takes no shortcut, unless no steps are asked for."""
    return exactmdp.solve(model, steps="none", **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("payoffs", PAYOFFS)
@pytest.mark.parametrize("gamma", [Fraction(9, 10), ALMOST_ONE], ids=["0.9", "almost 1"])
@pytest.mark.parametrize("acyclic", [False, True], ids=["float guess", "backward induction"])
def test_a_large_model_has_the_exact_optimum(payoffs, gamma, acyclic):
    word = "cost" if gamma == ALMOST_ONE else "reward"
    model = random_model(26, actions=16, acyclic=acyclic, payoffs=PAYOFFS[payoffs], word=word)
    oracle, result = Oracle(model), quickly(model, gamma=gamma).to_dict()
    assert oracle.is_fixed_point(values := read(result["values"]), gamma)
    assert result["optimal_actions"] == oracle.best_actions(oracle.q(values, gamma))
    assert all(action in result["optimal_actions"][state] for state, action in result["policy"].items())
    plain = exactmdp.solve(model, gamma=gamma, start=dict.fromkeys(model["states"], "a0"))
    assert dict(plain.values) == values


@pytest.mark.parametrize("payoffs", ["plain", "near ties", "overflow"])
@pytest.mark.parametrize("options", [{"gamma": 1}, {"average": True}], ids=["total", "average"])
@pytest.mark.parametrize("shape", [{"islands": 3}, {"acyclic": True}], ids=["islands", "acyclic"])
def test_a_large_model_with_no_discount(payoffs, options, shape):
    model, key = (
        random_model(26, actions=16, payoffs=PAYOFFS[payoffs], **shape),
        "gain" if "average" in options else "values",
    )
    plain = exactmdp.solve(model, start=dict.fromkeys(model["states"], "a0"), **options)
    assert dict(quickly(model, **options)[key]) == dict(plain[key])


@given(models(), discounts | st.sampled_from([ALMOST_ONE, 1, "average"]))
def test_the_shortcuts_are_right_on_small_models_too(model, gamma):
    oracle, options = Oracle(model), {"average": True} if gamma == "average" else {"gamma": gamma}
    with patch("exactmdp.answers.stationary.TEXTBOOK_PAIRS", 0):
        if (optimum := oracle.optimum(gamma)) is None:
            with pytest.raises(exactmdp.NoAnswerError):
                quickly(model, **options)
        else:
            result = quickly(model, **options).to_dict()
            assert read(result.get("gain") or result["values"]) == optimum == oracle.worth(result["policy"], gamma)


@pytest.mark.parametrize(("acyclic", "shortcut"), [(True, "backward_induction"), (False, "float_guess")])
def test_these_tests_do_reach_the_shortcuts(acyclic, shortcut):
    model = random_model(26, actions=16, acyclic=acyclic)
    with patch.object(stationary, shortcut, wraps=getattr(shortcuts, shortcut)) as spy:
        quickly(model, gamma="1/2")
    spy.assert_called_once()


def test_the_rounds_of_a_large_model_end_in_its_optimum():
    model = random_model(26, actions=16, successors=1, payoffs=(0, 0, 0, 0, 0, 0, 0, 1))
    result = quickly(model, gamma="1/2")
    assert dict(result.rounds[-1].values) == dict(result.values)


@pytest.mark.parametrize(("size", "successors"), [(300, 1), (150, 2), (60, 5), (30, 30)])
def test_sparse_and_dense_systems(size, successors):
    model = random_model(size, actions=1, successors=successors)
    oracle = Oracle(model)
    for gamma in (Fraction(9, 10), ALMOST_ONE if size < 100 else 0):
        assert oracle.is_fixed_point(read(exactmdp.evaluate(model, gamma=gamma).to_dict()["values"]), gamma)
    result = exactmdp.evaluate(model, average=True).to_dict()
    gain, bias, shares = read(result["gain"]), read(result["bias"]), read(result["steady_state"])
    assert all(oracle.ahead(state, gain, 1, paid=0) == {"a0": gain[state]} for state in gain)
    assert all(oracle.ahead(state, bias, 1) == {"a0": gain[state] + bias[state]} for state in gain)
    for closed in result["closed_classes"]:
        assert sum(shares[state] for state in closed["states"]) == 1
        assert sum(shares[state] * bias[state] for state in closed["states"]) == 0


@pytest.mark.parametrize(("size", "successors", "islands"), [(90, 1, 1), (50, 2, 1), (12, 12, 1), (24, 3, 3)])
def test_large_systems_with_gamma_as_a_symbol(size, successors, islands):
    model, gamma = random_model(size, actions=1, successors=successors, islands=islands), Fraction(5, 7)
    values = exactmdp.evaluate(model, gamma=exactmdp.gamma).to_dict()["values"]
    assert Oracle(model).is_fixed_point(read(values, gamma=gamma), gamma)
