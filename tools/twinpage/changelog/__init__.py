"""Keep a Changelog files: reading them, drafting a branch's entries, and cutting a release."""
