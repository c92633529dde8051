"""From a command line to a stage, and from a failure to one line."""

import argparse
import importlib
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from ncclust import __version__
from ncclust.cli.commands import COMMANDS, RECORDING_STAGES
from ncclust.cli.options import bounded
from ncclust.cli.outputs import Outputs
from ncclust.cli.provenance import command_record, files_in
from ncclust.support.errors import NcclustError, UsageError
from ncclust.support.io.folders import files_under
from ncclust.support.io.run_record import write_record
from ncclust.support.parallel import STOP_SIGNALS, available_cores, set_threads
from ncclust.support.progress import reporting_on, say
from ncclust.support.settings import DEFAULT_SEED


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def stage(command: str) -> ModuleType:
    return importlib.import_module(f"ncclust.stages.{command.replace('-', '_')}")


def command_parser(command: str) -> argparse.ArgumentParser:
    parser = Parser(prog=f"ncclust {command}", description=stage(command).__doc__, allow_abbrev=False)
    stage(command).add_arguments(parser)
    parser.set_defaults(command=command)
    common = parser.add_argument_group("common options")
    if command in RECORDING_STAGES:
        purpose = "write the inputs' names, the settings, what was read and dropped, and any warnings, for report"
        common.add_argument("--record", type=Path, metavar="FILE", help=purpose)
    common.add_argument(
        "--threads", type=bounded(int, 1), metavar="N", help="cores to use; results do not depend on it (default: all)"
    )
    common.add_argument(
        "--seed",
        type=bounded(int, 0, 2**31 - 1),
        default=DEFAULT_SEED,
        metavar="N",
        help="of random choices (default: %(default)s)",
    )
    return parser


def overview_parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="ncclust",
        description="Find families and classes among non-coding RNAs.",
        epilog="commands:\n" + "\n".join(f"  {name:<19}{summary}" for name, summary in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"ncclust {__version__}")
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="ncclust COMMAND --help explains each")
    return parser


def named_files(arguments: argparse.Namespace) -> Iterator[Path]:
    """The files on the command line. Only inputs come in lists, and a folder there stands for its files."""
    for value in vars(arguments).values():
        for path in files_in(value):
            yield from files_under(path) if isinstance(value, list) and path.is_dir() else [path]


def _repeat_lost_stop(lost: "sys.UnraisableHookArgs") -> None:
    """Python discards a stop that arrives in a finalizer, or in a callback of C code as when a kernel is loaded."""
    if lost.exc_type is KeyboardInterrupt:
        again = threading.Timer(0.02, signal.pthread_kill, (threading.get_ident(), signal.SIGTERM))
        again.daemon = True
        again.start()
    else:
        sys.__unraisablehook__(lost)


def main(words: Sequence[str]) -> int:
    """Run one command. The exit status is 0, 1 for bad data or a failed run, or 2 for bad usage."""
    for stop in STOP_SIGNALS:  # unwinding removes the unfinished files
        if signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop, signal.default_int_handler)
    hook, sys.unraisablehook = sys.unraisablehook, _repeat_lost_stop
    try:
        command = overview_parser().parse_args(words[:1] or ["--help"]).command
        arguments = command_parser(command).parse_intermixed_args(words[1:])
        set_threads(arguments.threads or available_cores())
        with reporting_on(command), Outputs(named_files(arguments)) as outputs:
            given = argparse.Namespace(**vars(arguments))  # before a finished run's files are filled in
            stage(command).run(arguments, outputs)
            if getattr(arguments, "record", None):
                write_record(outputs.file(arguments.record), command_record(given, outputs.ledger))
    except NcclustError as error:
        say(f"error: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error.strerror or error}")
        return 1
    except MemoryError:
        say("error: out of memory; allow the job more, or divide the input")
        return 1
    except KeyboardInterrupt:
        say("error: stopped before the end; no result was written")
        return 130
    finally:
        sys.unraisablehook = hook
    return 0
