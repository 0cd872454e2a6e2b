"""What twinpage writes: the one write path, its journal, and state kept in the git directory."""
