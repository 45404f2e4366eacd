"""Synonyms from outside: a background ontology, or a WordNet folder in the ``wndb`` format."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from workbench.core import files
from workbench.core.errors import UnreadableFile
from workbench.matching.inventory import Inventory, Name
from workbench.matching.names.normalising import base_form, read_name
from workbench.matching.tuning import Search, Trust, WordLikeness

_PARTS = {"n": "noun", "a": "adj", "v": "verb"}
_PERTAINS_TO = "\\"

Sense = tuple[str, str]
"""A part of speech and the offset of a set of synonyms."""


def background_names(background: Inventory, side: Inventory) -> list[Name]:
    """The names of each background entity that shares a name with an entity of ``side``."""
    bearers: dict[frozenset[str], dict[int, float]] = defaultdict(dict)
    names: dict[int, list[Name]] = defaultdict(list)
    for name in sorted(background.names, key=lambda name: name.trust):
        bearers[frozenset(read_name(name.text).words)][name.entity] = name.trust
        names[name.entity].append(name)
    return [
        Name(own.entity, name.text, Trust.synonym * own.trust * trust, "the background ontology")
        for own in side.names
        if (words := frozenset(read_name(own.text).words))
        and len(namesakes := bearers.get(words, {})) <= Search.background_namesakes
        for entity, trust in namesakes.items()
        for name in names[entity]
    ]


class WordNet:
    """Only a word's commonest senses count, and each for less than the one before."""

    def __init__(self, folder: Path) -> None:
        self._senses: dict[str, list[tuple[Sense, int]]] = {}
        self._lines: dict[Sense, str] = {}
        self._folder = folder
        for part, name in _PARTS.items():
            self._lines |= {(part, line[:8]): line for line in _entries(folder / f"data.{name}")}
            for line in _entries(folder / f"index.{name}"):
                lemma, *fields = line.split()
                offsets = [field for field in fields if len(field) == 8][: WordLikeness.senses]
                ranked = [((part, offset), rank) for rank, offset in enumerate(offsets)]
                self._senses.setdefault(_key(lemma), []).extend(ranked)

    def alike(self, word: str) -> Iterator[tuple[str, float]]:
        """A word's synonyms, and for an adjective the noun that it pertains to."""
        for sense, rank in self._senses.get(word, ()):
            lemmas, nouns = self._read(sense)
            for lemma in map(_key, lemmas):
                for other, other_rank in self._senses.get(lemma, ()):
                    if other == sense:
                        yield (
                            lemma,
                            WordLikeness.wordnet - WordLikeness.later_sense * (rank + other_rank),
                        )
            for noun in nouns:
                yield from ((_key(lemma), WordLikeness.wordnet) for lemma in self._read(noun)[0])

    def names_for(self, side: Inventory) -> list[Name]:
        """Other ways of saying the names that WordNet lists whole, such as "adipose tissue"."""
        return [
            Name(name.entity, lemma.replace("_", " "), Trust.loose * name.trust, "WordNet")
            for name in side.names
            for sense, rank in self._senses.get(_key(name.text), ())
            if rank == 0 and sense[0] == "n"
            for lemma in self._read(sense)[0]
            if "_" in lemma or "_" in _key(name.text)
        ]

    def _read(self, sense: Sense) -> tuple[list[str], list[Sense]]:
        """A set's words, and the nouns that it pertains to."""
        try:
            fields = self._lines[sense].partition("|")[0].split()
            end = 4 + 2 * int(fields[3], 16)
            pointers = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
            targets = [
                (fields[at + 2], fields[at + 1]) for at in pointers if fields[at] == _PERTAINS_TO
            ]
        except (LookupError, ValueError) as error:
            reason = f"the entry {sense[1]} is missing or damaged. Install WordNet again."
            raise UnreadableFile(str(self._folder), reason) from error
        lemmas = [lemma.partition("(")[0] for lemma in fields[4:end:2]]
        return lemmas, [target for target in targets if target[0] == "n"]


def load_wordnet(folder: str | Path) -> WordNet:
    """Open the folder that holds ``index.noun``, ``data.noun`` and their like."""
    return _opened(Path(folder).expanduser().resolve())


_opened = lru_cache(maxsize=1)(WordNet)


def _entries(path: Path) -> list[str]:
    """A file's lines without the licence, which is indented."""
    lines = files.read_bytes(path).decode(errors="replace").splitlines()
    return [line for line in lines if line[:1].strip()]


def _key(phrase: str) -> str:
    return "_".join(map(base_form, phrase.replace("_", " ").split()))
