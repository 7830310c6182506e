"""Models on one line: `s.a: 1/2 x (1), 1/2 T (0)` gives the chances, successors and payoffs of a in s."""

import re


def model_of(text, word="reward", **parameters):
    """T is terminal with value 0, and an action with no name is called go."""
    model = {"parameters": parameters, "states": {}, "terminal": {"T": 0} if "T (" in text else {}}
    for clause in text.split("; "):
        head, outcomes = clause.split(": ")
        state, _, action = head.partition(".")
        parts = (re.fullmatch(r"(?:(.+) )?(\w+) \((.+)\)", outcome).groups() for outcome in outcomes.split(", "))
        listed = [{"to": to, "p": p or 1, word: payoff} for p, to, payoff in parts]
        model["states"].setdefault(state, {})[action or "go"] = listed
    return {key: entry for key, entry in model.items() if entry}
