"""Where pull requests and releases live: one protocol, for GitHub, Gitea and plain git."""
