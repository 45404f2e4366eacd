"""Learning axioms from facts: count, select, embed, classify, rank."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd

from workbench.axioms.candidates import measures
from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import BUDGET, Search, Shortfall
from workbench.axioms.patterns.catalogue import PATTERNS, chosen_patterns
from workbench.axioms.proposals import Proposals
from workbench.axioms.ranking.classifiers import Evidence, Ranking, draw_samples
from workbench.axioms.ranking.redundancy import across_patterns
from workbench.axioms.ranking.selection import Selection
from workbench.core.arguments import Between, Count, Share, checked
from workbench.core.errors import Remedy
from workbench.core.progress import Progress, silent
from workbench.ontology.axioms.text import manchester, sentence
from workbench.ontology.store import Ontology

_DOUBTFUL = 0.1
_ELSEWHERE = (
    "Axioms are learned from facts about individuals. To find what the classes themselves lack, "
    "check the ontology's completeness."
)
_COLUMNS = ["pattern", "axiom", "terms", "score", "support", "sc", "hc", "pca", "sentence"]


@checked
def learn_axioms(
    onto: Ontology,
    patterns: Iterable[str] | None = None,
    *,
    evidence: Evidence = "both",
    min_support: Count = 2,
    min_confidence: Share = 0.3,
    min_score: Share = 0,
    top: Count = 2000,
    budget: Count = BUDGET,
    seed: Annotated[int, Between(0, 2**32 - 1)] = 0,
    rejected: Iterable[tuple[str, Sequence[str]]] = (),
    progress: Progress = silent,
) -> Proposals:
    """Propose the axioms that an ontology's facts support and that it does not yet entail.

    - ``onto``: the ontology, with facts about individuals.
    - ``patterns``: some of ``"P1"`` to ``"P12"``, by default all: subclass, equivalent classes,
      sub-property, equivalent properties, domain, range, chain, qualified domain, intersection,
      definition, nested restriction and inverse properties.
    - ``min_support``: the fewest cases that bear an axiom out.
    - ``min_confidence``: the least score from counts. It is lowered where facts seem to be missing.
    - ``evidence``: what the classifiers see: ``"counts"``, ``"embeddings"`` or ``"both"`` at once.
    - ``min_score``: the least final score.
    - ``top``: the most proposals of a pattern.
    - ``budget``: the most steps for a pattern. What it leaves out is named in ``.notes``.
    - ``seed``: fixes the embedding, the samples and the folds.
    - ``rejected``: axioms not to propose, each as its ``pattern`` and ``terms``. The weaker axioms
      and the runners-up that they kept out can then be proposed.
    - ``progress``: a function that is told the share done and the current step.

    Returns proposals. Their ``.table`` lists axioms best first, ``.cases(row)`` gives examples and
    exceptions, and ``.apply(rows)`` gives the ontology with some of them added.

    >>> import workbench as wb
    >>> onto = wb.load_example("wards").ontology
    >>> proposals = wb.learn_axioms(onto, ["P6"])
    >>> "ledBy Range Nurse" in proposals.table.axiom.tolist()
    True
    """
    wanted = chosen_patterns(patterns)
    progress(0, "Arranging the facts")
    search = Search(Graph(onto), min_support, min_confidence, budget)
    refused = [(name, tuple(terms)) for name, terms in rejected]
    selection, judged = Selection(search, top, refused), {}
    for done, pattern in enumerate(wanted):
        step = _part_of(progress, 0.7 * done / len(wanted), 0.7 / len(wanted))
        step(0, f"Counting {pattern.name}: {pattern.title.lower()}")
        floor = min_confidence * selection.completeness**pattern.facts_in_head
        own = replace(search, min_confidence=floor, progress=step, pattern=pattern.name)
        found = selection.judge(pattern, pattern.count(own))
        samples = draw_samples(found, seed)
        judged[pattern.name] = samples.with_proposals(found), samples
    chosen = {name: found[found.chosen] for name, (found, _) in judged.items()}
    chosen = across_patterns(chosen, search.graph.above)
    ranking = Ranking(search.graph, evidence, seed, _part_of(progress, 0.7, 0.3))
    for name, rows in chosen.items():
        if len(rows):
            rows = rows.assign(score=ranking.scores(PATTERNS[name], *judged[name]))
        chosen[name] = rows[rows.score >= np.maximum(min_score, rows.faint * min_confidence)]
    table = _table(search.graph, chosen)
    shortfalls = [_nothing_found(search, min_score)] * table.empty + search.shortfalls
    return Proposals(
        table,
        ranking.trials,
        tuple(map(str, search.shortfalls)),
        (*map(str, shortfalls), *ranking.notes),
        tuple(shortfalls),
        selection.completeness,
        search.graph,
    )


def _part_of(progress: Progress, start: float, width: float) -> Progress:
    return lambda share, step: progress(start + share * width, step)


def _table(graph: Graph, chosen: dict[str, pd.DataFrame]) -> pd.DataFrame:
    parts = []
    for name, rows in chosen.items():
        pattern = PATTERNS[name]
        part = measures(graph, pattern, rows)
        axioms = [pattern.axiom(*iris) for iris in part.terms]
        part["axiom"] = [manchester(graph.onto, axiom) for axiom in axioms]
        part["sentence"] = [sentence(graph.onto, axiom) for axiom in axioms]
        parts.append(part.assign(score=rows.score.to_numpy()))
    table = pd.concat(parts)[_COLUMNS].astype({"axiom": "str", "sentence": "str"})
    order = {"score": False, "support": False, "axiom": True}
    return table.sort_values(list(order), ascending=list(order.values()), ignore_index=True)


def _nothing_found(search: Search, min_score: float) -> Shortfall:
    graph, confidence = search.graph, search.min_confidence
    if not len(graph.subject) + graph.stated.nnz:
        return Shortfall(
            f"{graph.onto.name} has no individuals with a type or a link. {_ELSEWHERE}", ()
        )
    cause = (
        f"No new axiom reaches a support of {search.min_support}, a cautious confidence of "
        f"{confidence:g} and a score of {min_score:g} in these {len(graph.subject):,} links and "
        f"{graph.stated.nnz:,} types."
    ) + f" {_ELSEWHERE}" * (not len(graph.subject))
    ways = [
        (search.min_support > 1, Remedy("Let one example do", "min_support", 1)),
        (confidence > _DOUBTFUL, Remedy("Take doubtful axioms too", "min_confidence", _DOUBTFUL)),
        (min_score > 0, Remedy("Take any score", "min_score", 0)),
    ]
    return Shortfall(cause, tuple(remedy for helps, remedy in ways if helps))
