"""The gate, the pull request, landing and releasing."""
