"""What each command shows, and the files that it writes."""
