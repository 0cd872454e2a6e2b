"""The site: a model of its pages, their HTML, and the MkDocs plugin.

Only `mkdocs/` imports MkDocs, so that the model and the HTML can outlive it.

A site has one *edition* for each language. Throughout, `reader` is the language of the edition that is being
built. A page is known by its *key*, which is its path without the language: see `model/keys.py`.
"""
