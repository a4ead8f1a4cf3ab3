"""Blocks as LaTeX. Tables need the booktabs package."""

import re
from collections.abc import Iterable

from qaeval.display.blocks import Block, Facts, Grid, Heading, printable

_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    # After a row's \\, these would be read as its options. The rest form ligatures or accents.
    | {mark: "{" + mark + "}" for mark in "[]*`-"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "–": "--",
    }
)
_LONE_HYPHEN = re.compile(r"(?<!\{-\})\{-\}(?!\{-\}|-)")
_MINUS = re.compile(r"(?<!\S)-(?=\d+\.\d)")


def to_latex(blocks: Iterable[Block]) -> str:
    parts = [r"% Needs \usepackage{booktabs}"]
    for block in blocks:
        if isinstance(block, Grid):
            head = [rf"\begin{{tabular}}{{{block.alignment}}}", r"\toprule", _row(block.header), r"\midrule"]
            parts.append("\n".join([*head, *map(_row, block.rows), r"\bottomrule", r"\end{tabular}"]))
        elif isinstance(block, Facts):
            parts += [rf"\textbf{{{_escaped(label)}:}} {_escaped(value)}" for label, value in block.items]
        else:
            text = _escaped(block.text)
            parts.append(rf"\textbf{{{text}}}" if isinstance(block, Heading) else text)
    return "\n\n".join(parts)


def _row(cells: Iterable[str]) -> str:
    return " & ".join(map(_escaped, cells)) + r" \\"


def _escaped(text: str) -> str:
    return _MINUS.sub("$-$", _LONE_HYPHEN.sub("-", printable(text).translate(_ESCAPES)))
