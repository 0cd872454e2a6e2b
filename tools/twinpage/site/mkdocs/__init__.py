"""The plugin, and all else that knows MkDocs."""
