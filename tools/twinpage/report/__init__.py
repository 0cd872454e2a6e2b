"""Findings as text, JSON, annotations and Markdown."""
