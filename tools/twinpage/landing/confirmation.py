"""The token that ties a confirmation to exactly what the maintainer was shown."""

import hashlib
import json

WORDS = ("go", "确认")


def token_for(action: str, *facts: str) -> str:
    """A digest of the facts, so it needs no storage and no expiry: it lapses when one of them changes.

    It guards against mistakes. It is no secret, and grants nothing that the forge's token does not.
    """
    return hashlib.sha256(json.dumps([action, *facts]).encode()).hexdigest()[:20]
