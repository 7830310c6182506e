from itertools import pairwise
from math import inf, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdp.document.maths import Num
from exactmdp.document.scene import Box, Stroke
from exactmdp.figures.axis import axis_for, spread
from exactmdp.figures.plot import Band, Curve, Mark, plot
from exactmdp.render.unicode_maths import unicode_maths
from tests.figures.samples import label_at, labels, overlapping_labels

THRESHOLDS = [-1.6497, -1.5643, -0.7311, -0.4526, -0.085, -0.0448, -0.0274, -0.0221]


def lines(scene):
    return [shape for shape in scene.shapes if isinstance(shape, Stroke) and shape.pen.width > 0.8]


@pytest.mark.parametrize(
    ("values", "whole", "expected"),
    [
        ([0, 1], False, "0 0.2 0.4 0.6 0.8 1"),
        ([-0.3, 0.1], False, "−0.3 −0.2 −0.1 0 0.1"),
        ([13, 480], False, "100 200 300 400"),
        ([0, 2], True, "0 1 2"),
        ([0], True, "0 1"),
        ([0], False, "−1 −0.5 0 0.5 1"),
        ([0, 3e300], False, "0 1 × 10³⁰⁰ 2 × 10³⁰⁰ 3 × 10³⁰⁰"),
    ],
)
def test_ticks_are_round(values, whole, expected):
    assert " ".join(unicode_maths(tick) for _, tick in axis_for(values, 9, whole=whole).ticks(6, whole)) == expected


def test_points_and_limits_stand_level_with_their_ticks():
    scene = plot([Curve(["v"], [(0, 0), (2, 30), (4, 10)], limit=40)], ["k"], ["V"], whole_x=True)
    _, peak, end = lines(scene)[0].points
    assert peak == pytest.approx(complex(label_at(scene, Num("2")).real, label_at(scene, Num("30")).imag))
    assert end == pytest.approx(complex(label_at(scene, Num("4")).real, label_at(scene, Num("10")).imag))
    (limit,) = [shape for shape in scene.shapes if isinstance(shape, Stroke) and shape.pen.ink == "grey"]
    assert limit.points[0].imag == pytest.approx(label_at(scene, Num("40")).imag)
    assert label_at(scene, "v").imag == pytest.approx(end.imag)


def test_a_missing_value_breaks_the_line_and_a_lone_point_is_a_dot():
    scene = plot([Curve([], list(enumerate([1, 2, nan, 3, inf, 4, 5])))], ["x"], ["y"])
    assert len(lines(scene)) == 2
    assert sum(isinstance(shape, Box) for shape in scene.shapes) == 1


def test_a_long_curve_is_thinned_but_keeps_its_corner():
    (line,) = lines(plot([Curve([], [(x, abs(x - 1234)) for x in range(5000)])], ["x"], ["y"]))
    assert [point.real / line.points[-1].real for point in line.points] == pytest.approx([0, 1234 / 4999, 1])


def test_close_thresholds_and_coinciding_curves_are_all_labelled():
    curves = [Curve([f"state {number}"], [(-2, number), (0, 1)]) for number in range(6)]
    marks = [Mark(x, [str(x)]) for x in reversed(THRESHOLDS)]
    bands = [Band(start, end, [f"from {start}"]) for start, end in pairwise([-2, *THRESHOLDS, 0])]
    scene = plot(curves, ["r"], ["V"], marks=marks, bands=bands)
    assert not overlapping_labels(scene)
    places = [label_at(scene, str(x)).real for x in THRESHOLDS]
    assert places == sorted(places)
    shown = [label.text for label in labels(scene)]
    assert all(curve.label in shown for curve in curves)
    assert ["from -1.5643"] in shown and ["from -0.0274"] not in shown
    assert len({line.pen.dash for line in lines(scene)}) == 6


NUMBERS = st.floats(-1e300, 1e300) | st.floats(-2, 2) | st.sampled_from([1e-9, 1000.0001, 1000.0002])


@given(st.lists(st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=4), min_size=1, max_size=6), st.booleans())
def test_any_values_fit_on_a_page_with_no_label_on_another(series, whole_x):
    scene = plot([Curve(["v"], sorted(points)) for points in series], ["x"], ["y"], whole_x=whole_x)
    assert scene.frame.size.real < 16 and scene.frame.size.imag < 7
    assert not overlapping_labels(scene)


def test_there_is_no_picture_of_nothing_or_of_too_many_curves():
    assert plot([], [], []) is None
    assert plot([Curve([], [(0, nan)])], [], []) is None
    assert plot([Curve([], [(0, 1)])] * 7, [], []) is None


def test_crowded_labels_move_apart_evenly_and_stay_in_bounds():
    assert spread([1, 5, 5, 10], [1, 2, 2, 2], 0, 10) == [1, 4, 6, 9]
