"""Why a candidate has its probability, in sentences."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from workbench.core.sparse import Ints, Matrix, best_of_each, scaled
from workbench.matching.evidence.candidates import Candidates
from workbench.matching.solvers.solution import Solution

_CONTENT = {
    "identifiers": (0.5, "They have the same IRI, or are stated to be the same."),
    "embeddings": (0.5, "The language model finds their names close in meaning ({:.0%})."),
    "definitions": (0.3, "Their definitions are {:.0%} alike."),
    "values": (0.2, "They share telling data values ({:.0%})."),
    "instances": (0.3, "Their instances overlap by {:.0%}."),
    "sole_kind": (0.9, "The longer name covers the only such thing in its ontology."),
    "unmatched_ends": (0.7, "Against: their domains or ranges do not correspond."),
    "lone_synonym": (0.5, "Against: one synonym is all that they have in common."),
    "lone_guess": (0.5, "Against: one word that is only alike may be another word."),
    "ambiguous": (0.5, "Against: another entity has that name too."),
    "one_language": (0.5, "Against: the names agree in one language only, or across languages."),
    "opposed": (0.5, "Against: a word of one name excludes a word of the other."),
    "exchanged": (0.5, "Against: each name has a word that the other lacks."),
    "contrary": (0.5, "Against: the names differ in their order, signs or capitals."),
    "qualified": (0.5, "Against: one name adds a word, and so seems to mean something narrower."),
    "implied": (0.5, "Against: synonyms show that one label's main word is the narrower."),
    "one_of_several": (0.5, "Against: one name adds a word that tells its class from another."),
    "marked": (0.5, "Against: one name adds a word that elsewhere makes a narrower class."),
    "divided": (0.5, "Against: one has a trait that only some kinds of the other have."),
    "scoped": (0.5, "Against: a synonym or a mapping says that one is the broader."),
    "escaped": (0.5, "Against: the matches of the kinds of one are no kinds of the other."),
    "apart": (0.5, "Against: they lie in different branches."),
}
_LINKS = {
    "parent": ("Their parents", "Their children"),
    "related": ("Their related entities", "Their related entities"),
    "role": ("The classes that they lead to", "The classes that lead to them"),
    "domain": ("Their domains", "Their properties"),
    "range": ("Their ranges", "The properties that lead to them"),
    "inverse": ("Their inverses", "Their inverses"),
    "type": ("Their types", "Their members"),
}


def explain(candidates: Candidates, solution: Solution, rows: Ints) -> list[str]:
    """The reasons for some of a solution's candidates, a sentence a line."""
    evidence, (source, target) = solution.evidence, candidates.sides
    i, j = evidence.i.to_numpy(), evidence.j.to_numpy()

    def quoted(row: int) -> str:
        return f"“{source.labels[i[row]]}” and “{target.labels[j[row]]}”"

    lines = [list(_own(candidates, row)) for row in evidence.iloc[rows].itertuples()]
    likely = solution.probability * solution.chosen
    for name, links in solution.supports.items():
        ways = links, links.T.tocsr()
        for whose, way in zip(_LINKS[name], ways, strict=True):
            for place, other in _strongest(scaled(way[rows], columns=likely)):
                if (line := f"{whose}, {quoted(other)}, match.") not in lines[place]:
                    lines[place].append(line)
    exclusions = solution.model.exclusions
    rivals = exclusions[:, rows].T @ scaled(exclusions, columns=likely)
    for place, other in _strongest(scaled(rivals, ~solution.chosen[rows])):
        shared = i[other] == i[rows[place]] or j[other] == j[rows[place]]
        clash = "match instead" if shared else "match, and both would break a disjointness axiom"
        lines[place].append(f"Against: {quoted(other)} {clash}.")
    return ["\n".join(own) for own in lines]


def _own(candidates: Candidates, row: Any) -> Iterator[str]:
    if 0 < row.given < 1:
        yield f"The seed alignment gives it {row.given:.0%}."
    if row.names > 0:
        first = candidates.names.source.names.rows[int(row.source_name)]
        second = candidates.names.target.names.rows[int(row.target_name)]
        likeness = "say the same" if row.same else f"are {row.names:.0%} alike"
        via = f", by way of {first.via or second.via}" if first.via or second.via else ""
        if first.text.casefold() == second.text.casefold():
            yield f"Both are called “{first.text}”{via}."
        else:
            yield f"The names “{first.text}” and “{second.text}” {likeness}{via}."
    else:
        yield "Their names have nothing in common."
    for measure, (least, sentence) in _CONTENT.items():
        if (value := getattr(row, measure)) >= least:
            yield sentence.format(value)


def _strongest(table: Matrix) -> Iterator[tuple[int, int]]:
    """Each row that has a positive cell, with the column of its greatest."""
    cells = table.tocoo()
    best = best_of_each(cells.row, cells.data)
    best = best[cells.data[best] > 0]
    return zip(cells.row[best].tolist(), np.asarray(cells.col[best]).tolist(), strict=True)
