"""The commands that answer a question. Each calls the Python function of its name."""

from collections.abc import Callable
from typing import Any

import click

from exactmdp import api
from exactmdp.commands import options
from exactmdp.commands.output import Output
from exactmdp.commands.waiting import progress_shown
from exactmdp.errors import InputError, suggestion
from exactmdp.results.result import Result

model = click.argument("mdp", metavar="MODEL")
pages = options.together(options.style, options.worksheet, options.output())


@click.command(short_help="The optimal values and policy, with every tied action.")
@model
@options.symbols
@options.criteria
@click.option(
    "--method", type=click.Choice(["policy-iteration", "lp"], case_sensitive=False), help="By default, the first."
)
@click.option("--start", metavar="POLICY", help=f"The first policy: {options.POLICY_FORMS}.")
@click.option(
    "--distribution",
    metavar="VALUES",
    help="The start distribution of --method lp. By default the model's, else uniform.",
)
@pages
def solve(**given: Any) -> None:
    """Find V*, Q*, an optimal policy and every tied action. With a symbol, find them on each range of it.

    MODEL is a YAML, JSON or CSV file, or the name of a bundled example.
    """
    _run(api.solve, given)


@click.command(short_help="The values of a policy, as numbers or as formulas.")
@model
@click.option("--policy", metavar="POLICY", help=f"{options.POLICY_FORMS}. States with one action may be left out.")
@options.symbols
@options.criteria
@pages
def evaluate(**given: Any) -> None:
    """Find V and Q for a policy. With one symbol, also find where the policy is optimal."""
    _run(api.evaluate, given)


@click.command(short_help="Value iteration and iterative evaluation, sweep by sweep.")
@model
@click.option("--sweeps", metavar="K", help="Stop after K sweeps.")
@click.option("--theta", metavar="T", help="Stop once a sweep changes every value by less than T.")
@click.option("--policy", metavar="POLICY", help=f"Evaluate this policy instead: {options.POLICY_FORMS}.")
@click.option("--in-place", is_flag=True, help="Use new values at once, in declared state order.")
@click.option("--initial", metavar="VALUES", help="V_0: a number, a=1,b=2 or a file. By default 0.")
@click.option("--q", is_flag=True, help="Q-value iteration: tabulate Q_k, and take the policy from it.")
@options.symbols
@pages
def iterate(**given: Any) -> None:
    """Find the iterates V_k and Q_k, and how far they are from the exact limit."""
    _run(api.iterate, given)


@click.command(
    short_help="The discounted return of a sequence of rewards.", context_settings={"ignore_unknown_options": True}
)
@click.argument("rewards", nargs=-1)
@click.option("--repeat", metavar="R,R,…", help="Rewards that follow, and repeat for ever.")
@options.gamma
@pages
def series(**given: Any) -> None:
    """Sum r0 + γ·r1 + γ²·r2 + … exactly. Without --gamma, γ stays a symbol."""
    # Unknown options are let in so that -1 can be a reward.
    for word in given["rewards"]:
        if word.startswith("--"):
            known = [name for option in series.params for name in option.opts if name.startswith("--")]
            raise InputError(f"There is no option '{word}'. {suggestion(word, known)}")
    _run(api.series, given)


def _run(function: Callable[..., Result], given: dict[str, Any]) -> None:
    output = Output.take(given)
    with progress_shown():
        result = function(**{name: value for name, value in given.items() if value not in (None, ())})
        page = output.page(result.explain, result.to_dict)
    output.write(page)
