"""Names of estimates as a reader should see them."""

import re
from collections.abc import Mapping
from typing import Any

Meanings = Mapping[str, Mapping[str, Any]]


def labelled(text: str, meanings: Meanings) -> str:
    """Within a longer text, only names that cannot be an ordinary word are replaced."""
    labels = {name: str(one["label"]) for name, one in meanings.items() if one["label"]}
    if text in labels:
        return labels[text]
    coined = sorted((name for name in labels if not name.isalpha()), key=len, reverse=True)
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, coined))})(?!\w)"
    return re.sub(pattern, lambda found: labels[found.group()], text) if coined else text
