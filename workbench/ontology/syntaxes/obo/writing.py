"""Writing OBO as an edit of the file that was opened, or else of an empty one.

A line stays, as it was typed, while the ontology holds what it states. What is new goes where the
OBO Foundry's tools would put it, and what OBO has no tag for goes in the header's ``owl-axioms``.
"""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable

from workbench.core.errors import WorkbenchError
from workbench.core.reading import recording
from workbench.ontology.axioms.statements import (
    NAMELESS,
    Claim,
    Statement,
    document,
    in_order,
    plain,
)
from workbench.ontology.entities import entities
from workbench.ontology.interning import Interner
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.functional.writing import Lines
from workbench.ontology.syntaxes.obo.lines import Clause, Frame, escaped, frames
from workbench.ontology.syntaxes.obo.meaning import DEFINITIONS
from workbench.ontology.syntaxes.obo.names import FRAME_TAGS, SCOPES
from workbench.ontology.syntaxes.obo.phrasing import Phrases, subject_of
from workbench.ontology.syntaxes.obo.reading import OboFile, implied_declarations
from workbench.ontology.terms import IN_OWL, OBO, OWL, RDF, RDFS, STANDARD_PREFIXES, is_iri, lexical

_KINDS = {OWL.Class: "Term", OWL.ObjectProperty: "Typedef", OWL.AnnotationProperty: "Typedef"}
_ONCE = {"name", "def", "comment", "namespace", "domain", "range", "created_by", "creation_date"}
_ONCE |= {"format-version", "data-version", "date", "saved-by", "default-namespace", *DEFINITIONS}
"""The tags that a frame may have only once, or for only one definition."""
_HEADER_PROPERTIES = {
    IN_OWL.SubsetProperty: ("subsetdef", RDFS.comment),
    IN_OWL.SynonymTypeProperty: ("synonymtypedef", RDFS.label),
}
_Render = Callable[[set[Statement]], list[str]]
_RANKS = {kind: {tag: n for n, tag in enumerate(tags)} for kind, tags in FRAME_TAGS.items()}


def obo(onto: Ontology, original: str) -> str:
    """``original`` is the text that the ontology was read from, if it was OBO."""
    header, statements, rest = document(onto)
    typed = {Statement(plain(each.claim), each.annotations): each for each in statements}
    wanted, writer = set(typed), Lines(onto, STANDARD_PREFIXES)

    def lines(some: set[Statement]) -> list[str]:
        return writer.all((typed.get(each, each) for each in some), rest, "OBO")

    with recording(""):  # Rereading tells the user nothing new.
        for start in filter(None, (original, _new_header(onto, header))):
            draft = _Draft(onto, start, wanted)
            if draft.names.header != header and start is original:
                continue
            text = draft.finished(lines)
            held = _with_bare_claims(OboFile(text, _interner()).statements())
            if not (lost := wanted - held - draft.rewritten - draft.unsaid):
                return text.replace("\n", "\r\n") if "\r\n" in original else text
    shown = min(lines(lost), default="the ontology's header")
    raise WorkbenchError(f"OBO cannot hold {shown[:200]}. Save as Turtle (.ttl) instead.")


def _interner() -> Interner:
    return Interner("file:///ontology")


def _with_bare_claims(statements: Iterable[Statement]) -> set[Statement]:
    """An annotated axiom states the bare one too."""
    found = set(statements)
    return found | {Statement(claim) for claim, annotations in found if annotations}


def _new_header(onto: Ontology, header: str) -> str:
    """It declares no idspace, which older versions of the OWL API ignore: IRIs go in full."""
    lines = [] if onto.objects(onto.iri, IN_OWL.hasOBOFormatVersion) else ["format-version: 1.2"]
    if header != NAMELESS:
        short = re.fullmatch(rf"{OBO}([\w/.-]+)\.owl", header)
        lines.append(f"ontology: {short[1] if short else escaped(header, '!{')}")
    return "\n".join([*lines, "", ""])


class _Draft:
    def __init__(self, onto: Ontology, text: str, wanted: set[Statement]) -> None:
        self.onto, self.wanted = onto, wanted
        self.file = OboFile(text, _interner())
        self.names, self.header = self.file.names, self.file.frames[0]
        self.phrases = Phrases(onto, self.names)
        self.said: set[Statement] = set()
        self.rewritten: set[Statement] = set()
        self.home: dict[str, Frame] = {}
        self.taken: set[tuple[str, str]] = set()
        self.added: dict[Frame, list[list[Clause]]] = defaultdict(list)
        self.new_frames: list[Frame] = []
        self.old_axioms: list[tuple[list[Clause], set[Statement]]] = []
        # Reading added these declarations, so the file need not state them.
        self.unsaid = set(map(Statement, self.file.implied()))
        self._keep_what_holds()

    def _keep_what_holds(self) -> None:
        file, holding, gone = self.file, _with_bare_claims(self.wanted), set()
        bare = not self.onto.objects(self.onto.iri, IN_OWL.hasOBOFormatVersion)
        for subject, clauses, statements in file.passages:
            if clauses[0].tag == "owl-axioms" and statements:
                self.old_axioms.append((clauses, set(statements)))
            elif holding.issuperset(statements) or (clauses[0].tag == "format-version" and bare):
                self.said.update(statements)
                self.taken.add((subject, clauses[0].tag))
            else:
                gone.update(clauses)
        for frame, subject in list(file.subjects.items()):
            frame.clauses = [clause for clause in frame.clauses if clause not in gone]
            if frame.kind and Statement(file.declaration(frame)) not in holding:
                file.frames.remove(frame)
                left = set(frame.clauses)
                self.said -= {
                    s for p in file.passages if p.clauses[0] in left for s in p.statements
                }
            else:
                self.home.setdefault(subject, frame)
                self.said.update(map(Statement, file.of_frame(frame)))

    def finished(self, lines: _Render) -> str:
        self.said = _with_bare_claims(self.said)
        old = {statement for _, statements in self.old_axioms for statement in statements}
        new = self.wanted - self.said - _with_bare_claims(old)
        implied = set(map(Statement, implied_declarations(self.said, old))) | self.unsaid
        self._add_frames(new, implied)
        ordered = sorted(new - self.said - implied, key=_order)
        left = {statement for statement in ordered if not self._add(statement)}
        left |= self.wanted & (old | implied) - self.said
        implied = set(map(Statement, implied_declarations(self.said, left - implied)))
        left -= (implied | self.unsaid) - old
        self._add_axioms(left, old, lines)
        return self._text()

    def _add_frames(self, new: set[Statement], implied: set[Statement]) -> None:
        triples = sorted(claim for claim, _ in new if isinstance(claim, tuple))
        described = {subject_of(claim) for claim, _ in new - implied if not _declares(claim)}
        listed = {s for s, p, o in triples if p == RDFS.subPropertyOf and self._list(s, o)}
        declarations = [c for c, _ in self.wanted if isinstance(c, tuple) and _declares(c)]
        classes = set(self.onto.terms[entities(self.onto).classes]) & described
        declarations += [(iri, RDF.type, OWL.Class) for iri in classes]
        for s, _, kind in sorted(declarations, key=lambda c: (c[0], c[2] != OWL.Class, c[2])):
            own = Statement((s, RDF.type, kind))
            needed = s in described or (
                own in new and own not in implied and kind != OWL.AnnotationProperty
            )
            name = self.names.id(s) if needed and is_iri(s) else ""
            if name and s not in self.home and s not in listed and self.names.iri(name) == s:
                opening = f"[{_KINDS[kind]}]\nid: {self.phrases.id(s)}\n"
                if kind == OWL.AnnotationProperty:
                    opening += "is_metadata_tag: true\n"
                    self.file.meaning.metadata.add(s)
                    self.taken.add((s, "is_metadata_tag"))
                frame = self.home[s] = frames(f"{opening}\n")[1]
                self.file.subjects[frame] = s
                self.new_frames.append(frame)
                self.said.update(map(Statement, self.file.of_frame(frame)))
                for clause in frame.clauses[1:-1]:
                    self.said.update(self.file.meaning.of(frame.kind, s, [clause]))

    def _list(self, iri: str, parent: str) -> bool:
        """Define a subset or a type of synonym in the header, if that is what this is."""
        if parent not in _HEADER_PROPERTIES:
            return False
        tag, describing = _HEADER_PROPERTIES[parent]
        text = escaped(lexical(min(self.onto.objects(iri, describing), default="")), '"')
        scopes = [scope for scope, p in SCOPES.items() if (iri, IN_OWL.hasScope, p) in self.onto]
        for rest in (f'"{text}" {"".join(scopes[:1])}'.rstrip(), '""'):
            clauses = frames(f"{tag}: {self.phrases.id(iri)} {rest}")[0].clauses
            statements = self.file.meaning.of("", self.names.header, clauses)
            if statements and self.wanted.issuperset(statements[:1] + statements[2:]):
                self.added[self.header].append(clauses)
                self.said.update(statements)
                return True
        return False

    def _add(self, statement: Statement) -> bool:
        """Put a statement in its frame, or else at least its bare claim. Tell if all of it fit."""
        subject = subject_of(statement.claim)
        if subject is None or (frame := self.home.get(subject)) is None:
            return False
        for attempt in dict.fromkeys((statement, Statement(statement.claim))):
            if attempt in self.said:
                return attempt == statement
            for texts in self.phrases.of(frame.kind, attempt):
                clauses = frames("\n".join(texts))[0].clauses
                key = subject, clauses[0].tag
                if not (key[1] in _ONCE and key in self.taken) and self.file.meaning.of(
                    frame.kind, subject, clauses
                ) == [attempt]:
                    self.added[frame].append(clauses)
                    self.taken.add(key)
                    self.said.update((attempt, Statement(attempt.claim)))
                    return attempt == statement
        return False

    def _add_axioms(self, left: set[Statement], old: set[Statement], lines: _Render) -> None:
        written = lines(left)
        self.rewritten = {s for s in left if subject_of(s.claim) != self.names.header}
        if left <= _with_bare_claims(old) and old <= _with_bare_claims(self.wanted):
            return
        gone = {clause for clauses, _ in self.old_axioms for clause in clauses}
        self.header.clauses = [clause for clause in self.header.clauses if clause not in gone]
        if written:
            prefixes = [f"Prefix({key}:=<{iri}>)" for key, iri in STANDARD_PREFIXES.items()]
            text = escaped("\n".join([*prefixes, "Ontology(", *written, ")"]), '"{}!')
            self.added[self.header].append([Clause(f"owl-axioms: {text}", tag="owl-axioms")])

    def _text(self) -> str:
        def key(frame: Frame) -> tuple[bool, bool, str]:
            return frame.kind != "Term", frame.kind != "Typedef", frame.id

        kept = self.file.frames[1:]
        keys, before = list(map(key, kept)), defaultdict(list)
        for frame in sorted(self.new_frames, key=key):
            before[bisect(keys, key(frame))].append(frame)
        lines = self._lines(self.header)
        for place, old in enumerate([*kept, None]):
            for frame in before[place]:
                lines += [""] * bool(lines and lines[-1].strip()) + self._lines(frame)
            lines += self._lines(old) if old else []
        return "\n".join([*lines, ""])

    def _lines(self, frame: Frame) -> list[str]:
        ranks, clauses = _RANKS.get(frame.kind, {}), frame.clauses

        def key(clause: Clause) -> tuple[int, str]:
            return ranks.get(
                clause.tag, 0
            ), "" if clause.tag in DEFINITIONS else clause.text.lower()

        after: dict[int, list[str]] = defaultdict(list)
        keys = (
            {n + 1: key(c) for n, c in enumerate(clauses) if c.tag} if frame in self.added else {}
        )
        for group in sorted(self.added.get(frame, ()), key=lambda g: (key(g[0]), g[0].text)):
            place = max((n for n, old in keys.items() if old <= key(group[0])), default=0)
            after[place] += [clause.text for clause in group]
        lines = [frame.opening.text] if frame.opening else []
        lines += after.get(0, ())
        for place, clause in enumerate(clauses, 1):
            lines += [clause.text, *after.get(place, ())]
        return lines


def _declares(claim: Claim) -> bool:
    return isinstance(claim, tuple) and claim[1] == RDF.type and claim[2] in _KINDS


def _order(statement: Statement) -> tuple[bool, str, list[object]]:
    """Of several labels, one in English or in no language becomes the name."""
    claim = statement.claim
    foreign = isinstance(claim, tuple) and bool(re.search(r'"@(?!en\b)[\w-]+$', claim[2]))
    return foreign, repr(claim), [*sorted(map(in_order, statement.annotations))]
