from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy

import exactmdp
from tests.checking.helpers import PAIR, claims, is_right, verdicts
from tests.solving.shorthand import model_of


def verdict(exact, claimed):
    (found,) = verdicts(model_of(f"s: T ({exact})"), {"gamma": 1}, values={"s": claimed})
    return found


@pytest.mark.parametrize(
    ("exact", "claimed", "expected"),
    [
        ("97/8", "194/16", "exact"),
        ("97/8", "12.125", "exact"),
        ("97/8", "12.12", "rounded"),
        ("97/8", "12.13", "rounded"),
        ("97/8", "12.120", "wrong"),
        ("97/8", "12.126", "close"),
        ("97/8", "12.124", "close"),
        ("97/8", "+12.13", "rounded"),
        ("97/8", "12.127", "wrong"),
        ("97/8", "12", "wrong"),
        ("97/8", "12.", "rounded"),
        ("97/8", "~12", "rounded"),
        ("97/8", "≈ 13", "close"),
        ("97/8", "~10", "wrong"),
        ("97/8", "1.21e1", "rounded"),
        ("97/8", "12 + 1/8", "exact"),
        ("-7/4", "−1.7", "rounded"),
        ("-7/4", "-1.8", "rounded"),
        ("-7/4", "1.7", "wrong"),
        ("1/3", "33.3%", "rounded"),
        ("1/3", ".33", "rounded"),
        ("1/3", "33/100", "wrong"),
        ("-1/1000", "0.00", "rounded"),
        ("490/31", "15.80", "close"),
        ("3/10", "0.30000000000000004", "rounded"),
        ("1/3", "0.333333333333999", "close"),
        ("1/3", "0.333333333333444", "rounded"),
        ("1/3", "0.3333333333326", "rounded"),
        ("2/3", "0.6666666666674", "rounded"),
        ("2/3", "0.6666666666663", "rounded"),
        ("1/3", "0.3333333333399999", "wrong"),
        ("2", "sqrt(8)/√2", "exact"),
        ("1", "1/(√2 - 1) - √2", "exact"),
        ("-1", "1/(1 - √2) + √2", "exact"),
        ("-1", "sqrt(3 - 2√2) - √2", "exact"),
        ("1", "sqrt(3 + 2√2) - √2", "exact"),
        ("0", "1/(√2 + √3) + √2 - √3", "exact"),
        ("7/5", "√2", "wrong"),
        ("2", "inf", "wrong"),
        ("1/3", 0.333, "rounded"),
        ("1/3", 1 / 3, "rounded"),
        ("1/3", np.float64(0.33), "rounded"),
        ("1/3", Fraction(1, 3), "exact"),
        ("1/3", sympy.Rational(1, 3), "exact"),
        ("1/3", sympy.Float("0.33"), "rounded"),
        ("1/3", Decimal("0.330"), "wrong"),
        ("7/3", 2, "wrong"),
        ("7/3", np.int64(2), "wrong"),
    ],
)
def test_verdicts(exact, claimed, expected):
    assert verdict(exact, claimed) == expected


@pytest.mark.parametrize("claimed", ["", "1,5", "1/0", "abc", "1/2γ", "sqrt(-1)", "2^(1/99)", "γ√2", None, [1], True])
def test_unreadable_numbers_are_refused_with_their_place(claimed):
    with pytest.raises(exactmdp.InputError, match="state 's'"):
        verdict(1, claimed)


@pytest.mark.parametrize(
    ("claimed", "expected"), [("∞", "exact"), ("+inf", "exact"), ("-inf", "wrong"), ("5", "wrong")]
)
def test_unbounded_values(claimed, expected):
    assert verdicts(model_of("s.loop: s (1); s.quit: T (5)"), {"gamma": 1}, values={"s": claimed}) == [expected]


def test_a_formula_must_hold_on_the_whole_range():
    early = {"s1": "(10 - 11γ)/(1 - γ)"}
    assert is_right("two-state", {"symbol": "gamma=0..10/11"}, values=early)
    (claim,) = claims("two-state", {"symbol": "gamma=0..0.91"}, values=early)
    assert claim.verdict == "wrong"
    assert claim.causes[0] == "Consistent with the answer for γ from 0 to 10/11 only."


def test_decimals_in_a_formula_are_exact():
    given = {"symbol": "gamma", "policy": "in=stay"}
    assert verdicts("dice-game", given, values={"in": "4/(1 - 0.667γ)"}) == ["wrong"]
    assert verdicts("dice-game", given, values={"in": 4 / (1 - 2 * exactmdp.gamma / 3)}) == ["exact"]


def test_formulas_in_several_symbols_and_in_given_numbers():
    model = model_of("s: p s (r), 1 - p T (r)", p="1/2", r="3")
    assert is_right(model, {"symbol": ["gamma", "p", "r"], "policy": "uniform"}, values={"s": "r/(1 - γp)"})
    assert is_right(model, {"gamma": "1/2"}, values={"s": "r/(1 - γp)"})


def test_q_after_sweeps_follows_the_pieces_of_the_sweep_before():
    # V_2(u) = max(1, 2γ) changes at 1/2, and so does Q_3(s, slow), though V_3(s) = 9 does not.
    model = model_of("s.fast: T (9); s.slow: u (0); u.a: T (1); u.b: v (0); v: T (2)")
    assert is_right(model, {"symbol": "gamma=0..1/2", "sweeps": 3}, q={"s": {"slow": "γ"}})
    assert not is_right(model, {"symbol": "gamma", "sweeps": 3}, q={"s": {"slow": "γ"}})


@pytest.mark.parametrize(
    ("claimed", "expected"),
    [
        *((form, "exact") for form in ["1/sqrt(10)", "√10/10", "10^(-1/2)", "sqrt(0.1)", "√2/(√5·2)"]),
        (1 / sympy.sqrt(10), "exact"),
        ("(√2 + √5)^2/20 - 7/20", "exact"),
        ("-1/sqrt(10)", "wrong"),
        ("1/sqrt(10) + 10^-40", "wrong"),
        ("0.316227766017", "rounded"),
        ("0.316227766016", "close"),
        ("0.32", "rounded"),
        ("6/19", "wrong"),
    ],
)
def test_an_irrational_threshold(claimed, expected):
    model = model_of("s.now: T (1); s.later: u (0); u: v (0); v: T (10)")
    assert verdicts(model, {"symbol": "gamma"}, thresholds=[claimed]) == [expected]


def test_thresholds_may_be_claimed_in_part_and_in_any_order():
    model = model_of("s.a: u (2); u: v (0); v: T (9); s.b: w (0); w: T (9)")
    found = claims(model, {}, thresholds=["2/3", "0.333", "0.6"])
    assert [(claim.exact, claim.verdict) for claim in found] == [("2/3", "exact"), ("1/3", "rounded"), ("2/3", "close")]
    assert not is_right(model, {}, thresholds=[])


def test_a_wrong_threshold_is_set_beside_the_nearest():
    model = model_of("s.a: u (2); u: v (0); v: T (9); s.b: w (0); w: T (9)")
    found = claims(model, {}, thresholds=["0.10", "0.45", "0.55", "0.90"])
    assert [claim.exact for claim in found] == ["1/3", "1/3", "2/3", "2/3"]
    assert verdicts(model, {}, thresholds=[{"exact": "1/3", "approx": "0.333"}]) == ["exact"]


def test_no_decimal_is_a_rounding_of_a_formula_or_of_infinity():
    for gamma in (1, exactmdp.gamma):
        assert verdicts(model_of("s: s (1)"), {"gamma": gamma}, values={"s": "1.0"}) == ["wrong"]


def test_a_threshold_where_there_is_none():
    (claim,) = claims(PAIR, {}, thresholds="0.5")
    assert (claim.exact, claim.verdict) == (None, "wrong")
    assert is_right(PAIR, {}, thresholds=[])


def test_a_threshold_with_no_radicals_reads_back_from_a_result():
    model = model_of("s.now: T (1); s.later: u (0); u: v (1); v: w (0); w: T (1)")
    best = exactmdp.solve(model, symbol="gamma")
    assert verdicts(model, {}, thresholds=best.thresholds) == ["exact"]
    assert verdicts(model, {}, thresholds=best.to_dict()["thresholds"]) == ["rounded"]
    assert verdicts(model, {}, thresholds=["0.6823278"]) == ["rounded"]  # γ³ + γ = 1
    assert claims(model, {}, thresholds=["0.68"])[0].exact.startswith("0.6823278")


@pytest.mark.parametrize(("typed", "echoed"), [("-0.50", "-0.50"), ("50%", "1/2")])
def test_a_claim_is_echoed_with_its_sign_and_digits(typed, echoed):
    (claim,) = claims(PAIR, {"gamma": 0}, values={"x": typed})
    assert claim.claimed == echoed
