"""Regenerate a target from its source, translating only what changed."""
