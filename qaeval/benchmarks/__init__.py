"""One file for each benchmark: its profile, its layouts and its official output. `table` lists them."""
