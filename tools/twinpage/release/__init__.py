"""Cutting a release: the version, the commit, the tag and the forge's release."""
