from fractions import Fraction
from itertools import pairwise

import sympy
from hypothesis import given
from hypothesis import strategies as st

import exactmdp
from tests.models import discounts, models, stochastic_policies, with_policy
from tests.solving.oracle import Oracle, firsts, read


@given(with_policy(models(), stochastic_policies), discounts)
def test_a_policy_is_worth_the_fixed_point_of_its_equations(case, gamma):
    model, policy = case
    oracle, result = Oracle(model), exactmdp.evaluate(model, policy, gamma=gamma).to_dict()
    values = read(result["values"])
    assert values == oracle.worth(policy, gamma)
    assert next(sweep for sweep in oracle.sweeps(gamma, values, policy) if sweep[1]) == (values, read(result["q"]))


@given(models(), discounts)
def test_the_optimum_is_the_best_of_all_policies_with_every_tie(model, gamma):
    oracle, result = Oracle(model), exactmdp.solve(model, gamma=gamma).to_dict()
    values = read(result["values"])
    assert values == oracle.optimum(gamma) == oracle.worth(result["policy"], gamma)
    assert oracle.is_fixed_point(values, gamma)
    assert read(result["q"]) == oracle.q(values, gamma)
    assert result["optimal_actions"] == oracle.best_actions(oracle.q(values, gamma))


@given(with_policy(models(max_states=6)), discounts)
def test_each_round_improves_by_the_switching_rule(case, gamma):
    model, start = case
    oracle, result = Oracle(model), exactmdp.solve(model, gamma=gamma, start=start).to_dict()
    policies = [each["policy"] for each in result["rounds"]]
    worths = [read(each["values"]) for each in result["rounds"]]
    assert (policies[0], policies[-1]) == (start, result["policy"])
    for policy, values, following in zip(policies, worths, [*policies[1:], policies[-1]], strict=True):
        assert values == oracle.worth(policy, gamma)
        best = oracle.best_actions(oracle.q(values, gamma))
        assert following == {s: action if action in best[s] else best[s][0] for s, action in policy.items()}
    for old, new in pairwise(worths):
        assert old != new == {state: oracle.best(old[state], new[state]) for state in old}


@given(models(), discounts)
def test_the_first_policy_takes_the_best_immediate_payoffs(model, gamma):
    oracle = Oracle(model)
    greedy = firsts(oracle.best_actions(oracle.q(dict.fromkeys(oracle.states, 0), 0)))
    assert exactmdp.solve(model, gamma=gamma).rounds[0].policy == greedy


@given(with_policy(models(max_states=6), stochastic_policies), discounts)
def test_a_formula_in_gamma_gives_the_numeric_values(case, gamma):
    model, policy = case
    oracle, result = Oracle(model), exactmdp.evaluate(model, policy, gamma=exactmdp.gamma)
    values = oracle.worth(policy, gamma)
    assert read(dict(result.values), gamma=gamma) == values
    assert read(dict(result.q), gamma=gamma) == oracle.q(values, gamma)


@given(
    with_policy(models(parameters="pr"), stochastic_policies),
    st.sampled_from(["gamma,p,r", "p,r", "gamma,r", "gamma,p"]),
    discounts,
    st.sampled_from([Fraction(0), Fraction(2, 7), Fraction(1)]),
)
def test_a_formula_in_several_symbols_gives_the_numeric_values(case, symbols, gamma, p):
    model, policy = case
    point = {"gamma": gamma, "p": p, "r": Fraction(5, 3)}
    fixed = {name: value for name, value in point.items() if name not in symbols.split(",")}
    result = exactmdp.evaluate(model, policy, symbol=symbols, gamma=fixed.pop("gamma", None), set=fixed).to_dict()
    oracle = Oracle(model, **point)
    assert read(result["values"], **point) == (values := oracle.worth(policy, gamma))
    assert read(result["q"], **point) == oracle.q(values, gamma)


@given(with_policy(models(max_states=3)))
def test_sympy_solves_the_equations_alike(case):
    model, policy = case
    chain, gamma = Oracle(model).chain(policy), exactmdp.gamma
    system = sympy.eye(len(chain.states)) - gamma * sympy.Matrix(chain.matrix), sympy.Matrix(chain.payoffs)
    (solution,) = sympy.linsolve(system)
    values = exactmdp.evaluate(model, policy, gamma=gamma).values
    assert all(sympy.cancel(values[state] - theirs) == 0 for state, theirs in chain.named(solution).items())


@given(models(parameters="p", max_actions=2), st.sampled_from([Fraction(1, 2), "average"]))
def test_a_policy_may_mix_by_a_parameter(model, gamma):
    policy = {s: {"a": "p", "b": "1 - p"} if "b" in actions else "a" for s, actions in model["states"].items()}
    for p in (Fraction(0), Fraction(1, 4)):
        expected = Oracle(model, p=p).worth(policy, gamma)
        if gamma == "average":
            assert read(dict(exactmdp.evaluate(model, policy, average=True, set={"p": p}).gain)) == expected
        else:
            result = exactmdp.evaluate(model, policy, gamma=gamma, symbol="p").to_dict()
            assert read(result["values"], p=p) == expected
