"""HTML: the pages of results, and the site of a leaderboard."""
