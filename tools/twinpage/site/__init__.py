"""The site: a model of its pages, their HTML, and the MkDocs plugin.

Only `mkdocs/` imports MkDocs, so that the model and the HTML can outlive it.
"""
