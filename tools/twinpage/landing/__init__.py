"""The gate, the pull request and its merge."""
