import pytest

from exactmdp.document.maths import Name, Num
from exactmdp.document.scene import Box
from exactmdp.figures.grid import grid_world
from exactmdp.model.model import Grid
from tests.figures.samples import arrows, holds, label_at, labels, overlapping_labels


def square(side):
    return Grid([[side * y + x for x in range(side)] for y in range(side)], {})


def boxes_at(scene, point):
    """From the smallest."""
    found = [shape for shape in scene.shapes if isinstance(shape, Box) and holds(shape, point)]
    return sorted(found, key=lambda box: abs(box.size))


def test_each_cell_holds_its_own_name_values_and_arrows():
    values = {state: [[Num(f"{state}.125")], [f"line {state}"]] for state in range(3)}
    scene = grid_world(Grid([[0, 1], [None, 2]], {}), values, {0: "→", 1: "↑↓←"}, {2}, ["a", "b", "c"])
    cells = [boxes_at(scene, label_at(scene, Name(name, "state"))) for name in "abc"]
    assert [len(boxes) for boxes in cells] == [2, 2, 3]
    first, second, last = (boxes[0] for boxes in cells)
    assert first.centre.real < second.centre.real == last.centre.real
    assert first.centre.imag == second.centre.imag > last.centre.imag
    assert boxes_at(scene, complex(first.centre.real, last.centre.imag))[0].fill == "grey"
    for state, (cell, headings) in enumerate([(first, [1]), (second, [1j, -1j, -1]), (last, [])]):
        inside = [label for label in labels(scene) if all(holds(cell, corner) for corner in label.hull)]
        assert [label.text for label in inside[1:]] == values[state]
        own = [arrow.points for arrow in arrows(scene) if all(holds(cell, point) for point in arrow.points)]
        assert [(tip - tail) / abs(tip - tail) for tail, tip in own] == pytest.approx(headings)
        assert not any(holds(label, point) for label in inside for points in own for point in points)
    assert not overlapping_labels(scene)


def test_a_large_grid_keeps_its_arrows_and_the_values_of_its_exits():
    values = {state: [[Num("12.345" if state else "1")]] for state in range(225)}
    scene = grid_world(square(15), values, dict.fromkeys(range(1, 225), "←"), {0})
    assert len(arrows(scene)) == 224
    assert [label.text for label in labels(scene)] == [[Num("1")], ["double border: terminal"]]


def test_long_names_give_way_to_values():
    scene = grid_world(Grid([[0, 1, 2]], {}), {0: [["7"]]}, {}, (), ["a", "b", "a name too long for a corner"])
    assert [label.text for label in labels(scene)] == [["7"]]


def test_there_is_no_picture_where_nothing_would_fit():
    assert grid_world(square(40), {}, {0: "↑"}, ()) is None
    assert grid_world(square(15), {0: [[Num("12.3456789")]]}, {}, ()) is None
