"""The repository as twinpage sees it: configuration, files, pages and their versions."""
