"""The numbers that steer the search for arcs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """What each number means. ``benchmarks/bench_structure.py`` judges a change.

    The priors were chosen among five sets on rows from insurance, alarm, hepar2, win95pts, child
    and water. Every mixture that was tried did about as well, and Jeffreys's prior alone was half
    as far again from the true graphs.
    """

    # The priors of a table's rows, in cases.
    even_cells: tuple[float, ...] = (0.05, 0.5)
    """For each cell: a prior for rules that nearly always hold, and Jeffreys's."""
    centred_rows: tuple[float, ...] = (10.0, 100.0)
    """For each row, shared out like the column as a whole: priors for weak effects."""

    # Bounds on the work.
    candidates: int = 8
    """How many possible parents each look over all the columns adds for a node."""
    most_nodes_scored: int = 100
    """Up to so many columns, a look scores every one. Above, it scores a node's shortlist."""
    shortlist: int = 48
    most_states_screened: int = 16
    """To draw up the shortlists, further states are pooled with these."""
    looks: int = 3
    """How often at most the candidates are widened."""
    sweeps: int = 20
    """How often at most each kind of move goes over the nodes."""
    most_nodes_shaken: int = 150
    """Up to so many columns, the search also leaves its best order in the hope of a better one."""
    most_parents: int = 7
    most_table_cells: int = 5000
    most_tree_cells: int = 2_000_000
    """The weakest arcs go until the junction tree is this small, so that answers stay quick."""
    fillings: int = 5
    """How often missing cells are drawn afresh from the network found so far."""


TUNING = Tuning()
