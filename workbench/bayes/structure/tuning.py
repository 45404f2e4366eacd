"""The numbers that steer the suggestion of a network."""

from dataclasses import dataclass


@dataclass(frozen=True)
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
    cut_margin: float = 3.0
    """Nats that a cut gains by chance, as the best of many places. On noise, 2 let many through."""
    least_chance: float = 0.5
    """The chance of a true link to the target from which a column gets an arc."""
    faint_share: float = 0.25
    """The other columns all get one if together they tell this share of what those tell,"""
    faint_gain: float = 1.2
    """and so many nats for the root of the number of columns, which noise seldom does."""
    faint_columns: int = 70
    """Fewer columns count as so many there."""
    unseen_errors: float = 2.0
    """Standard errors taken off a family's gain, for the rows in which part of it is missing."""
    pruning_errors: float = 1.5
    """Standard errors by which a change of the classifier must lower its log-loss."""
    parent_errors: float = 2.0
    """Standard errors by which a further parent must explain what a classifier still misses."""
    errors_by_tries: float = 0.7
    """Or so many times the logarithm of the parents tried for each link found, if that is more."""
    sharpness_margin: float = 3.0
    """Nats by which a narrower ramp must fit better, since its cut was placed to look sharp."""
    pure_cases: int = 15
    """With so many cases of one class alone beyond it, a cut is no accident and needs no margin,"""
    pure_rival: float = 0.8
    """unless that class has this share on the other side too, as the well do in a rare illness."""
    stand_in_ridge: float = 5.0
    """The ridge of the quick classifier on which further parents are tried."""
    handful: int = 5
    """The cases that a state needs to count as a class. Fewer may be slips of the pen."""

    # Shapes that read well.
    overlap: float = 0.35
    """The share of a column's values over which one fuzzy state gives way to the next."""
    slope_share: float = 0.45
    """A slope has at least this share of the values within it; more than ``overlap``."""
    slope_tail: float = 0.04
    """The share of the values that a slope leaves flat at each end."""
    blind_states: int = 3
    """The fuzzy states of a measurement that has no target to cut it by: low, medium and high."""
    most_parents: int = 3
    """With more, a table has too many rows to read or to fill from a few hundred cases."""

    # Bounds on the work.
    most_table_cells: int = 1_000
    """The largest table that a further parent may give a classifier's column."""
    added_cells: int = 2_500
    """How much those parents may add to its junction tree, which sets the time of tuning."""
    interacting_columns: int = 60
    """They are sought among so many columns, the most telling first."""
    interaction_rows: int = 10_000
    other_parents: int = 4
    """How many other parents pruning tries for each column."""
    sweeps: int = 3
    """How often at most pruning, or the search for further parents, goes over the columns."""
    pruning_cells: int = 3_000_000
    """Pruning samples the rows, so that rows times columns times classes stay below this."""


TUNING = Tuning()
