"""The site: a model of its pages, their HTML, and the MkDocs plugin."""
