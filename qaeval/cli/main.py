"""Finds the command, runs it, and turns errors into exit statuses."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from qaeval.errors import InputError
from qaeval.version import __version__

# Each has a module of its name with `add_arguments` and `run`. Only the one that is called is imported.
_COMMANDS = {
    "score": "Score predictions against gold answers.",
    "explain": "Show how one prediction is scored, step by step.",
    "labels": "Score predicted labels: precision, recall and F1 by class.",
    "threshold": "Choose a threshold on scores: for labels, or for when a QA system abstains.",
    "extraction": "Score extracted lists, records or spans.",
    "compare": "Rank several systems, and test which gaps are real.",
    "leaderboard": "Build a static site from a folder of gold and submissions.",
    "profiles": "List the profiles and their steps.",
}

_BAD_INPUT, _INTERRUPTED, _BROKEN_PIPE = 2, 130, 141


def program() -> int:
    """`main` as a whole process, which need not collect the garbage that its exit frees."""
    gc.disable()
    # As an exception, a request to stop also ends the workers and removes a half-written file.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    status = main()
    gc.freeze()
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    try:
        status = _dispatch(arguments)
        sys.stdout.flush()
    except (InputError, ChildProcessError) as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("the input does not fit in memory. Score it in parts.")
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # As Python's docs advise, so that its own last flush does not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    return status


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in _COMMANDS:
        parser = argparse.ArgumentParser(prog="qaeval", description="Scores question answering.")
        parser.add_argument("--version", action="version", version=f"qaeval {__version__}")
        commands = parser.add_subparsers(required=True, metavar="COMMAND")
        for name, purpose in _COMMANDS.items():
            commands.add_parser(name, help=purpose)
        parser.parse_args(arguments)
        parser.error("name the command first")
    name, *rest = arguments
    command = import_module(f"qaeval.cli.{name}")
    parser = argparse.ArgumentParser(prog=f"qaeval {name}", description=_COMMANDS[name])
    command.add_arguments(parser)
    return int(command.run(parser.parse_intermixed_args(rest)))


def _fail(message: str) -> int:
    from qaeval.cli.output import note

    note(f"error: {message}")
    return _BAD_INPUT
