"""The repository: configuration, files, pairs, pages and git."""
