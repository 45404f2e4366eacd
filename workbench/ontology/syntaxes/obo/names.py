"""From OBO's identifiers and tags to IRIs, and back."""

import re
from functools import cache, cached_property

from workbench.ontology.axioms.model import Trait
from workbench.ontology.axioms.statements import NAMELESS
from workbench.ontology.interning import Interner
from workbench.ontology.syntaxes.obo.lines import Frame, unescaped
from workbench.ontology.terms import IN_OWL, OBO, OWL, RDFS, STANDARD_PREFIXES

PREFIXES = {**STANDARD_PREFIXES, "obo": str(OBO), "oboInOwl": str(IN_OWL)}
TAG_IRIS = {
    "name": RDFS.label,
    "comment": RDFS.comment,
    "def": OBO.IAO_0000115,
    "namespace": IN_OWL.hasOBONamespace,
    "alt_id": IN_OWL.hasAlternativeId,
    "xref": IN_OWL.hasDbXref,
    "subset": IN_OWL.inSubset,
    "is_obsolete": OWL.deprecated,
    "replaced_by": OBO.IAO_0100001,
    "is_anti_symmetric": OBO.IAO_0000427,
    "expand_expression_to": OBO.IAO_0000424,
    "expand_assertion_to": OBO.IAO_0000425,
    "format-version": IN_OWL.hasOBOFormatVersion,
    "seeAlso": RDFS.seeAlso,
    "isDefinedBy": RDFS.isDefinedBy,
}
"""Any other tag is a name in the oboInOwl namespace."""
SCOPES = {
    scope: IN_OWL[f"has{scope.capitalize()}Synonym"]
    for scope in ("EXACT", "NARROW", "BROAD", "RELATED")
}
TRAITS = {
    f"is_{trait.name.lower()}": OWL[f"{trait}Property"]
    for trait in Trait
    if trait != Trait.IRREFLEXIVE
}
_IN_HEADER = (
    "format-version data-version date saved-by auto-generated-by subsetdef synonymtypedef "
    "default-namespace namespace-id-rule idspace treat-xrefs-as-equivalent "
    "treat-xrefs-as-genus-differentia treat-xrefs-as-reverse-genus-differentia "
    "treat-xrefs-as-relationship treat-xrefs-as-is_a treat-xrefs-as-has-subclass remark import "
    "ontology property_value owl-axioms default-relationship-id-prefix id-mapping "
    "logical-definition-view-relation"
)
HEADER_TAGS = _IN_HEADER.split()
_COMMON = "id is_anonymous name namespace alt_id def comment subset synonym xref"
FRAME_TAGS = {
    "": HEADER_TAGS,
    "Term": (
        f"{_COMMON} builtin is_a intersection_of union_of equivalent_to disjoint_from relationship "
        "property_value is_obsolete replaced_by consider created_by creation_date"
    ).split(),
    "Typedef": (
        f"{_COMMON} property_value domain range builtin holds_over_chain is_anti_symmetric "
        "is_cyclic is_reflexive is_symmetric is_asymmetric is_transitive is_functional "
        "is_inverse_functional is_a intersection_of union_of equivalent_to disjoint_from "
        "inverse_of transitive_over equivalent_to_chain disjoint_over relationship is_obsolete "
        "replaced_by consider created_by creation_date expand_assertion_to expand_expression_to "
        "is_metadata_tag is_class_level"
    ).split(),
    "Instance": (
        f"{_COMMON} instance_of property_value relationship created_by creation_date is_obsolete "
        "replaced_by consider"
    ).split(),
}
"""The tags of each kind of frame, in the order that they are written in."""
_URL = re.compile(r"[A-Za-z][\w+.-]*://|(?:urn|mailto|file):")
_CANONICAL = re.compile(rf"{OBO}([A-Za-z]\w*)(?:_([^_#/]+)|#_(.+))")


class Names:
    """The identifiers of one file, which its header and its relations' xrefs decide."""

    def __init__(self, frames: list[Frame], interner: Interner) -> None:
        self.frames, self.interner = frames, interner
        spaces = [unescaped(value).split() for value in frames[0].values("idspace")]
        self.spaces = {words[0]: words[1] for words in spaces if len(words) > 1}
        self.prefixes = PREFIXES | self.spaces
        self.ontology = next(map(unescaped, frames[0].values("ontology")), "")
        self.header = self._document(self.ontology) if self.ontology else NAMELESS
        own = self.header if _URL.match(self.ontology) else OBO[self.ontology or "TEMP"]
        self.local = f"{own.rstrip('#')}#"
        self.shorthands = {"seeAlso": RDFS.seeAlso, "isDefinedBy": RDFS.isDefinedBy}
        for frame in frames:
            if frame.kind == "Typedef" and ":" not in (name := frame.id):
                ids = [v.split()[0] for v in frame.values("xref") if re.match(r"\w+:[^\s/]", v)]
                best = min(ids, key=lambda x: not x.startswith(("BFO:", "RO:")), default=None)
                self.shorthands[name] = self._expanded(unescaped(best or name))
        self.iri = cache(self._iri)

    def _iri(self, name: str) -> str:
        return self.shorthands.get(name) or self._expanded(name)

    def _expanded(self, name: str) -> str:
        prefix, colon, local = name.partition(":")
        if not colon:
            written = self.local + name
        elif _URL.match(name):
            written = name
        elif prefix in self.spaces or prefix in PREFIXES:
            written = self.prefixes[prefix] + local
        elif "_" in local:
            written = OBO[f"{prefix}#_{local}"]
        else:
            written = self.prefixes.setdefault(prefix, OBO[f"{prefix}_"]) + local
        return self.checked(written)

    def checked(self, iri: str) -> str:
        return self.interner.iri(iri)[1:-1]

    def _document(self, name: str) -> str:
        return self.checked(name if _URL.match(name) else OBO[f"{name}.owl"])

    def imported(self, name: str) -> str:
        return self.checked(name) if name.endswith((".obo", ".owl")) else self._document(name)

    def version(self, name: str) -> str:
        own = self.ontology or "TEMP"
        return self.checked(name if _URL.match(name) else OBO[f"{own}/{name}/{own}.owl"])

    def tag(self, tag: str) -> str:
        """The annotation property of a tag or of a qualifier's key."""
        return TAG_IRIS.get(tag) or (self.iri(tag) if ":" in tag else self.checked(IN_OWL[tag]))

    @cached_property
    def _framed(self) -> dict[str, str]:
        return {self.iri(frame.id): frame.id for frame in self.frames if frame.id}

    def id(self, iri: str) -> str:
        """The identifier to write for an IRI. Its caller checks that it reads back."""
        if known := self._framed.get(iri):
            return known
        bare = iri.startswith(self.local) and iri in OBO  # Tools differ on any other.
        options = [iri.removeprefix(self.local)] if bare else []
        if found := _CANONICAL.fullmatch(iri):
            options.append(f"{found[1]}:{found[2] or found[3]}")
        for prefix, base in (STANDARD_PREFIXES | self.spaces).items():
            options += [f"{prefix}:{iri[len(base) :]}"] if iri.startswith(base) else []
        return next((name for name in options if name and self.iri(name) == iri), iri)
