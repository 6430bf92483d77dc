"""The study's messages name places in its files. On the page they name the page's own places instead."""

import re

from coder.errors import UserError

_FILE_AND_LINE = re.compile(r"^.*?\.yaml(, line \d+)?( \(.*?\))?: ")
_PLACES = {
    r"under original(?: > |\.)descriptives": "in the Means step",
    r"under original(?: > |\.)reconstruct": "under “Check and reconstruct” in the Means step",
    r"under planning > \w+": "under “The prior, and what the design analysis assumes”",
    r"a value for planning > correlation": "a value for “Correlation within people”",
    r"a value for planning > no_effect": "a value for “Mean with no effect”",
    r"under data\.participant": "under “Participant”",
    r"sampling > first_batch": "the first batch",
    r"fill in design > factors": "name them in the Groups step",
    r'repcoder prereg ".*" --amend "REASON"': "see the Register step.",
}


def for_page(message: str) -> str:
    for pattern, place in _PLACES.items():
        message = re.sub(pattern, place, message)
    return message


def cause(error: UserError) -> str:
    """The message without the file and the line, for showing beside the field that it is about."""
    text = for_page(_FILE_AND_LINE.sub("", str(error)))
    return (
        text[:1].upper() + text[1:] if re.match(r"(an?|the|this|there|found|give|two|intervals|say) ", text) else text
    )
