"""Options that several commands share, and the bridge from settings to options."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from dataclasses import Field, fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

from ncclust.cli.outputs import Outputs
from ncclust.support.io.run_record import write_dropped
from ncclust.support.ledger import Ledger
from ncclust.support.progress import say
from ncclust.support.settings import METHODS, SENSITIVE

T = TypeVar("T")
LISTED_NEIGHBOURS = 50


def bounded(kind: type, minimum: float | None = None, maximum: float | None = None) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        value = kind(text)
        if not math.isfinite(value):
            raise ArgumentTypeError(f"must be a finite number, not {text}")
        if minimum is not None and value < minimum:
            raise ArgumentTypeError(f"must be at least {minimum}, not {text}")
        if maximum is not None and value > maximum:
            raise ArgumentTypeError(f"must be at most {maximum}, not {text}")
        return value

    parse.__name__ = "whole number" if kind is int else "number"
    return parse


def add_settings(parser: ArgumentParser, settings: type[Any], title: str) -> None:
    """An option for each `option` field, those of nested settings too: `min_height` becomes `--min-height`."""
    group = parser.add_argument_group(title)
    for field in _leaves(settings):
        if option := field.metadata.get("option"):
            flags, kind = (f"--{field.name.replace('_', '-')}", *option.aliases), type(field.default)
            described = option.help.replace("%", "%%") + (" (default: %(default)s)" if field.default else "")
            details: dict[str, Any] = {"default": field.default, "help": described}
            if kind is bool:
                details["action"] = "store_true"
            elif kind is str:
                details["choices"] = option.choices
            else:
                details |= {"type": bounded(kind, option.minimum, option.maximum), "metavar": "N"}
            group.add_argument(*flags, **details)


def read_settings(arguments: Namespace, settings: type[T]) -> T:
    """Fields take the values of the options of their names, `method` and `seed` included."""
    values = {}
    for field in fields(settings):  # type: ignore[arg-type]
        if isinstance(field.type, type) and is_dataclass(field.type):
            values[field.name] = read_settings(arguments, field.type)
        elif hasattr(arguments, field.name):
            values[field.name] = getattr(arguments, field.name)
    return settings(**values)


def _leaves(settings: Any) -> Iterator[Field[Any]]:
    for field in fields(settings):
        yield from _leaves(field.type) if is_dataclass(field.type) else [field]


def add_method(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--method",
        choices=METHODS,
        default=SENSITIVE,
        help="published is the paper's method with the paper's settings; sensitive is ours (default: %(default)s)",
    )


def add_neighbour_count(parser: ArgumentParser) -> None:
    def count(text: str) -> int | None:
        return None if text == "all" else bounded(int, 1)(text)

    parser.add_argument(
        "--neighbours",
        type=count,
        default=LISTED_NEIGHBOURS,
        metavar="K|all",
        help="neighbours to list for each item; the clusters do not depend on it (default: %(default)s)",
    )


def add_names(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--name", action="append", default=[], help="use this in place of a file's name; give it once for each input"
    )


def add_dropped(parser: ArgumentParser) -> None:
    parser.add_argument("--dropped", type=Path, metavar="FILE", help="write what was left out, with reasons")


def report_dropped(arguments: Namespace, outputs: Outputs, ledger: Ledger) -> None:
    """Say what was dropped, and list it if `--dropped` or `--record` asks."""
    outputs.ledger = ledger
    if share := ledger.share_in_loci():
        say(share)
    for unit, reasons in ledger.reasons.items():
        for reason, count in reasons.most_common():
            say(f"dropped {count:,} of {ledger.read[unit]:,} {unit}: {reason}")
    if getattr(arguments, "dropped", None):
        write_dropped(outputs.file(arguments.dropped), ledger.dropped)
