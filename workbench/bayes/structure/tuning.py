"""The numbers that steer the suggestion of a network."""

from dataclasses import dataclass


@dataclass
class Tuning:
    """What each number means, and why it has its value.

    They are round values of three kinds: allowances for chance, shapes that read well, and bounds
    on the work. ``benchmarks/bench_design.py`` judges a change, by cross-validated accuracy and
    log-loss on the heart, Wisconsin, Pima and wine tables. The values are not delicate: on heart
    and Pima, halving or doubling ``link_margin`` or ``pruning_errors`` moves the accuracy by under
    a point, and ``overlap`` by at most 1.2 points, always for the worse.
    """

    # Allowances for chance.
    link_margin: float = 2.0
    """Nats that a link must gain beyond its penalty, since it was the best of many."""
    unseen_errors: float = 2.0
    """Standard errors taken off a family's gain, for the rows in which part of it is missing."""
    pruning_errors: float = 1.5
    """Standard errors by which a change of the classifier must lower its log-loss."""
    parent_errors: float = 2.0
    parent_margin: float = 1.0
    stand_in_ridge: float = 5.0
    rate: float = 0.5
    most_table_cells: int = 1000
    added_cells: int = 2500
    parent_rounds: int = 3
    handful: int = 5
    """The cases that a state needs to count as a class. Fewer may be slips of the pen."""

    # Shapes that read well.
    overlap: float = 0.35
    """The share of a column's values over which one fuzzy state gives way to the next."""
    blind_states: int = 3
    """The fuzzy states of a measurement that has no target to cut it by: low, medium and high."""
    most_parents: int = 3
    """With more, a table has too many rows to read or to fill from a few hundred cases."""

    # Bounds on the work.
    most_nodes_past_a_tree: int = 40
    """Up to so many columns, a network without a target gets further parents beyond its forest."""
    most_clique_cells: int = 20_000
    """The size of junction tree at which those parents stop, so that answers stay quick."""
    other_parents: int = 4
    """How many other parents pruning tries for each column."""
    sweeps: int = 3
    """How often at most pruning goes over the columns."""
    pruning_cells: int = 3_000_000
    """Pruning samples the rows, so that rows times columns times classes stay below this."""


TUNING = Tuning()
