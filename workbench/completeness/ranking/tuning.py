"""The fixed numbers of the ranking of gaps. Its weights are learned afresh on each context."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Set by judgement, with the results of ``benchmarks/bench_completeness.py`` in view.

    None was fitted, and no script repeats the choice. That benchmark therefore flatters them: a
    change should also be tried on a context that it does not use.
    """

    neighbours: int = 24
    """How many similar objects vote on a cell. A large context gets fewer."""
    other_neighbours: int = 16
    """The most that vote for a likeness of names, definitions or descriptions."""
    votes: tuple[tuple[int, float], ...] = ((2, 0.3), (8, 0.003))
    """For a vote of all the neighbours and one of chiefly the nearest: the power to which likeness
    is raised, and the weight of an imagined voter who says no."""
    light_ridge: float = 2.0
    """The penalty of the first regression of each attribute on the others."""
    heavy_ridge: tuple[float, float] = (8, 4)
    """That of the second: a constant, and a factor on the root of a typical attribute's count."""

    folds: int = 20
    """Facts are hidden in this many parts, so few at once that the context stays itself."""
    enough_holes: int = 2_500
    """No further part is hidden once there are so many examples."""
    fewest_rounds: int = 8
    """Fewer rounds hide so much at once that ``likely_missing`` comes out too high."""
    rounds_per_fact: float = 2.5
    """Rounds for each fact that an object has on average, where that makes more."""
    few_facts: int = 300
    """Up to so many facts, the luck of which are hidden together would sway the result."""
    deals: int = 3
    """How often they are then dealt out afresh."""

    prior: tuple[float, float, float] = (2, 2, -4)
    """The weights before any example: of the rough score, of the best rule, and the offset."""
    penalty: float = 0.6
    """How firmly each weight is held to its prior."""
    offset_penalty: float = 0.05
    """The same for the offset, which differs most between contexts."""
    lowest_ceiling: float = 0.1
    """The least that is believed of the chance that the surest cell is a hole made on purpose."""
    highest_ceiling: float = 0.85
    """The most that is believed of it, so that some gaps are always expected."""
    ranking_ceiling: float = 0.4
    """The weights are fitted under a ceiling no higher than this. Otherwise a small context's few
    gaps would be learned as examples of what is rightly empty."""
    usual_ceiling: float = 0.6
    """What is believed of the ceiling beforehand."""
    belief: float = 3
    """How many examples speak for that."""

    opposed: float = 0.6
    """Words that exclude each other so firmly rule a link out. It takes two contrasts."""
    pointed: float = 0.3
    """The chance from which a longer name may be believed to point up, or down."""
    precedent: float = 3
    """How many like pairs of names that are not linked one linked pair outweighs."""
    unusual: float = 0.03
    """The factor on the odds of what goes against a firm habit, but is not ruled out."""

    plain_doubt: float = 2.0
    """The variance of a cell's log-odds, going by its best single reason alone. A cell of which the
    regression is less sure than this is judged more by that reason than by the regression."""
    beyond_support: float = 3.0
    """A cell's probability is at most so many times the strength of its best single reason."""
    merely_common: float = 0.1
    """The strength, as a reason, of nearly every other object having the attribute."""
    untaught: float = 0.1
    """The least probability of a cell that a name, a definition or another link fully points to."""

    faint: float = 0.05
    """Smaller probabilities are too unsure to be counted towards ``likely_missing``."""


TUNING = Tuning()
