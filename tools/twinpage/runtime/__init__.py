"""The running program: where it is installed, the programs that it starts, and its lazy patterns."""
