"""The `exactmdp` command. Exit status: 0 done, 1 a claim is not right, 2 bad input or no answer."""

import gc
import io
import sys

import click

from exactmdp import __version__
from exactmdp.commands.check import check
from exactmdp.commands.models import examples, show
from exactmdp.commands.questions import evaluate, iterate, series, solve
from exactmdp.errors import ExactMDPError

INTERRUPTED = 130


@click.group(
    commands=[solve, evaluate, iterate, check, series, show, examples],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="exactmdp")
def cli() -> None:
    """Solve finite Markov decision processes exactly, and show the work.

    \b
    Try:
      exactmdp solve maintenance
      exactmdp solve maintenance --symbol gamma -o notes.pdf
      exactmdp examples maintenance -o mine.yaml
    """


def main() -> None:
    gc.disable()  # A run is short and makes few cycles; searching a large model for them is not.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # A pipe on Windows would have no γ.
    try:
        sys.exit(cli.main(prog_name="exactmdp", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        _fail("Interrupted.", INTERRUPTED)
    except ExactMDPError as error:
        _fail(str(error))
    except MemoryError:
        _fail("The memory ran out. Try a number for the symbol, or fewer sweeps or steps.")
    finally:
        gc.freeze()  # Nor need Python search them on its way out.


def _fail(message: str, status: int = 2) -> None:
    click.echo(message, err=True)
    sys.exit(status)
