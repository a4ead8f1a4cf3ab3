"""Arithmetic on tokens, counts and scores. It knows no text rules and no files."""
