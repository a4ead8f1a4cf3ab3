"""Imports run one way, and heavy libraries load only when needed."""

import ast
import subprocess
import sys

import pytest

import qaeval
from tests.data import FIXTURES, ROOT

# A part may import only from those before it.
LAYERS = """
    version errors limits runtime display text metrics profiles readers scoring benchmarks
    extraction analysis api contests reports integrations cli __main__ __init__
""".split()
HEAVY = {"numpy", "pyarrow", "pandas", "datasets", "scipy", "matplotlib", "jinja2", "torch"}


def test_imports_run_one_way():
    for path in (ROOT / "qaeval").rglob("*.py"):
        layer = path.relative_to(ROOT / "qaeval").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            names = (
                [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
            )
            names = [f"{node.module}.{name}" for name in names] if isinstance(node, ast.ImportFrom) else names
            for name in names:
                if name.startswith("qaeval."):
                    assert LAYERS.index(name.split(".")[1]) <= LAYERS.index(layer), f"{path} imports {name}"


@pytest.mark.parametrize(
    "work",
    [
        "pass",
        "qaeval.token_f1('Café', ['cafe']); qaeval.evaluate(predictions=['a'], references=['a']).to_dict()",
        "from qaeval.cli.main import main; assert main(['score', 'gold.json', 'predictions.json']) == 0",
    ],
)
def test_no_heavy_library_loads(work):
    program = f"import sys, qaeval; {work}; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", program], cwd=FIXTURES, capture_output=True, check=True)
    assert HEAVY.isdisjoint(run.stdout.decode().split())


def test_every_public_name_exists():
    assert all(getattr(qaeval, name) for name in qaeval.__all__)
