"""Columns whose names say that they hold ids."""

import re

_PERSON = r"(participant|subject|subj|sub|respondent|person|pp|ppn|ppt|vp|vpn|proband|proefpersoon)"
_NUMBER = r"(id|nr|no|num|number|code|publicid|privateid)"
_ID = re.compile(rf"{_PERSON}{_NUMBER}?|(worker|mturk|response|prolific|user|unique|part|sona|run|p|s)?p?id")
_PERSONAL = re.compile(r".*e?mail.*|ip(address)?|(recipient)?(first|last|full)?name")
_SITE = re.compile(r"(site|lab)(id|name)?")
_ITEM = re.compile(r"(item|stim|word|sentence|picture|image|face|target|trial|question|scenario|vignette).*")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def is_id(name: str) -> bool:
    return bool(_ID.fullmatch(_letters(name)))


def is_personal(name: str) -> bool:
    return is_id(name) or bool(_PERSONAL.fullmatch(_letters(name)) or re.search(r"(?:[\W_]id|Id|ID)$", name))


def is_site(name: str) -> bool:
    return bool(_SITE.fullmatch(_letters(name)))


def is_item(name: str) -> bool:
    return bool(_ITEM.fullmatch(_letters(name)))
