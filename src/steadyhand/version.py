"""The version of the distribution that steadyhand ships in."""


def version() -> str:
    """Return the installed version, or "unknown"."""
    from importlib import metadata

    try:
        return metadata.version("twinpage")
    except metadata.PackageNotFoundError:  # The folder was copied, not installed.
        return "unknown"
