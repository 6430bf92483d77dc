"""Words cut down so that their inflections match."""

import re
from functools import lru_cache

_SAME = {
    **dict.fromkeys(("man", "men", "males", "boy", "boys"), "male"),
    **dict.fromkeys(("woman", "women", "females", "girl", "girls"), "female"),
    **dict.fromkeys(("no", "non", "without"), "not"),
    "children": "child",
}
_SUFFIX = re.compile(r"(?<=\w{3})(?:ations?|ions?|ness|ments?|ity|ities|ingly|ing|edly|ed|ly|ies|es|(?<!s)s|y|e)$")


# Measures go by several names, often one in a table and another in the text.
_MEASURES = {
    "rt": re.compile(r"\b(?:(?:respon|react)\w+ (?:times?|latenc\w+)|latenc(?:y|ies)|rts|faster|slower)\b"),
    "error": re.compile(r"\bers?\b|\berror[- ]rates?\b"),
    "accuracy": re.compile(r"\b(?:acc|accurate(?:ly)?)\b"),
}


@lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    """Those of all its words and numbers."""
    text = text.lower()
    for name, spellings in _MEASURES.items():
        text = spellings.sub(name, text)
    return frozenset(map(stem, re.findall(r"[^\W_]+", text)))


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    word = word.lower()
    cut = _SUFFIX.sub("", _SAME.get(word, word), count=1)
    return re.sub(r"(?<=\w{3})e$|(?<=\w{2}(\w))\1$", "", cut)
