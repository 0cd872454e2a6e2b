"""Pages as HTML, with the structure that GitHub gives their Markdown."""
