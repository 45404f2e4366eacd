"""The numbers that steer the tuning of a network for its target."""

from dataclasses import dataclass


@dataclass
class Tuning:
    blanked: float = 0.3
    blank_shares: tuple[float, float] = (0.2, 0.95)
    bars: float = 0.15
    baseline: float = 20.0
    joint: float = 0.03
    trust: float = 0.1
    scale: float = 0.3
    apart: float = 0.7
    sharpest: float = 0.05
    widest: float = 3.0
    ridges: tuple[float, ...] = (12.0, 4.0, 1.3, 0.4, 0.13)
    usual_ridge: float = 4.0
    caution: float = 0.5
    folds: int = 4
    held_cases: int = 200
    fewest_cases: int = 20
    trial_steps: int = 7
    steps: int = 15
    work: int = 20_000_000
    fewest_rows: int = 5_000
    fewest_blanked: int = 300


TUNING = Tuning()
