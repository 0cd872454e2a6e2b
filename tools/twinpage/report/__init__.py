"""Findings as text, JSON, annotations and Markdown.

Programs get every finding (`results`). For people, findings are first joined by their cause (`causes`),
put in order (`ranking`), and cut down to the few that are shown (`digest`).
"""
