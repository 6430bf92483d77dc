"""Words cut down so that their inflections match."""

import re
from functools import lru_cache

_SAME = {
    **dict.fromkeys(("man", "men", "males", "boy", "boys"), "male"),
    **dict.fromkeys(("woman", "women", "females", "girl", "girls"), "female"),
    "children": "child",
    "safety": "safe",
}
_SUFFIX = re.compile(r"(?<=\w{3})(?:ations?|ions?|ness|ments?|ity|ities|ingly|ing|edly|ed|ly|ies|es|(?<!s)s|y|e)$")


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    word = word.lower()
    cut = _SUFFIX.sub("", _SAME.get(word, word), count=1)
    return re.sub(r"(?<=\w{3})e$|(?<=\w{2}(\w))\1$", "", cut)
