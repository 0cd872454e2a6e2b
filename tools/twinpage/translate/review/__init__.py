"""Whether an answer is good enough to write."""
