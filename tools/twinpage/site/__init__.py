"""The bilingual site. Only `plugin`, `edition`, `stack`, `files` and `search` know MkDocs."""
