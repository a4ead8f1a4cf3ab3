"""A leaderboard's folder: its manifest, its gold and its submissions, scored."""
