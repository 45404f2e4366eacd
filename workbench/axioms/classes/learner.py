"""Learning a class from examples: gather them, search, write out, and cross-validate."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated

import numpy as np

from workbench import limits
from workbench.axioms.classes.definitions import Definitions, f1_of, scored
from workbench.axioms.classes.examples import Examples, Given, examples_of
from workbench.axioms.classes.search.beam import Aim, Beam
from workbench.axioms.classes.search.groups import Surroundings
from workbench.axioms.classes.search.places import Labels
from workbench.axioms.classes.search.shapes import Shape
from workbench.axioms.classes.search.thresholds import centred, ramps
from workbench.axioms.classes.search.vocabulary import MEMBER, Vocabulary
from workbench.axioms.classes.tuning import TUNING
from workbench.axioms.classes.writing import Writer
from workbench.core.arguments import Between, Count, Whole, checked
from workbench.core.errors import TooLarge, WorkbenchError
from workbench.core.progress import Clock, Progress, silent
from workbench.core.sparse import Mask
from workbench.fuzzy.labels import fuzzy_datatypes
from workbench.ontology.expressions import And, Expression
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL
from workbench.reasoning.closed_world import closed_degrees
from workbench.reasoning.full.theory import signature

LONGEST = 17
_SCOPE = 2
"""The symbols that are kept free for naming the examples' class."""
_LOOKED_AT = 200


@checked
def learn_class(
    onto: Ontology,
    positives: Given,
    negatives: Given | None = None,
    *,
    ignore: Iterable[str] = (),
    fuzzy: bool = False,
    max_length: Annotated[int, Between(3, 60)] = LONGEST,
    top: Count = 8,
    folds: Whole = 5,
    seed: Annotated[int, Between(0, 2**32 - 1)] = 0,
    progress: Progress = silent,
) -> Definitions:
    """Find short class expressions that hold of some individuals and not of others.

    - ``onto``: the ontology, with facts about the examples.
    - ``positives``: a list of individuals; or a class, a Manchester expression or a SPARQL query
      whose first column has them. A class or an expression is hidden from the search, with all that
      would give it away.
    - ``negatives``: the same. By default, the others of a class that the positives share.
    - ``ignore``: classes and properties not to use.
    - ``fuzzy``: give learned thresholds soft edges, as new fuzzy datatypes in ``.ontology``. The
      ontology's own fuzzy terms are used in any case.
    - ``max_length``: the most symbols in an expression.
    - ``top``: the most definitions to list.
    - ``folds``: for the cross-validated F1; 0 leaves it out, and is several times as fast.
    - ``seed``: fixes the folds, and the sample if there are thousands of examples.
    - ``progress``: a function that is told the share done and the current step.

    Returns definitions. ``.expression`` is the best, in Manchester syntax, and ``.table`` has the
    runners-up. ``.degrees(individuals)`` applies one, ``.errors()`` lists the examples that it gets
    wrong, and ``.define(name)`` gives the ontology with it as a class. ``not``, ``only`` and
    ``max`` take "not stated" for "no", as ``.assumption()`` points out.

    >>> import workbench as wb
    >>> onto = wb.load_example("visits").ontology
    >>> found = wb.learn_class(onto, "Recalled", folds=0)
    >>> found.table.f1[0].item(), found.degrees(["Patient 1"]).tolist()
    (1.0, [0.0])
    """
    if folds == 1:
        raise WorkbenchError("Cross-validation needs two folds or more. With 0 it is left out.")
    progress(0, "Gathering the examples")
    examples = examples_of(onto, positives, negatives, ignore)
    folds = min(folds, len(examples.positives), len(examples.negatives)) if folds else 0
    search = _Search(onto, examples, max_length, seed, progress, 1 + folds)
    beam, writer = search.beam(np.ones(len(search.rows), bool)), Writer(onto)
    shapes = [centred(beam.top, s) for s in islice(search.varied(beam.run(search.go_on)), top)]
    found = [writer.expression(s, ramps(beam.top, s) if fuzzy else {}) for s in shapes]
    added = [triple for triples in writer.datatypes.values() for triple in triples]
    softened = onto.edit(add=added) if added else onto
    expressions = tuple(dict.fromkeys(_scoped(softened, each, examples.scope) for each in found))
    if found[0] == OWL.Thing:
        search.notes.append("No definition sets the positives apart by more than chance would.")
    f1 = search.cross_validated(folds)
    table, notes = scored(softened, expressions, examples), (*examples.notes, *search.notes)
    return Definitions(softened, expressions, examples, f1, notes, table, onto, writer.datatypes)


class _Search:
    """One search on all examples and one for each fold, within a shared time limit."""

    def __init__(
        self,
        onto: Ontology,
        examples: Examples,
        longest: int,
        seed: int,
        progress: Progress,
        runs: int,
    ) -> None:
        self.onto, self.progress, self.runs, self.done = onto, progress, runs, 0
        self.clock, self.late = Clock(limits.DEFINITION_SECONDS), False
        random, sides = np.random.default_rng(seed), (examples.positives, examples.negatives)
        yes, no = (random.permutation(side)[: TUNING.examples] for side in sides)
        self.rows, self.positive = (
            np.concatenate([yes, no]),
            np.arange(len(yes) + len(no)) < len(yes),
        )
        self.notes = []
        if len(self.rows) < sum(map(len, sides)):
            self.notes.append(
                f"The search looked at {len(yes):,} positives and {len(no):,} negatives, drawn at "
                "random. The table counts all."
            )
        weight = len(sides[1]) / len(no) * len(yes) / len(sides[0])
        share = 0 if examples.unlabelled else TUNING.f1_share
        self.aim = Aim(longest - _SCOPE * bool(examples.scope), weight, share)
        vocabulary = Vocabulary(onto, examples.hidden, np.concatenate(sides))
        self.group = Surroundings(vocabulary, self.rows, self._report).examples

    def beam(self, seen: Mask) -> Beam:
        return Beam(self.group, Labels(self.positive & seen, ~self.positive & seen), self.aim)

    def go_on(self) -> bool:
        self._report()
        if not self.late and self.clock.left < 0:
            self.late = True
            self.notes.append(
                f"The search stopped early, after {limits.DEFINITION_SECONDS} seconds, and was not "
                "cross-validated. Ignore some properties, or raise limits.DEFINITION_SECONDS."
            )
        return not self.late

    def varied(self, shapes: list[Shape]) -> Iterator[Shape]:
        """Leaves out those that only change the numbers of a better one, or add to it in vain."""
        writer, listed = Writer(self.onto), list[tuple[set[str], float]]()
        for shape in shapes[:_LOOKED_AT]:
            names, f1 = set(signature(writer.expression(shape, {}))), self._f1(shape.holds)
            names -= fuzzy_datatypes(self.onto).keys()
            if not any(names == old or (names > old and f1 <= fit) for old, fit in listed):
                listed.append((names, f1))
                yield shape

    def cross_validated(self, folds: int) -> float:
        """The F1 of the verdicts on all examples, each from a search that did not see its label."""
        if folds == 1:
            self.notes.append("Cross-validation needs two positives and two negatives.")
        if folds < 2:
            return np.nan
        fold, taken = np.arange(len(self.rows)) % folds, np.zeros(len(self.rows), bool)
        for self.done in range(1, folds + 1):
            held_out = fold == self.done - 1
            beam = self.beam(~held_out)
            best = Writer(self.onto).expression(centred(beam.top, beam.run(self.go_on)[0]), {})
            if self.late:
                return np.nan
            taken[held_out] = closed_degrees(self.onto, best)[self.rows[held_out]] >= MEMBER
        return self._f1(taken)

    def _f1(self, taken: Mask) -> float:
        return f1_of(taken[self.positive], taken[~self.positive], self.aim.weight)

    def _report(self) -> None:
        step = f"Checking on fold {self.done} of {self.runs - 1}" if self.done else "Searching"
        self.progress((self.done + 0.5) / self.runs, step)
        if self.clock.left < -self.clock.seconds:
            raise TooLarge(
                "The examples have too many links to search in time. Ignore some properties, or "
                "raise workbench.limits.DEFINITION_SECONDS."
            )


def _scoped(onto: Ontology, expression: Expression, scope: str) -> Expression:
    """The expression within the examples' class, unless it has no members outside anyway."""
    if not scope:
        return expression
    if expression == OWL.Thing:
        return scope
    outside = (closed_degrees(onto, expression) > 0) & (closed_degrees(onto, scope) == 0)
    if not outside.any():
        return expression
    return And((scope, *(expression.parts if isinstance(expression, And) else [expression])))
