"""The command line: arguments in, one library call, a report out. One module for each command."""
