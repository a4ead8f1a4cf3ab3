"""Sizes past which input is refused. docs/inputs.md states them."""

from qaeval.errors import InputError

MEBIBYTE = 1 << 20

ANSWER_CHARACTERS = 1_000_000
RECORD_BYTES = 64 * MEBIBYTE
DOCUMENT_BYTES = 1024 * MEBIBYTE
ROWS = 100_000_000
COLUMNS = 16_384

# Real files shrink 3 to 20 times; one built to exhaust memory shrinks about 1,000 times.
EXPANSION = 250
EXPANSION_FLOOR_BYTES = 64 * MEBIBYTE


def check_expansion(name: str, *, packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION_FLOOR_BYTES, EXPANSION * packed):
        raise InputError(
            f"{name}: its decompressed size passes the limit of {EXPANSION} times the file's size. "
            "If the file is sound, save it without compression."
        )


def check_rows(name: str, rows: int) -> None:
    if rows > ROWS:
        raise InputError(f"{name}: more than the limit of {ROWS:,} rows. Score it in parts.")
