"""What is read from scored rows: intervals, tests, labels, thresholds."""
