"""The claims under one key of an entry, each with its place."""

from collections.abc import Iterator

from flint import fmpq

from exactmdp.answers.question import Question
from exactmdp.checking.claimed import Claimed, read_claimed
from exactmdp.checking.findings import Mix
from exactmdp.checking.key import Place
from exactmdp.exact.formula import GAMMA
from exactmdp.formats.by_state import by_state, tree_from_spec
from exactmdp.formats.policies import read_policy
from exactmdp.formats.tree import Faults, Node
from exactmdp.model.binding import Binding
from exactmdp.model.model import Model

# What people write for the action of a terminal state.
NO_ACTION = ("-", "–", "—", "None", "none")


def number(question: Question, node: Node) -> Claimed:
    settings = dict(question.settings)
    if isinstance(question.gamma, fmpq) and not question.average:
        settings[GAMMA] = question.gamma
    return node.read(lambda raw: read_claimed(raw, question.symbols, settings))


def numbers_by_state(question: Question, quantity: str, node: Node) -> Iterator[tuple[Place, Claimed]]:
    """One number is claimed of every state."""
    model, faults = question.model, Faults()
    if node.is_mapping or node.is_list or "=" in node.text:
        entries = _states(model, node)
    else:
        entries = dict.fromkeys(range(len(model.states)) if quantity == "gain" else model.live, node)
    for state, entry in entries.items():
        with faults:
            yield Place(quantity, state), number(question, entry)
    faults.raise_any()


def numbers_by_action(question: Question, quantity: str, node: Node) -> Iterator[tuple[Place, Claimed]]:
    model, faults = question.model, Faults()
    for state, row in _live_states(model, node).items():
        actions = _actions(model, state)
        with faults:
            if row.is_list and len(row.value) != len(actions):
                raise row.fault(f"the list has {len(row.value)} entries, but the state has {len(actions)} actions.")
            named = zip(actions, row.items(), strict=True) if row.is_list else row.entries("action").items()
            for name, entry in named:
                yield Place(quantity, state, entry.look_up(name, actions, "action")), number(question, entry)
    faults.raise_any()


def action_sets(model: Model, node: Node) -> dict[int, list[int]]:
    return {
        state: sorted({item.choice(_actions(model, state), "action") for item in listed(entry)})
        for state, entry in _live_states(model, node).items()
    }


def partial_policy(question: Question, node: Node) -> dict[int, Mix]:
    """The choice in each state that the claim covers. A list of actions is an even mix of them."""
    model = question.model
    states = model.live
    if node.is_mapping or node.is_list or "=" in node.text:
        node = _paired(model, node)
        if not node.is_mapping or "*" not in node.value or "*" in model.index:
            entries = _live_states(model, node)
            filled: dict[str, object] = {model.states[s]: model.actions[s][0].name for s in model.live}
            for state, entry in entries.items():
                names = {item.text for item in entry.items()} if entry.is_list else ()
                filled[model.states[state]] = {name: fmpq(1, len(names)) for name in names} or entry.value
            states, node = list(entries), Node(filled, node.parent, node.key, node.noun)
    policy = Binding(question.settings).policy(read_policy(model, node))
    return {state: policy[state] for state in states}


def listed(node: Node, noun: str = "") -> list[Node]:
    """The items of a list, or a single one."""
    return node.items(noun) if node.is_list else [node]


def _paired(model: Model, node: Node) -> Node:
    """Text such as a=1,b=2 as the mapping that it stands for."""
    if isinstance(node.value, str) and "=" in node.value:
        pairs = node.read(lambda text: tree_from_spec(model, text, "").value)
        return Node(pairs, node.parent, node.key, node.noun)
    return node


def _states(model: Model, node: Node) -> dict[int, Node]:
    faults = Faults()
    entries, others = by_state(model, _paired(model, node), faults)
    faults.raise_any()
    return entries if others is None else dict.fromkeys(model.live, others) | entries


def _live_states(model: Model, node: Node) -> dict[int, Node]:
    entries = _states(model, node)
    for state, entry in entries.items():
        says_nothing = entry.is_blank or node.is_list or (not entry.is_mapping and entry.value in NO_ACTION)
        if state in model.terminal and not says_nothing:
            raise entry.fault("this state is terminal, so it has no actions. Leave it out.")
    return {state: entry for state, entry in entries.items() if state not in model.terminal}


def _actions(model: Model, state: int) -> dict[str, int]:
    return {action.name: index for index, action in enumerate(model.actions[state])}
