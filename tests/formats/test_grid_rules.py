"""The description that a grid world gets when it has none."""

import pytest

from tests.formats.helpers import model_of


def described(keys):
    return model_of(f"grid: {{map: ['S A b +1'], {keys}}}").description


def test_a_slippery_world():
    keys = "reward: -0.04, paid: in cell, slip: {forward: 80%, left: 1/10, back: 0.1}, cells: {A: {jump: b}}"
    assert described(keys) == (
        "A move goes as intended with probability 80%, veers 90° to the left with probability 1/10 and goes the "
        "opposite way with probability 0.1. A move into a wall or off the edge leaves the agent where it is. "
        "An ordinary step pays −0.04. From (2,1), every action jumps to (3,1) and pays −0.04. "
        "An exit ends the run, and its value is the number on the map. The run starts in (1,1)."
    )


@pytest.mark.parametrize(
    ("paid", "cell", "leaving"),
    [("on entry", "that ends in (3,1)", "A step into an exit costs"), ("on exit", "from (3,1)", "‘exit’, which costs")],
)
def test_when_cells_pay(paid, cell, leaving):
    text = described(f"cost: 1, bump: 2, paid: {paid}, cells: {{A: {{exit: 3}}, b: {{cost: 5}}}}")
    for part in ("Every move goes as intended.", "costs 2 on top", f"A step {cell} costs 5 instead.", leaving):
        assert part in text


def test_a_description_of_its_own_is_kept():
    assert model_of("description: Mine.\ngrid: {map: ['. .']}").description == "Mine."
