"""Times qaeval beside the fastest peer, in the same run, and prints Markdown tables.

Usage: python scripts/benchmark.py [SECTION ...]

Each module of scripts/speed with a `measure` function is a section. All but the slow ones run by default.
The real data sets are read from ../shared/conformance, or from the folder that QAEVAL_DATA names.
"""

import argparse
import pkgutil
import platform
from importlib import import_module

import speed
from speed.timing import Skipped, render


def main() -> None:
    modules = {
        found.name: import_module(f"speed.{found.name}") for found in pkgutil.iter_modules(speed.__path__)
    }
    sections = {name: module for name, module in modules.items() if hasattr(module, "measure")}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"all, or any of: {', '.join(sections)}"
    )
    chosen = parser.parse_args().sections or [
        name for name in sections if not hasattr(sections[name], "SLOW")
    ]
    if unknown := set(chosen) - {"all", *sections}:
        parser.error(f"there is no section {', '.join(sorted(unknown))}")
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}")
    for name in sections if "all" in chosen else chosen:
        print(f"\n## {sections[name].__doc__.splitlines()[0]}\n")
        try:
            for line in render(sections[name].measure()):
                print(line, flush=True)
        except Skipped as reason:
            print(f"Skipped: {reason}")


if __name__ == "__main__":
    main()
