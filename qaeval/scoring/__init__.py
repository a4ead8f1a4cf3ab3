"""Joins predictions to gold, scores each question once, and keeps the rows as a Result."""
