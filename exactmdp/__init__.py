"""Solve finite Markov decision processes exactly, and show the work.

>>> import exactmdp
>>> exactmdp.solve("maintenance", gamma="9/10").values["0"]
30510000/2041
"""

from importlib import import_module
from typing import TYPE_CHECKING

from exactmdp.errors import ExactMDPError, InputError, NoAnswerError

if TYPE_CHECKING:
    from sympy import Symbol

    from exactmdp.api import Report, check, evaluate, examples, iterate, load, series, show, solve
    from exactmdp.importers import from_arrays, from_functions, from_gymnasium
    from exactmdp.results.explanation import Explanation
    from exactmdp.results.mdp import MDP
    from exactmdp.results.result import Result

    gamma: Symbol

__version__ = "0.1.0"
__all__ = [
    "MDP",
    "ExactMDPError",
    "Explanation",
    "InputError",
    "NoAnswerError",
    "Report",
    "Result",
    "check",
    "evaluate",
    "examples",
    "from_arrays",
    "from_functions",
    "from_gymnasium",
    "gamma",
    "iterate",
    "load",
    "series",
    "show",
    "solve",
]


def __getattr__(name: str) -> object:
    """Names are imported on first use: SymPy alone takes longer to import than a small solve does."""
    if name not in __all__:
        raise AttributeError(f"module 'exactmdp' has no attribute '{name}'")
    if name == "gamma":
        return import_module("sympy").Symbol("gamma")
    return getattr(import_module("exactmdp.importers" if name.startswith("from_") else "exactmdp.api"), name)


def __dir__() -> list[str]:
    return __all__
