"""Precision, recall and F-scores by class."""
