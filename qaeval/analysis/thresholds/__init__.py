"""Curves, and the threshold on a score: for labels, and for abstention."""
