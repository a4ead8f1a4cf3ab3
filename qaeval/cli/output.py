"""Where a command's results and notes go."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any

from qaeval.display.blocks import Block, printable
from qaeval.display.markdown import to_markdown
from qaeval.display.terminal import to_text
from qaeval.reports.files import replacing
from qaeval.reports.rows import to_json


def add_output_arguments(parser: argparse.ArgumentParser, *more_formats: str) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group("output")
    formats = ["table", "json", "markdown", *more_formats]
    group.add_argument(
        "--format", choices=formats, default="table", help="how to show the result (default: table)"
    )
    group.add_argument(
        "-o", "--out-file", metavar="FILE", help="write the result here instead of printing it"
    )
    return group


def show(arguments: argparse.Namespace, data: Any, blocks: Callable[[], Iterable[Block]]) -> None:
    """Emit a result in the format asked for."""
    if arguments.format == "json":
        emit(arguments, to_json(data, indent=2))
    elif arguments.format == "markdown":
        emit(arguments, to_markdown(blocks()))
    elif arguments.format == "latex":
        from qaeval.display.latex import to_latex

        emit(arguments, to_latex(blocks()))
    else:
        is_terminal = not arguments.out_file and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        emit(arguments, to_text(blocks(), bold=is_terminal and not os.environ.get("NO_COLOR")))


def emit(arguments: argparse.Namespace, text: str) -> None:
    if arguments.out_file:
        with replacing(arguments.out_file) as path:
            path.write_text(text + "\n", encoding="utf-8")
        return
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    print(text)


def note(message: str) -> None:
    print(f"qaeval: {printable(message)}", file=sys.stderr)
