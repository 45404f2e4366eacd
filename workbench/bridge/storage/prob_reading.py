"""Reading Fukushige's partitions (2005) from several sources at once.

The vocabulary names no variables. Clauses are states of one node when they are cases of one
partition, or when they take each other's place among the conditions of a node's partitions. Two
clauses are the same when they share an IRI, or a predicate and terms.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from scipy.cluster.hierarchy import DisjointSet

from workbench import limits
from workbench.bayes.model.faults import ROUNDING
from workbench.bayes.model.network import Node
from workbench.bridge.storage.clause_names import Clause, clause_node
from workbench.bridge.storage.merging import Fragment, Row
from workbench.bridge.storage.records import partitions, plain_name, records
from workbench.bridge.storage.uofbn_reading import superseded
from workbench.bridge.storage.vocabulary import NETWORK, UOFBN
from workbench.core.errors import UnreadableFile
from workbench.ontology.expressions import too_deep
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF, is_blank, is_literal, lexical, number

Mention = tuple[str, str]
"""A source's name and a term in it."""

_REMARKS = ("label", "comment", "seealso", "isdefinedby")
_PLAIN_TYPES = ("clause", "namedindividual", "thing", "resource")


@dataclass(frozen=True)
class _Partition:
    source: str
    conditions: list[Mention]
    cases: list[tuple[Mention, float]]


def read_partitions(sources: Mapping[str, Ontology]) -> list[Fragment]:
    """A fragment for each source that holds partitions."""
    return _Reader(sources).read()


class _Reader:
    def __init__(self, sources: Mapping[str, Ontology]) -> None:
        self.sources = sources
        self.partitions = [
            self._partition(source, partition, cases)
            for source, onto in sources.items()
            for replaced in [superseded(onto)]
            for partition, cases in partitions(onto).items()
            if partition in NETWORK or not replaced
        ]
        self.mentions = dict.fromkeys(
            mention
            for partition in self.partitions
            for mention in (*(case for case, _ in partition.cases), *partition.conditions)
        )
        self.clauses = {mention: self._clause(*mention) for mention in self.mentions}
        self.same = self._same_clauses()

    def read(self) -> list[Fragment]:
        places: dict[Mention, tuple[Node | None, str, str]] = {}
        taken = {clause.stored[0] for clause in self.clauses.values() if clause.stored}
        for group in self._variables():
            clauses = [self.clauses[mention] for mention in group]
            stored = next((clause.stored[0] for clause in clauses if clause.stored), None)
            node = clause_node(clauses, list(self.sources.values()), taken)
            taken.add(node.name)
            for mention, clause, state in zip(group, clauses, node.states, strict=False):
                place = clause.stored or (stored or node.name, state)
                places[mention] = None if stored else node, *place
        fragments: dict[str, Fragment] = {}
        for partition in self.partitions:
            fragment = fragments.setdefault(partition.source, Fragment(partition.source))
            conditions = [places[self.same[mention]] for mention in partition.conditions]
            cases = [(places[self.same[mention]], value) for mention, value in partition.cases]
            given = {name: state for _, name, state in conditions}
            if len(given) < len({place[1:] for place in conditions}):
                reason = f"a condition on {cases[0][0][1]!r} joins cases that exclude each other."
                raise UnreadableFile(partition.source, reason)
            probabilities = {state: value for (_, _, state), value in cases}
            fragment.rows.append(Row(cases[0][0][1], given, probabilities, partition.source))
            mentioned = {place[0] for place in (*conditions, cases[0][0])} - {None, *fragment.nodes}
            fragment.nodes += sorted(filter(None, mentioned), key=lambda node: node.name)
        return list(fragments.values())

    def _partition(self, source: str, partition: str, cases: Sequence[str]) -> _Partition:
        found = records(self.sources[source])
        stated = []
        for case in cases:
            about, amounts = found.one(case, "about"), found.all(case, "hasProbability")
            if about is None or len(amounts) != 1:
                reason = f"the case {found.name(case)!r} needs one 'about' and one probability."
                raise UnreadableFile(source, reason)
            stated.append(((source, about), self._probability(source, amounts[0])))
        conditions = [
            (source, clause)
            for condition in found.all(partition, "condition")
            for clause in self._conjuncts(source, condition)
        ]
        return _Partition(source, conditions, stated)

    def _probability(self, source: str, amount: str) -> float:
        """The paper does not name the property that holds the number, so any will do."""
        values = (
            [amount] if is_literal(amount) else records(self.sources[source]).all(amount, "value")
        )
        values = values or [value for _, value in self._said(source, amount)]
        if len(numbers := {n for n in map(number, values) if n == n}) != 1:
            name = records(self.sources[source]).name(amount)
            raise UnreadableFile(source, f"the probability {name!r} needs exactly one number.")
        return numbers.pop()

    def _conjuncts(self, source: str, condition: str) -> list[str]:
        """A condition is a clause, a list of clauses, or a resource that points to several."""
        if condition in NETWORK:
            return [condition]
        said = self._said(source, condition)
        if any(name == "predicate" for name, _ in said):
            return [condition]
        onto = self._home(source, condition)
        links = [value for name, value in said if name != "type" and not is_literal(value)]
        members = [member for link in links for member in onto.items(link) or [link]]
        return onto.items(condition) or members or [condition]

    def _home(self, source: str, term: str) -> Ontology:
        """The ontology that describes a term, which for an IRI may be another source."""
        others = () if is_blank(term) else self.sources.values()
        own = self.sources[source]
        return next((onto for onto in (own, *others) if onto.triples(term)), own)

    def _said(self, source: str, term: str) -> list[tuple[str, str]]:
        said = [(plain_name(p), value) for _, p, value in self._home(source, term).triples(term)]
        return [
            (name, value)
            for name, value in said
            if name not in _REMARKS and not (name == "type" and plain_name(value) in _PLAIN_TYPES)
        ]

    def _clause(self, source: str, term: str) -> Clause:
        onto = self._home(source, term)
        found = records(onto)
        clause = Clause(found.text(term, "label") or found.name(term))
        if owners := onto.subjects(UOFBN.hasState, term):
            return replace(clause, stored=(found.name(owners[0]), found.name(term)))
        if predicate := found.one(term, "predicate"):
            terms = [pair for pair in self._terms(source, term, 1) if pair[0] != "predicate"]
            return replace(clause, predicate=predicate, terms=tuple(terms))
        return clause

    def _terms(self, source: str, term: str, depth: int) -> Iterator[tuple[str, str]]:
        """A clause's properties and values in a fixed order, looking through blank nodes."""
        if depth > limits.EXPRESSION_DEPTH:
            raise too_deep()
        for name, value in sorted(self._said(source, term)):
            if is_blank(value):
                inner = self._terms(source, value, depth + 1)
                yield from ((f"{name} {key}", found) for key, found in inner)
            elif value != RDF.nil:
                yield name, value

    def _same_clauses(self) -> dict[Mention, Mention]:
        """Each mention, with the one that stands for all mentions of its clause."""
        content = {
            m: c.stored or (c.predicate and (c.predicate, c.terms)) for m, c in self.clauses.items()
        }
        # Where two cases of one partition read alike, only their names tell them apart.
        alike = {
            text
            for partition in self.partitions
            for texts in [[content[case] for case, _ in partition.cases]]
            if len(set(texts)) < len(texts)
            for text in texts
        }
        groups = DisjointSet(self.mentions)
        first: dict[Hashable, Mention] = {}
        for mention, clause in self.clauses.items():
            keys: list[Hashable] = []
            if content[mention] and content[mention] not in alike:
                keys.append(content[mention])
            elif is_blank(mention[1]) and clause.name != mention[1]:
                keys.append(("label", clause.name))
            if not is_blank(mention[1]):
                keys.append(lexical(mention[1]))
            for key in keys:
                groups.merge(first.setdefault(key, mention), mention)
        leaders: dict[Mention, Mention] = {}
        return {m: leaders.setdefault(groups[m], m) for m in self.mentions}

    def _variables(self) -> list[list[Mention]]:
        """The clauses of each node, in order of first mention."""
        clauses = dict.fromkeys(self.same.values())
        groups = DisjointSet(clauses)
        for partition in self.partitions:
            for (one, _), (other, _) in pairwise(partition.cases):
                groups.merge(self.same[one], self.same[other])
        for one, other in self._alternatives(groups):
            groups.merge(one, other)
        variables = defaultdict(list)
        for clause in clauses:
            variables[groups[clause]].append(clause)
        return list(variables.values())

    def _alternatives(self, groups: DisjointSet) -> list[tuple[Mention, Mention]]:
        """Pairs of a clause that is only ever a condition and another that takes its place."""
        cases = {self.same[case] for partition in self.partitions for case, _ in partition.cases}
        exhausted = {
            groups[self.same[partition.cases[0][0]]]
            for partition in self.partitions
            if sum(value for _, value in partition.cases) > 1 - ROUNDING
        }
        slots: dict[Hashable, list[Mention]] = defaultdict(list)
        for partition in self.partitions:
            child = groups[self.same[partition.cases[0][0]]]
            conditions = frozenset(self.same[mention] for mention in partition.conditions)
            for clause in conditions:
                if groups[clause] not in exhausted:
                    family = self.clauses[clause].family or partition.source
                    slots[family, child, conditions - {clause}].append(clause)
        return [
            (clause, other)
            for rivals in slots.values()
            for clause in rivals
            if clause not in cases
            for other in rivals
        ]
