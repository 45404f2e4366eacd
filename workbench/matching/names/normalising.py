"""From names to comparable words, by general rules of spelling and grammar.

>>> read_name("Registration_of_the_ThirdParties")
Wording(words=('registration', '3', 'party'), head='registration')
>>> read_name("isOrganizedBy", of_property=True).words
('organised', 'by')
"""

import re
from functools import lru_cache
from typing import NamedTuple

from workbench.core.words import NEGATIONS, pieces, singular

_SMALL_WORDS = (
    "a an the and or s der die das des dem den ein eine und le la les l un une et el los las una y "
    "il lo gli o um uma het een en",
    "has have had is are was were be been",
    "of for by to in on at with from von vom fur de du d del della di do da van voor",
)
_ARTICLES, _AUXILIARIES, _PREPOSITIONS = (frozenset(words.split()) for words in _SMALL_WORDS)
_HEAD_FIRST = ("fr", "es", "it", "pt", "ro", "ca", "gl")
_QUALIFIER = re.compile(r", | \(")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii"
_NUMBERS = {
    word: str(value)
    for series in (_ORDINALS, _ROMAN)
    for value, word in enumerate(series.split(), 1)
}

_REGIONAL_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\w\w[iy])z(?=e|ing|ation)", "s"),
        (r"(?<=\w{3})our$", "or"),
        (r"(?<=\w\w[tb])re$", "er"),
        (r"(?<=\w{3})mme$", "m"),
        (r"[ao]e(?=\w{3})", "e"),
    )
]
_SOUNDS = str.maketrans("kzyj", "csii")
_DOUBLED = re.compile(r"(.)\1")
_CODE = re.compile(r"\d{3}|^[\W\d_]*$|^[^\W\d]{1,2}[-_]?\d+$|^[0-9a-f-]{16,}$")


class Wording(NamedTuple):
    """A name's content words in order, and the one that says what kind of thing is meant."""

    words: tuple[str, ...]
    head: str


@lru_cache(maxsize=2**17)
def base_form(piece: str) -> str:
    """A word without case, plural ending or regional spelling; a number as digits."""
    word = piece.casefold()
    if word[0].isdigit():
        return word.rstrip("stndrh").lstrip("0") or "0"
    if word in _NUMBERS:
        return _NUMBERS[word]
    word = singular(word)
    for pattern, replacement in _REGIONAL_SPELLINGS:
        word = pattern.sub(replacement, word)
    return word


def read_name(text: str, of_property: bool = False, language: str = "") -> Wording:
    """A name's words. A last word always counts ("part of"), as do capitals ("IT").

    The head is the last word before any preposition, comma or bracket; in Romance languages, the
    first word.
    """
    parts = pieces(text)
    words: list[str] = []
    head = ""
    for part in parts[:-1]:
        lower = part.lower()
        letter = len(part) == 1 and (of_property or not words)
        if part.isupper() and not letter and not text.isupper():
            words.append(base_form(part))
        elif lower in _PREPOSITIONS:
            head = head or (words[-1] if words else "")
        elif not (lower in _ARTICLES or (of_property and lower in _AUXILIARIES)):
            if lower in ("per", "without"):
                head = head or "".join(words[-1:])
            words.append(base_form(part))
    words += map(base_form, parts[-1:])
    for place in range(len(words) - 2, -1, -1):
        if words[place] in NEGATIONS:
            words[place : place + 2] = [f"non{words[place + 1]}"]
    if language in _HEAD_FIRST:
        head = "".join(words[:1])
    elif qualifier := _QUALIFIER.search(text):
        head = read_name(text[: qualifier.start()], of_property).head
    return Wording(tuple(words), head if head in words else "".join(words[-1:]))


def is_article(word: str) -> bool:
    return word in _ARTICLES


def is_preposition(word: str) -> bool:
    return word in _PREPOSITIONS or word == "per"


def is_marker(word: str) -> bool:
    """Whether a word tells apart names that are otherwise alike: a number, a letter, a "by"."""
    letter = len(word) == 1 and word.isascii()
    return letter or word.isdigit() or word in _PREPOSITIONS


def is_code(local_name: str) -> bool:
    """Whether the end of an IRI is a serial number, which says nothing about meaning."""
    return bool(_CODE.search(local_name))


def sound(word: str) -> str:
    """A spelling in which cognates come close.

    >>> sound("konferenz"), sound("conference")
    ('conferens', 'conference')
    """
    return _DOUBLED.sub(r"\1", word.replace("ph", "f").replace("th", "t").translate(_SOUNDS))
