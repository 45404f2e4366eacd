"""The words of a name, and the little English grammar that messages need."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from itertools import count

NEGATIONS = ("not", "non", "nicht", "without", "sans", "ohne")
PREPOSITIONS = ("of", "in", "on", "with", "without", "by", "for", "from", "to", "at")

_BREAK = re.compile(r"(?<=[a-zß-ÿа-я])(?=[A-ZÀ-ÞА-Я])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Kana and Han, where a character counts as a word.
_MARKS = "\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"  # Indic and Thai vowels are not letters to re.
_PIECE = re.compile(
    rf"\d+(?:st|nd|rd|th)\b|\d+|[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]|[{_MARKS}])+|(?<=\w)[+#]+(?!\w)"
)
_CODE = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+|(?<=\w)[+#]+(?!\w)")
_PLURAL = re.compile(
    r"(?P<y>(?<=\w\w)(?<!calor)(?<!mov)(?<!cook)ies)$"
    r"|(?:(?<=ss|sh|ch)(?<![^eo]ach)|(?<=x)|(?<=virus|sinus|tatus|fetus))es$"
    r"|(?<=\w\w[^sui])s$"
)
_OTHER_PLURAL = re.compile(
    r"(?:\w\w(?:ae|ei|oli|uli|lli|ngi|cci|teria)|children|people|teeth|feet)$"
)
_AFTER_HEAD = re.compile(f" (?:{'|'.join(PREPOSITIONS)}|that|having|has) ")
_VOWEL_SOUND = re.compile(
    r"""(?!(?i:eu|ewe|onc?e\b|uni(?![dmn])|unidi|unanim|u[bfklrstv][aeiou])|U(?![a-z]))
        (?i:[aeiou]|h(?:our|onest|ono|eir)|8|1[18](?!\d))
    |   [FHLMNRSX](?:[A-Z]{0,2}|[B-DF-HJ-NP-TV-Z]+)(?![A-Za-z])  # Said letter by letter.
    |   [fhlmnrsx](?![a-z])
    """,
    re.VERBOSE,
)


def split_name(name: str) -> list[str]:
    """Split a name where its author meant spaces, and keep it as written, to be shown.

    >>> split_name("hasECGResult_type-2")
    ['has', 'ECG', 'Result', 'type-2']
    """
    return _BREAK.sub(" ", name).split()


def pieces(name: str, *, codes: bool = False) -> list[str]:
    """Split a name further, at punctuation and digits, and drop its accents.

    With ``codes``, letters and digits stay together, as in B12.

    >>> pieces("Ménière_type-2b")
    ['Meniere', 'type', '2', 'b']
    >>> pieces("Ménière_type-2b", codes=True)
    ['Meniere', 'type', '2b']
    """
    text = _BREAK.sub(" ", name)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return (_CODE if codes else _PIECE).findall(text)


def tokens(name: str) -> tuple[str, ...]:
    """The words by which a name is compared with others: its pieces, each in the singular.

    >>> tokens("hasCoronaryArteries")
    ('has', 'coronary', 'artery')
    """
    return tuple(map(singular, pieces(name)))


@lru_cache(maxsize=2**17)
def singular(word: str) -> str:
    """A word in lower case, without the ending of a regular English plural.

    >>> [singular(word) for word in ("Arteries", "reflexes", "Headaches", "pelvis")]
    ['artery', 'reflex', 'headache', 'pelvis']
    """
    return _PLURAL.sub(lambda ending: "y" if ending["y"] else "", word.casefold())


def unique_name(name: str, taken: Collection[str]) -> str:
    """The name, with a number after it if it is taken.

    >>> unique_name("age", {"age", "age 2"})
    'age 3'
    """
    choices = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(choice for choice in choices if choice not in taken)


def with_article(noun: str) -> str:
    """A noun after "a" or "an", going by its first sound.

    >>> [with_article(noun) for noun in ("Ulcer", "University", "MRI scan", "hour")]
    ['an Ulcer', 'a University', 'an MRI scan', 'an hour']
    """
    start = " ".join(pieces(noun)[:1])
    return f"{'an' if _VOWEL_SOUND.match(start) else 'a'} {noun}"


def as_one(name: str) -> str:
    """The name of a class, fit to follow "a" or "every" even if it is a plural.

    >>> [as_one(name) for name in ("Small nuclei", "SoftTissues", "Disease of lungs", "Virus")]
    ['instance of Small nuclei', 'instance of SoftTissues', 'Disease of lungs', 'Virus']
    """
    head = _AFTER_HEAD.split(" ".join(pieces(name)).casefold())[0].rpartition(" ")[2]
    return f"instance of {name}" if singular(head) != head or _OTHER_PLURAL.search(head) else name


def plural(noun: str) -> str:
    """A noun in the singular, for several.

    >>> [plural(noun) for noun in ("visit", "biopsy", "reflex", "diagnosis", "grandchild")]
    ['visits', 'biopsies', 'reflexes', 'diagnoses', 'grandchildren']
    """
    if noun.endswith(("child", "sis")):
        return f"{noun}ren" if noun.endswith("child") else f"{noun[:-2]}es"
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "e" * noun.endswith(("s", "x", "sh", "ch"))
    return f"{stem}s"


def counted(number: int, one: str, several: str = "") -> str:
    """A number and what it counts. Give ``several`` where the plural is irregular, or has a verb.

    >>> counted(1, "row"), counted(1200, "class"), counted(2, "property")
    ('1 row', '1,200 classes', '2 properties')
    >>> counted(1, "value is", "values are")
    '1 value is'
    """
    if number == 1:
        return f"1 {one}"
    return f"{number:,} {several or plural(one)}"
