"""What every axiom pattern can say about its candidates.

``found`` is always a table of candidates, as ``counting.search`` describes it. ``terms`` are
numbered as in the graph.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import SLOTS, Search
from workbench.axioms.transe import Centres
from workbench.axioms.tuning import TUNING
from workbench.core.sparse import Matrix, Numbers, entries, ratio, tally, values_at, widths
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.triples import axiom_triples
from workbench.ontology.expressions import is_data_property
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, Triple
from workbench.reasoning.entailment import Entailment

Pair = tuple[Numbers, Numbers]


class Pattern(ABC):
    """One shape of axiom. The defaults suit a pattern with nothing special about it."""

    name: str
    title: str
    form: str
    kinds: str
    """A letter a term: ``c`` for a class, ``p`` for a property."""
    slopes: str
    """For each term, what becomes of the axiom when the term is made more specific: it says more
    (``+``), less (``-``), or something else (``~``). ``.`` is never compared."""

    two_way = False
    """Whether each side implies the other."""
    concludes_types = True
    """Whether the right side asks only for types, and for no link."""
    facts_in_head = 1
    """How many facts must be present for one case of the right side to be seen."""
    judged_by_typed = False
    """Whether a case of unknown type is no exception to it."""
    most_per_term: float = np.inf
    """The most proposals about one first term."""
    keeps_best_per_term = False
    """Whether the best candidate about each first term is proposed, however low it scores."""
    has_faint_signs = False
    """Whether a classifier may lift a candidate that counts alone would not propose."""
    implies: tuple[tuple[type["Pattern"], str, str], ...] = ()
    """Each weaker pattern, with the terms of this one and of that one that must agree."""
    margin = TUNING.margin
    """How much lower it may score than a proposal that it implies, and still replace it."""
    arcs: tuple[str, ...] = ()
    """As a network's nodes, the parents and then the child: for each, a path and its class."""

    @abstractmethod
    def axiom(self, *iris: str) -> ax.Axiom:
        """The axiom that these terms make, in the order of ``form``."""

    @abstractmethod
    def count(self, search: Search) -> pd.DataFrame:
        """The candidates that reach the thresholds, with exact counts."""

    @abstractmethod
    def sides(self, graph: Graph, *terms: int) -> Pair:
        """The distinct cases of one axiom's left and right sides: individuals, or pairs."""

    @abstractmethod
    def views(self, centres: Centres, *terms: Numbers) -> list[Pair]:
        """Pairs of vectors that lie close together where an axiom holds."""

    def triples(self, onto: Ontology, iris: Sequence[str]) -> list[Triple]:
        """An axiom's triples, with the declarations that let them stand in a file alone."""
        declarations = []
        for iri, kind in dict.fromkeys(zip(iris, self.kinds, strict=True)):
            role = OWL.DatatypeProperty if is_data_property(onto, iri) else OWL.ObjectProperty
            declarations.append((iri, RDF.type, OWL.Class if kind == "c" else role))
        return declarations + axiom_triples(onto, self.axiom(*iris))

    def terms(self, found: pd.DataFrame) -> pd.DataFrame:
        """The columns that number the terms."""
        return found[SLOTS[: len(self.kinds)]]

    def iris(self, graph: Graph, found: pd.DataFrame) -> list[tuple[str, ...]]:
        """The terms of each candidate."""
        ids = {"c": graph.classes.ids, "p": graph.properties.ids}
        slots = zip(self.kinds, SLOTS, strict=False)
        return list(zip(*(graph.onto.terms[ids[k][found[slot]]] for k, slot in slots), strict=True))

    def admitted(self, search: Search, found: pd.DataFrame) -> pd.DataFrame:
        """The candidates worth scoring: not those that hold only as two variables coincide."""
        return found[search.passes(found.support - found.degenerate)]

    def settled(self, graph: Graph) -> Matrix | None:
        """First term by last term: the axioms that hierarchies, domains and ranges entail."""
        return None

    def known(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        """Which candidates are entailed, as far as that can be told for a whole table at once."""
        if (settled := self.settled(graph)) is None:
            return np.zeros(len(found), bool)
        return values_at(settled, found.a, self.terms(found).iloc[:, -1]) > 0

    def overreaches(
        self, graph: Graph, entailment: Entailment, complete: float, *iris: str
    ) -> bool:
        """Whether the axiom, though consistent, goes against what the ontology states.

        ``complete`` is the share of facts that seem present.
        """
        return False

    def passed_over(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        """Where the ontology answers the same question about the first term, and differently."""
        return np.zeros(len(found), bool)

    def hierarchy(self, graph: Graph) -> Matrix | None:
        """The hierarchy to which such an axiom adds a link, if it does."""
        return None

    def left_members(self, graph: Graph, first: Numbers) -> tuple[Matrix, Numbers] | None:
        """Where a rival type can refute an axiom: a matrix of left sides, and each one's row."""
        return None

    def named(self, graph: Graph, found: pd.DataFrame) -> Numbers | int:
        """How far names spell each candidate out: 0, ``PARTLY`` or ``FULLY``."""
        return 0

    def adjusted(self, graph: Graph, found: pd.DataFrame) -> Numbers:
        """The column ``score``, corrected by what only this pattern knows."""
        return found.score

    def standing(self, search: Search, found: pd.DataFrame) -> pd.DataFrame:
        """Add ``usable`` (a fair training sample) and ``prior`` (a factor on the final score)."""
        return found.assign(usable=True, prior=np.where(found.against, TUNING.refines, 1))

    def restated(self, graph: Graph, terms: pd.DataFrame) -> pd.DataFrame | None:
        """The same axioms in other terms, if there is another way to say them."""
        return None

    def features(self, graph: Graph, found: pd.DataFrame) -> list[Numbers]:
        """What a classifier sees of the counts."""
        shares = [ratio(found.support, found[whole]) for whole in ("body", "head", "pca_body")]
        sizes = np.log1p(found["support"]), np.log1p(found["head"])
        return [found.score, found.lag, *shares, *sizes, found.baseline]


def other_class_stated(graph: Graph, answers: Matrix, found: pd.DataFrame) -> Numbers:
    """Where ``answers`` gives the first term a class, and the candidate names another.

    A class that holds most members of a stated answer may be its missing superclass, so it is not
    counted as another.
    """
    c, d, shared = entries(graph.overlaps)
    sizes = graph.class_sizes
    wider = (2 * shared >= sizes[c]) & (sizes[d] >= 0.9 * sizes[c])
    wider &= values_at(graph.above, d, c) == 0
    plausible = answers @ tally(c[wider], d[wider], graph.overlaps.shape)
    return (widths(answers)[found.a] > 0) & (values_at(plausible, found.a, found.b) == 0)


def smaller_side_first(found: pd.DataFrame) -> Numbers:
    """The scores of hierarchy links. Between two terms of one size, the direction is a guess."""
    size = ratio(found["body"], found["head"])
    kept = (1 - TUNING.same_size_loss * np.minimum(size, 1) ** 4) / np.maximum(size, 1) ** 2
    return found.score * kept
