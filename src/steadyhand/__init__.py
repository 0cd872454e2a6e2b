"""Read, write, edit and shell tools for coding agents that never damage a file."""
