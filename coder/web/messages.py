"""The study's messages name places in its files. On the page they name the page's own places instead."""

import re

from coder.errors import UserError

_FILE_AND_LINE = re.compile(r"^.*?\.yaml(, line \d+)?( \(.*?\))?: ")
_DATA_SETTING = re.compile(r"^data\.(\w+)(?:\.([^.:]+))?[^:]*: ")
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


def _setting(found: re.Match[str]) -> str:
    name = {"exclude": "exclusion rule", "recode": "recoding", "factors": "factor"}.get(found[1], found[1])
    item = int(found[2]) + 1 if (found[2] or "").isdecimal() and found[1] in ("exclude", "recode") else found[2]
    return f"{name.capitalize().replace('_', ' ')}{f' {item}' if item else ''}: "


def for_page(message: str) -> str:
    message = _DATA_SETTING.sub(_setting, message)
    for pattern, place in _PLACES.items():
        message = re.sub(pattern, place, message)
    return message


def cause(error: UserError) -> str:
    """The message without the file and the line, for showing beside the field that it is about."""
    text = for_page(_FILE_AND_LINE.sub("", str(error)))
    return (
        text[:1].upper() + text[1:] if re.match(r"(an?|the|this|there|found|give|two|intervals|say) ", text) else text
    )
