"""From options as users give them to a checked `Question`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from flint import fmpq

from exactmdp.answers.question import Command, Question
from exactmdp.answers.spans import span_of
from exactmdp.errors import InputError, suggestion
from exactmdp.exact.formula import GAMMA, Number, symbol
from exactmdp.exact.rational import ONE
from exactmdp.formats.numbers import read_number
from exactmdp.formats.policies import read_policy
from exactmdp.formats.vectors import read_distribution, read_values
from exactmdp.model.model import Model
from exactmdp.model.process import Plan

MAX_SWEEPS = 100_000
METHODS = ("policy-iteration", "lp")


class Options(NamedTuple):
    """The options of `solve`, `evaluate` and `iterate`, unread. None means not given."""

    gamma: object = None
    symbol: object = None
    set: object = None
    average: bool = False
    horizon: object = None
    final: object = None
    policy: object = None
    start: object = None
    method: object = None
    distribution: object = None
    reference: object = None
    sweeps: object = None
    theta: object = None
    in_place: bool = False
    initial: object = None
    q: bool = False


def ask(command: Command, model: Model, options: Options) -> Question:
    """Raises InputError if an option cannot be read or the options do not go together."""
    _check_combination(command, options)
    ranges = dict(_read_symbol(item, model) for item in _items(options.symbol))
    settings = dict(_read_setting(item, model) for item in _items(options.set))
    if both := ranges.keys() & settings.keys():
        raise InputError(
            f"'{min(both)}' is given both a value by --set and kept as a --symbol. Drop one of them."
        )
    gamma = _read_gamma(options, model, GAMMA in ranges)
    if not isinstance(gamma, fmpq):
        ranges.setdefault(GAMMA, None)

    has_policy = options.policy is not None or command == "evaluate"
    values = options.initial if command == "iterate" else options.final
    final = model.final_values if options.horizon is not None else {}
    question = Question(
        command,
        model,
        gamma,
        average=bool(options.average),
        horizon=_read_count("--horizon", options.horizon),
        policy=read_policy(model, {} if options.policy is None else options.policy) if has_policy else None,
        start=None if options.start is None else _read_plan(model, options.start),
        method="lp" if options.method == "lp" else "policy-iteration",
        distribution=_read_distribution(model, options.distribution) if options.method == "lp" else {},
        reference=None if options.reference is None else read_state(model, options.reference, "--reference"),
        sweeps=_read_count("--sweeps", options.sweeps),
        theta=None if options.theta is None else _read_theta(options.theta),
        in_place=bool(options.in_place),
        of_q=bool(options.q),
        initial=final if values is None else _read_initial(model, values),
    )
    fixed = {
        name: settings.get(name, value) for name, value in model.parameters.items() if name not in ranges
    }
    question = question.at(fixed) if fixed else question
    question = replace(question, spans={name: span_of(question, name, ends) for name, ends in ranges.items()})
    _check_symbols(question)
    return question


def _check_combination(command: Command, options: Options) -> None:
    given = {name for name, value in options._asdict().items() if value is not None and value is not False}
    lp = options.method == "lp"
    if options.method not in (None, *METHODS):
        raise InputError(
            f"--method: there is no method '{options.method}'. {suggestion(str(options.method), METHODS)}"
        )
    conflicts = {
        "--average has no discount and no horizon. Drop it, or drop --gamma and --horizon.": (
            "average" in given and given & {"gamma", "horizon"}
        ),
        "A --horizon is solved by backward induction, which takes no --method or --start.": (
            "horizon" in given and given & {"method", "start"}
        ),
        "--final gives the values at the end of a horizon. Add --horizon N.": "final" in given
        and "horizon" not in given,
        "--reference names the state whose bias is 0. Add --average.": "reference" in given
        and "average" not in given,
        "--distribution is the start distribution of a linear program. Add --method lp.": "distribution"
        in given
        and not lp,
        "The average-reward linear program finds its own first basis. Drop --start.": lp
        and given >= {"average", "start"},
        "Say when to stop: --sweeps K, or --theta T for the first sweep that changes no value by T or more.": (
            command == "iterate" and not given & {"sweeps", "theta"}
        ),
    }
    if faults := [message for message, conflict in conflicts.items() if conflict]:
        raise InputError(*faults)


def _check_symbols(question: Question) -> None:
    names = ["γ" if name == GAMMA else name for name in question.symbols]
    mends = " or ".join("--gamma 9/10" if name == GAMMA else f"--set {name}=…" for name in question.symbols)
    if question.policy is None and len(names) > 1:
        raise InputError(
            f"The best policy can be traced along one symbol at a time, and this question has {' and '.join(names)}. "
            f"Fix all but one, with {mends}. (evaluate takes several symbols.)"
        )
    if names and question.theta is not None:
        raise InputError(
            f"--theta compares numbers, but {names[0]} is a symbol here. Give {mends}, or use --sweeps."
        )
    if names and (question.method == "lp" or question.start is not None):
        option = "--method lp" if question.method == "lp" else "--start"
        raise InputError(f"{option} works on numbers, but {names[0]} is a symbol here. Give {mends}.")
    if names and question.policy is None and question.reference is not None:
        raise InputError(
            f"With {names[0]} as a symbol, solve gives the gain but no bias. Drop --reference, or give {mends}."
        )
    if question.method == "lp" and question.is_total:
        raise InputError(
            "The linear programs are for γ < 1 and for --average. At γ = 1, leave out --method lp."
        )


def _items(option: object) -> Iterable[tuple[str, object]]:
    """`name=value` texts, one or several, or a mapping, as pairs."""
    if isinstance(option, Mapping):
        return [(str(name), value) for name, value in option.items()]
    listed = option if isinstance(option, list | tuple | set) else [] if option is None else [option]
    texts = [part.partition("=") for text in listed for part in str(text).split(",")]
    return [(name.strip(), value.strip() if equals else None) for name, equals, value in texts]


def _parameter(name: str, model: Model, option: str) -> str:
    if name not in model.parameters:
        raise InputError(
            f"{option}: the model has no parameter '{name}'. {suggestion(name, model.parameters)}"
        )
    return name


def _read_symbol(
    item: tuple[str, object], model: Model
) -> tuple[str, tuple[fmpq | None, fmpq | None] | None]:
    name, ends = item
    is_gamma = name not in model.parameters and name.lower() in (GAMMA, "γ")
    name = GAMMA if is_gamma else _parameter(name, model, "--symbol")
    if ends is None:
        return name, None
    parts = ends if isinstance(ends, list | tuple) else re.split(r"\.{2,}", str(ends))
    if len(parts) != 2:
        raise InputError(f"--symbol {name}={ends}: write a range as {name}=LOW..HIGH, such as {name}=0..1.")
    typed = [str(end).strip().replace("−", "-") for end in parts]
    if re.fullmatch(r"\+?(inf|oo|∞)", typed[0]) or re.fullmatch("-(inf|oo|∞)", typed[1]):
        raise InputError(f"--symbol {name}={ends}: the range is empty. Write the lower end first.")
    low, high = (
        None if re.fullmatch(f"|None|{sign}(inf|oo|∞)", text) else read_rational("--symbol", end)
        for sign, text, end in zip(("-", r"\+?"), typed, parts, strict=True)
    )
    if low is not None and high is not None and low >= high:
        raise InputError(f"--symbol {name}={ends}: the range is empty. Write the lower end first.")
    return name, (low, high)


def _read_setting(item: tuple[str, object], model: Model) -> tuple[str, fmpq]:
    name, value = item
    if name in (GAMMA, "γ"):
        raise InputError("--set is for the model's parameters. Give the discount as --gamma.")
    if value is None:
        raise InputError(f"--set {name}: write the value too, as in --set {name}=1/2.")
    return _parameter(name, model, "--set"), read_rational(f"--set {name}", value)


def _read_gamma(options: Options, model: Model, as_symbol: bool) -> Number:
    if options.average:
        if as_symbol:
            raise InputError(
                "--average has no discount to keep as a symbol. Drop it, or drop --symbol gamma."
            )
        return ONE
    if options.gamma is None:
        return symbol(GAMMA) if as_symbol or model.discount is None else model.discount
    gamma = read_discount(options.gamma)
    if as_symbol and isinstance(gamma, fmpq):
        raise InputError("γ is given both a value by --gamma and kept as a --symbol. Drop one of them.")
    return gamma


def read_discount(raw: object) -> Number:
    gamma = _read("--gamma", raw, GAMMA)
    if gamma != symbol(GAMMA) and not (isinstance(gamma, fmpq) and 0 <= gamma <= 1):
        raise InputError(f"--gamma: the discount must lie between 0 and 1, not {raw}.")
    return gamma


def _read(option: str, raw: object, *symbols: str) -> Number:
    try:
        return read_number(raw, symbols)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def read_rational(option: str, raw: object) -> fmpq:
    number = _read(option, raw)
    assert isinstance(number, fmpq)
    return number


def _read_count(option: str, raw: object) -> int | None:
    if raw is None:
        return None
    count = read_rational(option, raw)
    if count.q != 1 or not 0 <= count <= MAX_SWEEPS:
        raise InputError(f"{option} takes a whole number from 0 to {MAX_SWEEPS:,}, not {raw}.")
    return int(count)


def _read_theta(raw: object) -> fmpq:
    if (theta := read_rational("--theta", raw)) <= 0:
        raise InputError(f"--theta must be above 0, not {raw}: no change is smaller than that. Try 0.001.")
    return theta


def read_state(model: Model, raw: object, option: str) -> int:
    if str(raw) not in model.index:
        raise InputError(f"{option}: the model has no state '{raw}'. {suggestion(str(raw), model.states)}")
    return model.index[str(raw)]


def _read_plan(model: Model, raw: object) -> Plan:
    policy = read_policy(model, raw)
    if mixed := [name for name, mix in zip(model.states, policy, strict=True) if len(mix) > 1]:
        raise InputError(
            f"--start needs one action in each state, but this policy mixes several in '{mixed[0]}'."
        )
    return [next(iter(mix), 0) for mix in policy]


def _read_distribution(model: Model, raw: object) -> Mapping[int, Number]:
    if raw is not None:
        return read_distribution(model, raw)
    return model.start_distribution or dict.fromkeys(model.live, fmpq(1, len(model.live) or 1))


def _read_initial(model: Model, raw: object) -> dict[int, Number]:
    return {state: value for state, value in read_values(model, raw).items() if state not in model.terminal}
