from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

import exactmdp
from tests.models import models, policies, stochastic_policies, with_policy
from tests.solving.oracle import Oracle, read

endless = models(terminals=(0, 0, 0, 1, 2))


def assert_describes(result, chain, **point):
    assert read(result["gain"], **point) == chain.gain
    assert read(result["bias"], **point) == chain.bias
    assert {tuple(c["states"]): c["period"] for c in result["closed_classes"]} == chain.classes
    shares = {s: chain.limit[i][i] if any(chain.matrix[i]) else 1 for i, s in enumerate(chain.states)}
    assert read(result["steady_state"], **point) == shares


@given(with_policy(models(max_states=6, terminals=(0, 0, 1)), lambda m: policies(m) | stochastic_policies(m)))
def test_gain_bias_classes_and_steady_states_of_a_policy(case):
    model, policy = case
    assert_describes(exactmdp.evaluate(model, policy, average=True).to_dict(), Oracle(model).chain(policy))


@given(with_policy(models(parameters="pr", terminals=(0, 0, 1))))
def test_the_same_as_formulas(case):
    model, policy = case
    point = {"p": Fraction(2, 7), "r": Fraction(-5, 3)}
    result = exactmdp.evaluate(model, policy, average=True, symbol="p,r").to_dict()
    assert_describes(result, Oracle(model, **point).chain(policy), **point)


@given(with_policy(endless), st.booleans())
def test_the_best_gain_from_any_start(case, has_start):
    model, start = case
    oracle = Oracle(model)
    result = exactmdp.solve(model, average=True, start=start if has_start else None).to_dict()
    chain = oracle.chain(result["policy"])
    assert_describes(result, chain)
    assert chain.gain == oracle.optimum("average")
    keeping = oracle.best_actions({s: oracle.ahead(s, chain.gain, 1, paid=0) for s in oracle.actions})
    q = oracle.q(chain.bias, 1)
    assert result["optimal_actions"] == oracle.best_actions({s: {a: q[s][a] for a in keeping[s]} for s in q})
    for each in result.get("rounds", ()):
        chain = oracle.chain(each["policy"])
        assert (read(each["gain"]), read(each["bias"])) == (chain.gain, chain.bias)


@given(endless, st.data())
def test_a_reference_state_has_bias_zero(model, data):
    oracle = Oracle(model)
    reference = data.draw(st.sampled_from(oracle.states))
    result = exactmdp.solve(model, average=True, reference=reference).to_dict()
    bias = oracle.chain(result["policy"]).bias
    assert read(result["bias"]) == {state: h - bias[reference] for state, h in bias.items()}


@given(endless)
def test_a_reducible_policy_is_named_if_there_is_one(model):
    oracle, witness = Oracle(model), exactmdp.solve(model, average=True).reducible_policy
    reducible = [p for p in oracle.policies if list(oracle.chain(p).classes) != [tuple(oracle.states)]]
    assert witness in (reducible or [None])
