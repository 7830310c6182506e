"""The command that checks claimed answers."""

from typing import Any

import click

from exactmdp import api
from exactmdp.commands import options
from exactmdp.commands.output import Output
from exactmdp.commands.waiting import progress_shown
from exactmdp.errors import InputError


@click.command(short_help="Which claimed answers are right, and why the others are wrong.")
@click.argument("mdp", metavar="MODEL")
@click.argument("answers", nargs=-1)
@click.option("--claim", metavar="CLAIM", multiple=True, help='One claim, such as "V(0)=14948.55". Repeatable.')
@options.symbols
@options.criteria
@click.option("--policy", metavar="POLICY", help=f"The claims are about this policy: {options.POLICY_FORMS}.")
@click.option("--method", type=click.Choice(["policy-iteration", "lp"], case_sensitive=False), help="As for solve.")
@click.option("--start", metavar="POLICY", help="As for solve.")
@click.option("--distribution", metavar="VALUES", help="As for solve.")
@click.option("--sweeps", metavar="K", help="The claims are about V_K and Q_K.")
@click.option("--theta", metavar="T", help="As for iterate.")
@click.option("--in-place", is_flag=True, help="As for iterate.")
@click.option("--initial", metavar="VALUES", help="As for iterate.")
@click.option("--q", is_flag=True, help="As for iterate.")
@options.style
@options.output("csv")
def check(**given: Any) -> int:
    """Check answer files, or single claims. Options are defaults for the entries that do not give them.

    Several files give a summary table. With neither files nor claims, a bundled example's printed answers are
    checked. The exit status is 0 if every claim is right, 1 if one is not, and 2 if a file or a claim
    cannot be read; the others are still marked.

    \b
    Claims look like:
      V(0)=14948.55   Q(2,overhaul)=4900   policy(2)=overhaul
      gain=5000/3     x(0,nothing)=2/21    threshold=0.278
    """
    output = Output.take(given, "csv")
    with progress_shown():
        report = api.check(**{name: value for name, value in given.items() if value not in (None, ())})
        page = report.to_csv() if output.format == "csv" else output.page(report.explain, report.to_dict)
    output.write(page)
    if report.errors:
        raise InputError(*report.errors)
    return 0 if report.ok else 1
