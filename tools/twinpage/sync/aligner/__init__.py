"""The steps of `sync/align.py`: cut at landmarks, score pairings, find the best path, reorder, and doubt."""
