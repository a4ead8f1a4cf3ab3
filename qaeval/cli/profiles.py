"""qaeval profiles"""

import argparse
from typing import Any

from qaeval.benchmarks.table import BENCHMARKS, family
from qaeval.cli.output import add_output_arguments, show
from qaeval.display.blocks import Block, Facts, Heading
from qaeval.scoring.benchmark import Benchmark

_TOKENIZERS = {"split": "words", "list": "characters and spaces"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    ordered = sorted(BENCHMARKS, key=lambda benchmark: (benchmark.has_official_scorer, family(benchmark)))
    entries = list(map(_entry, ordered))
    show(arguments, {"profiles": entries}, lambda: [block for entry in entries for block in _blocks(entry)])
    return 0


def _entry(benchmark: Benchmark) -> dict[str, Any]:
    profile = benchmark.profile
    tokenizer = profile.tokenizer.__name__
    return {
        "name": profile.name,
        "description": benchmark.description,
        "steps": [step.name for step in profile.pipeline],
        "tokens": _TOKENIZERS.get(tokenizer, tokenizer.strip("_").replace("_", " ")),
        "overlap": profile.overlap,
        "references": profile.combine,
        "variants": [f"{family(benchmark)}:{variant}" for variant in benchmark.variants],
    }


def _blocks(entry: dict[str, Any]) -> list[Block]:
    facts = [
        ("  steps", " → ".join(entry["steps"])),
        ("  compares", f"{entry['tokens']} as a {entry['overlap']}; {entry['references']} over references"),
    ]
    if variants := [name.partition(":")[2] for name in entry["variants"]]:
        facts.append((f"  {entry['name'].partition(':')[0]}:…", " ".join(variants)))
    return [Heading(f"{entry['name']}: {entry['description']}"), Facts(facts)]
