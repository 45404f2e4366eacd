"""The numbers by which axioms are scored and selected."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Set by judgement, with the results on the graphs of ``benchmarks/bench_axioms.py`` in view.

    None was fitted, and no script repeats the choice. That benchmark therefore flatters them: a
    change should also be tried on a graph that it does not use.
    """

    caution: float = 1.64
    """How many standard errors a confidence is marked down: a one-sided limit of 95%."""

    # What a case without the right side weighs against an axiom. An ordinary one weighs 1.
    excused: float = 0.1
    """A gap that the graph's share of missing facts accounts for."""
    silent_on_type: float = 0.1
    """An individual with no type at all."""
    silent_on_link: float = 0.5
    """An individual with no value at all for the property."""
    mistyped: float = 0.3
    """A rival type, within the graph's own rate of wrong types."""
    refuting: float = 2.0
    """A rival type, beyond that rate."""
    doubt_by_name: tuple[float, ...] = (1, 0.3, 0.1)
    """A factor on all of these, for a range that the property names not, partly and fully."""

    rivals_share: float = 0.1
    """Two classes are rivals when under this share of the smaller is in the other."""
    most_noise: float = 0.25
    """The highest rate of wrong types that is believed."""
    least_completeness: float = 0.5
    """The lowest share of facts present that is believed."""
    above_chance: float = 0.25
    """How far a regularity must beat chance to tell anything of that share."""

    # The most that an axiom loses of its score.
    idle_loss: float = 0.6
    """With three terms or more, for doing no better than a simpler statement."""
    idle_pair_relief: float = 0.9
    """With two terms that loss is 1, less this much of the score: a sure pair stays."""
    same_size_loss: float = 0.15
    """For a sub-term as large as its super-term, so that the direction is a guess."""
    chance_filler_loss: float = 0.2
    """For a nested restriction to a class that few of the property's values are in."""

    name_alone: float = 0.5
    """The score of a range that has no members, but that the property's name spells out."""
    subclass_signs: tuple[tuple[str, float], ...] = (
        ("head_word", 0.55),
        ("named", 0.3),
        ("implied", 0.6),
        ("siblings", 0.45),
        ("alike", 0.15),
    )
    """The score that each sign of a subclass gives by itself. Several combine as a noisy or."""
    neighbours: int = 5
    """How many classes count as like a class."""
    least_likeness: float = 0.2
    """The cosine under which two classes are not alike."""

    refines: float = 0.7
    """A factor on the score where the ontology has another answer to the same question."""
    elsewhere: float = 0.5
    """That factor for a new superclass which is not even under the stated ones."""
    margin: float = 0.05
    """How much score a statement may give up for saying more."""
    faint: float = 0.1
    """The least score from counts that a classifier may lift into a proposal."""
    descriptions: int = 3
    """The most definitions or restrictions that one pattern proposes for a class."""

    sure: float = 0.7
    """From this score, counts make a candidate a positive sample."""
    doubtful: float = 0.3
    """Under this score they make it a negative one."""
    taught_by_axioms: float = 0.65
    """A classifier's share of the final score, when existing axioms gave its samples."""
    taught_by_counts: float = 0.15
    """Its share when counts gave them, since it then adds little to the counts."""


TUNING = Tuning()
