"""Named git operations. No other folder spells a git command line."""
