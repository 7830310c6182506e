from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactmdp
from exactmdp.errors import NoAnswerError
from tests.models import models, stochastic_policies, with_policy
from tests.solving.oracle import NO_LIMIT, Oracle, read
from tests.solving.shorthand import model_of


@st.composite
def level_models(draw):
    """Payoffs are differences of heights, less a toll now and then, so most loops are free and many swing."""
    model = draw(models(max_states=5, payoffs=(0,)))
    oracle = Oracle(model)
    height = {state: draw(st.integers(-1, 1)) for state in oracle.states}
    for state, actions in oracle.actions.items():
        for name, (_, to) in actions.items():
            drop = height[state] - sum(p * height[t] for t, p in to.items())
            model["states"][state][name] = {"reward": drop - draw(st.sampled_from([0, 0, 0, 1])), "to": to}
    return model


undiscounted = models() | models(payoffs=(0, 0, 1, -1)) | level_models()


@given(with_policy(undiscounted) | with_policy(undiscounted, stochastic_policies))
def test_a_policy_is_worth_the_limit_of_its_sums(case):
    model, policy = case
    oracle = Oracle(model)
    if NO_LIMIT in (total := oracle.worth(policy, 1)).values():
        with pytest.raises(NoAnswerError, match=r"no limit.*cycle"):
            exactmdp.evaluate(model, policy, gamma=1)
        return
    result = exactmdp.evaluate(model, policy, gamma=1).to_dict()
    assert read(result["values"]) == total
    assert read(result["q"]) == oracle.total_q(policy)


@given(with_policy(undiscounted))
def test_the_oracle_agrees_with_long_partial_sums(case):
    model, policy = case
    chain = Oracle(model).chain(policy)
    rows = [[(t, float(p)) for t, p in enumerate(row) if p] for row in chain.matrix]
    history = [[0.0] * len(rows)]
    for _ in range(300):
        ahead = (sum(p * history[-1][t] for t, p in row) for row in rows)
        history.append([float(r) + rest for r, rest in zip(chain.payoffs, ahead, strict=True)])
    for total, sums in zip(chain.total.values(), zip(*history[-61:], strict=True), strict=True):
        if max(sums) - min(sums) < 1e-12:
            assert total == pytest.approx(sums[-1], abs=1e-6)
        elif abs(sums[-1] - sums[0]) < 1e-12 and max(sums) - min(sums) > 1e-3:
            assert total == NO_LIMIT


@given(with_policy(undiscounted), st.booleans())
def test_the_optimum_is_the_best_of_all_policies_from_any_start(case, has_start):
    model, start = case
    oracle, start = Oracle(model), start if has_start else None
    if (optimum := oracle.optimum(1)) is None:
        with pytest.raises(NoAnswerError, match=r"no limit.*cycle.*average"):
            exactmdp.solve(model, gamma=1, start=start)
        return
    result = exactmdp.solve(model, gamma=1, start=start).to_dict()
    assert read(result["values"]) == optimum == oracle.worth(result["policy"], 1)
    assert read(result["q"]) == (q := oracle.total_q(result["policy"]))
    assert result["optimal_actions"] == {s: [a for a in q[s] if q[s][a] == optimum[s]] for s in q}
    for each in result.get("rounds", ()):
        assert read(each["values"]) == oracle.worth(each["policy"], 1)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("s: 1/2 x (5), 1/2 y (5); x: x (1); y: y (-1)", 5),
        ("s: 1/3 x (0), 2/3 y (0); x: x (2); y: y (-1)", 0),
        ("s: 1/2 x (0), 1/2 y (0); x: x (2); y: y (-1)", inf),
        # One branch starts its losses a step late.
        ("s: 1/2 x (0), 1/2 u (0); u: y (0); x: x (1); y: y (-1)", 0.5),
        # Both cycles swing, in opposite phases.
        ("s: 1/2 x (0), 1/2 u (0); x: y (2); y: x (0); u: v (-2); v: u (0)", 0),
        # The sums of a loop that is not periodic settle, though its payoffs never stop.
        ("s: 1/2 s (1), 1/2 x (1); x: 1/2 s (-1), 1/2 x (-1)", 1),
        ("s.stay: s (0); s.swing: x (1); x: s (-1); x.rest: x (0)", 1),
    ],
)
def test_gains_and_swings_that_cancel(text, value):
    assert read(exactmdp.solve(model_of(text), gamma=1).to_dict()["values"]["s"]) == value


def test_swings_that_do_not_cancel_leave_no_limit():
    model = model_of("s: 1/2 x (0), 1/2 u (0); x: y (2); y: x (0); u: v (0); v: u (-2)")
    with pytest.raises(NoAnswerError, match=r"'s'.*no limit"):
        exactmdp.solve(model, gamma=1)


def test_many_loops_that_each_have_a_way_to_settle():
    loop = "x{0}.a: y{0} (1); x{0}.b: z{0} (1); x{0}.c: T (1/2); y{0}: x{0} (-1); z{0}: x{0} (-1)"
    result = exactmdp.solve(model_of("; ".join(map(loop.format, range(9)))), gamma=1).to_dict()
    assert {(result["policy"][f"x{i}"], result["values"][f"x{i}"]) for i in range(9)} == {("c", "1/2")}
