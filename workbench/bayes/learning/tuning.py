"""The numbers that steer the tuning of a network for its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """What each number means, and why it has its value.

    They are round values, compared on the tables of ``benchmarks/bench_prediction``.
    None is delicate: a third of ``blanked`` or of ``joint``, or twice ``scale``, moved the mean
    log-loss of ten of those tables by under 0.005. The ridge is, so each table chooses its own.
    """

    # What is aimed at, beside the target's likelihood in the rows as they are, which weighs 1.
    blanked: float = 0.3
    """The weight of copies with cells blanked, without which answers to a few findings suffer."""
    blank_shares: tuple[float, float] = (0.2, 0.95)
    """Between which shares of its cells such a copy loses."""
    joint: float = 0.03
    """The weight of the counts, which settles what prediction leaves open."""
    bars: float = 1.0
    """The weight of each node's own frequencies, which keeps its belief bar near them."""
    baseline: float = 3.0
    """How many times as much those of the target weigh."""

    # What is expected before tuning.
    trust: float = 0.1
    """The share of the target's counted effects to begin with, since most are counted twice."""
    decisive: float = 15.0
    """A state rules a class out if so many of its cases would be of that class by chance,"""
    stray: float = 0.05
    """and under this share of those are. Such an effect is trusted, once for each class."""
    scale: float = 0.3
    """How freely a node's share moves, beside a single entry's logarithm."""
    apart: float = 0.7
    """How freely an entry moves under one state of another parent, beside under all of them."""
    sharpest: float = 0.05
    """The least factor by which a ramp is stretched."""
    widest: float = 3.0
    """The greatest."""

    # Choosing the ridge.
    ridges: tuple[float, ...] = (36.0, 12.0, 4.0, 1.3, 0.4, 0.13)
    """They are tried from three times the usual one down, until held-out cases do worse."""
    usual_ridge: float = 4.0
    """That of a table with under ``fewest_cases``."""
    fewest_cases: int = 20
    weak_ridge: float = 1.3
    """That of a table with over ``most_cases``, where trials are slow and it matters little."""
    most_cases: int = 15_000
    caution: float = 0.5
    """What it takes to leave the usual ridge, in nats for each squared unit of its logarithm."""
    luck: float = 4.0
    """Cuts and arcs have seen the held-out cases, which so favour too weak a ridge. The usual ridge
    grows by so many times the share of their gain that is luck, and the caution by the square."""
    folds: int = 4
    held_cases: int = 200
    """Folds are held out in turn until they have had so many cases."""

    # Bounds on the work.
    trial_steps: int = 8
    """The steps of L-BFGS for each ridge in each fold."""
    steps: int = 20
    """Those on all rows, from the mean of where the folds ended."""
    cold_steps: int = 35
    """Those on all rows, where there were no folds."""
    work: int = 20_000_000
    """Rows are sampled to keep rows times table entries below this, down to ``fewest_rows``."""
    fewest_rows: int = 5_000
    fewest_blanked: int = 300
    """There is a blanked copy for every second row, and at least so many."""


TUNING = Tuning()
