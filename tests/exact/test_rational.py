from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import count
from math import ceil, floor

import pytest
from flint import fmpq, fmpz
from hypothesis import given
from hypothesis import strategies as st

from exactmdp.exact.rational import decimal, decimal_places, magnitude, simplest_between

fractions = st.fractions(-1000, 1000, max_denominator=400)


def exact(fraction):
    return fmpq(fraction.numerator, fraction.denominator)


@given(fractions, st.integers(0, 8))
def test_rounding_agrees_with_the_decimal_module(number, places):
    quotient = Context(prec=60).divide(number.numerator, number.denominator)
    assert decimal(exact(number), places) == f"{quotient.quantize(Decimal(10) ** -places, ROUND_HALF_UP):zf}"


@pytest.mark.parametrize(
    ("number", "places", "text"),
    [("5/2", 0, "3"), ("-7/4", 1, "-1.8"), ("-1/1000", 2, "0.00"), ("9995/1000", 2, "10.00"), ("1/20", 3, "0.050")],
)
def test_halves_carries_and_zeros(number, places, text):
    assert decimal(fmpq(number), places) == text


def test_more_digits_than_python_prints():
    assert decimal(fmpq(2, 3), 5000) == "0." + "6" * 4999 + "7"
    assert decimal_places(fmpq(1, fmpz(2) ** 20000)) == 20000


@given(st.integers(-5000, 5000), st.sampled_from([1, 2, 3, 8, 10, 125, 140, 1000, 1024]))
def test_the_places_of_a_decimal_that_ends(above, below):
    enough = (places for places in range(12) if above * 10**places % below == 0)
    assert decimal_places(fmpq(above, below)) == next(enough, None)


@given(fractions.filter(bool) | st.sampled_from([Fraction(1), 1 - Fraction(1, 10**40)]), st.integers(-3000, 3000))
def test_magnitude(mantissa, shift):
    number = mantissa * Fraction(10) ** shift
    assert 1 <= abs(number) / Fraction(10) ** magnitude(exact(number)) < 10


@given(fractions, st.fractions(0, 2, max_denominator=500))
def test_the_simplest_fraction_is_the_first_that_a_search_finds(low, width):
    high = low + width
    below = next(q for q in count(1) if ceil(low * q) <= floor(high * q))
    above = min(range(ceil(low * below), floor(high * below) + 1), key=abs)
    assert simplest_between(exact(low), exact(high)) == fmpq(above, below)


@pytest.mark.parametrize(("low", "high", "simplest"), [(-5, 5, 0), (-5, 0, 0), (0, 5, 0), (-5, -2, -2)])
def test_the_simplest_of_several_integers_is_the_nearest_to_zero(low, high, simplest):
    assert simplest_between(fmpq(low), fmpq(high)) == simplest
