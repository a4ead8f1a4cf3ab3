"""Several systems on the same gold: their ranks, and which gaps are real."""
