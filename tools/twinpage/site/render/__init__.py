"""Markdown to HTML with the structure that GitHub gives it."""
