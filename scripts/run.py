"""Runs qaeval, or its tests, in an environment that it sets up in .venv. It needs only Python.

Usage: python scripts/run.py score GOLD PREDICTIONS    (or any other qaeval command)
       python scripts/run.py test [PYTEST ARGUMENTS]
       python scripts/run.py install EXTRA ...
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str = "") -> None:
    """Install the project with an extra, unless that was done since it moved or its requirements changed."""
    digest = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extra or 'core'}"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Installing qaeval{f'[{extra}]' if extra else ''} in {ENVIRONMENT} ...", file=sys.stderr)
    if not any(ENVIRONMENT.glob("installed-*")):
        venv.create(ENVIRONMENT, with_pip=True)
    command = [PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else "."]
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    subprocess.call([PYTHON, "-m", "compileall", "-q", "qaeval"], cwd=ROOT)
    stamp.write_text(digest)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything has checked the version
        sys.exit("qaeval needs Python 3.11 or later.")
    if arguments[:1] == ["install"]:
        install(",".join(arguments[1:]))
        return 0
    if arguments[:1] == ["test"]:
        install("test")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install()
    return subprocess.call([PYTHON, "-m", "qaeval", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
