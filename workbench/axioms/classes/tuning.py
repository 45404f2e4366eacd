"""The numbers that steer the search for a definition, each with its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """A cost is the information, in nats, that it takes to pick a part among its alternatives."""

    caution: tuple[float, ...] = (0.35, 0.65, 0.75, 1.0)
    cautious_at: tuple[int, ...] = (10, 40, 120, 600)
    """How much of its cost a part must repay in log-likelihood, from few examples to many. In full
    it is the minimum description length. That overcharges where examples are few, since many
    alternatives then come to the same, and a handful is usually chosen with care."""
    f1_share: float = 0.5
    """How far F1 decides, beside the likelihood. Alone it would favour taking everyone."""
    negation: float = 0.5
    connective: float = 1.0
    counting: float = 2.0
    """The costs of "not", of "and" or "or", and of a number of links other than one."""
    threshold: float = 2.8
    """The cost of a threshold: about sixteen would differ in effect."""
    rarity: float = 0.02
    """Times the log of how rare a class or value is: of two that fit alike, the broader wins."""

    depth: int = 4
    """The most links that a definition follows."""
    beam: int = 6
    """The definitions that a round refines for their likelihood, and again for their score."""
    picks: int = 3
    """The candidates taken for one place. More would fill the beam with variants of one idea."""
    patience: int = 2
    rounds: int = 12
    """The search ends after so many rounds without a better definition, or in all."""
    examples: int = 2000
    """The most positives, and the most negatives, that the search looks at."""

    roles: tuple[int, ...] = (200, 24, 12, 8)
    """The most used properties that start a ready-made condition of one, two... links."""
    conditions: tuple[int, ...] = (8192, 16384, 4096, 4096, 2048)
    """The most ready-made conditions on the examples that follow no, one, two... links."""
    inner_conditions: int = 1024
    """The same, of each depth, for what the examples are linked to."""
    cells: int = 2**25
    fewest_conditions: int = 256
    """Individuals times conditions stay under ``cells``, down to so many conditions."""
    paired: int = 48
    """The tests that are tried in pairs: "some A and B" may tell where neither alone does."""
    shared_value: int = 2
    shared_example: int = 5
    """So many must have a value, or be linked to an example, before it may be named."""


TUNING = Tuning()
