"""The errors that a user can cause. Each message names the culprit and the remedy."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple, Self


class Remedy(NamedTuple):
    """A way out of an error: ``label`` for a button, and a ``keyword`` with its ``value``.

    ``code`` is the Python to show, if that is not simply the keyword of the call that failed.
    """

    label: str
    keyword: str
    value: Any
    code: str = ""


class WorkbenchError(ValueError):
    """Something is wrong with the input. Every error that a user can cause is one of these.

    ``cause`` is the message without any Python, and ``remedies`` holds the ways out as data.

    >>> import workbench as wb
    >>> try:
    ...     wb.load_example("wines")
    ... except wb.WorkbenchError as error:
    ...     print(error)
    There is no example called 'wines'. Did you mean 'wine'?
    """

    remedies: tuple[Remedy, ...] = ()
    _cause = ""

    @property
    def cause(self) -> str:
        return self._cause or str(self)

    def offering(self, *remedies: Remedy) -> Self:
        """Returns this error with ``remedies``, which its message now spells out in Python.

        >>> print(WorkbenchError("Too few.").offering(Remedy("Take more", "top", 9)))
        Too few. Take more: top=9.
        """
        if not all(isinstance(way, Remedy) for way in remedies):
            raise WorkbenchError("Each of the remedies must be a Remedy.")
        self._cause, self.remedies = self.cause, remedies
        ways = (f"{way.label}: {way.code or f'{way.keyword}={way.value!r}'}." for way in remedies)
        self.args = (" ".join([self._cause, *ways]),)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Subclasses build their message in __init__, so a copy sent from a worker must skip it.
        return ValueError.__new__, (type(self), *self.args), self.__dict__


class UnreadableFile(WorkbenchError):
    """A ``file`` is absent or not what its reader expects, for a ``reason``, perhaps at a ``line``.

    >>> import workbench as wb
    >>> try:
    ...     wb.load_network("absent.bif")
    ... except wb.UnreadableFile as error:
    ...     print(error.file)
    absent.bif
    """

    def __init__(self, file: str, reason: str, line: int | None = None) -> None:
        super().__init__(f"Cannot read {file}{f', line {line}' if line else ''}: {reason}")
        self.file, self.reason, self.line = file, reason, line


class UnknownName(WorkbenchError):
    """A ``name`` refers to nothing. The message suggests the nearest that are known.

    >>> import workbench as wb
    >>> net = wb.Network([wb.Node("rain", ["yes", "no"], cpt=[0, 1])])
    >>> try:
    ...     net.node("rein")
    ... except wb.UnknownName as error:
    ...     print(error)
    There is no node called 'rein'. Did you mean 'rain'?
    """

    def __init__(self, kind: str, name: object, known: Iterable[str] = ()) -> None:
        choices = list(known)
        if close := get_close_matches(str(name), choices, n=3):
            remedy = f"Did you mean {listing(close, 'or')}?"
        else:
            remedy = f"Choose from {listing(choices, 'or')}." if choices else "Check the spelling."
        super().__init__(f"There is no {kind} called {name!r}. {remedy}")
        self.name = name


class AmbiguousName(WorkbenchError):
    """A ``name`` refers to several things, which ``candidates`` lists.

    >>> import workbench as wb
    >>> net = wb.Network([wb.Node(name, ["low", "high"], label="Dose") for name in "ab"])
    >>> try:
    ...     net.node("Dose")
    ... except wb.AmbiguousName as error:
    ...     print(error.candidates)
    ('a', 'b')
    """

    def __init__(self, name: str, candidates: Sequence[str]) -> None:
        super().__init__(f"{name!r} could mean {listing(candidates, 'or')}. Use one of those.")
        self.name, self.candidates = name, tuple(candidates)


class InvalidNetwork(WorkbenchError):
    """A network breaks one or more rules; ``faults`` holds them all.

    >>> import workbench as wb
    >>> try:
    ...     wb.Network([wb.Node("wet", ["yes", "no"], ["rain"])])
    ... except wb.InvalidNetwork as error:
    ...     print(len(error.faults))
    1
    """

    def __init__(self, faults: Sequence[str]) -> None:
        lines = "".join(f"\n- {fault}" for fault in faults)
        several = f"The network has {len(faults)} faults:{lines}"
        super().__init__(faults[0] if len(faults) == 1 else several)
        self.faults = tuple(faults)


class ImpossibleEvidence(WorkbenchError):
    """Findings cannot hold together; ``findings`` names their nodes.

    >>> import workbench as wb
    >>> net = wb.Network([wb.Node("rain", ["yes", "no"], cpt=[0, 1])])
    >>> try:
    ...     wb.query(net, {"rain": "yes"})
    ... except wb.ImpossibleEvidence as error:
    ...     print(error.findings)
    ('rain',)
    """

    def __init__(self, message: str, findings: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.findings = tuple(findings)


class NotCausal(WorkbenchError):
    """An intervention's effect would rest on ``arcs`` that came from data, and may be no causes.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> cases = pd.DataFrame({"rash": ["yes", "no"] * 10, "measles": ["yes", "no"] * 10})
    >>> try:
    ...     wb.query(wb.suggest_network(cases, "measles"), interventions={"rash": "no"})
    ... except wb.NotCausal as error:
    ...     print(error.arcs)
    (('measles', 'rash'),)
    """

    def __init__(self, message: str, arcs: Sequence[tuple[str, str]] = ()) -> None:
        super().__init__(message)
        self.arcs = tuple(arcs)


class NoConvergence(WorkbenchError):
    """An iterative fit cannot reach its targets.

    >>> import workbench as wb
    >>> net = wb.Network([wb.Node("rain", ["yes", "no"], cpt=[0, 1])])
    >>> try:
    ...     wb.query(net, {"rain": [0.5, 0.5]}, method="soft")
    ... except wb.NoConvergence as error:
    ...     print("It never rains in this network.")
    It never rains in this network.
    """


class EditConflict(WorkbenchError):
    """A save would overwrite what someone else saved meanwhile.

    >>> import workbench as wb
    >>> mine, theirs = wb.Project.create("study"), wb.Project("study")
    >>> _ = theirs.save(about="Their words")
    >>> try:
    ...     mine.save(about="My words")
    ... except wb.EditConflict as error:
    ...     print(mine.refresh())
    ['about']
    """


class TooLarge(WorkbenchError):
    """A job is past one of the limits in ``workbench.limits``, which the message names.

    >>> import workbench as wb
    >>> net = wb.Network([wb.Node(f"test {n}", ["yes", "no"]) for n in range(30)])
    >>> try:
    ...     wb.query(net, dict.fromkeys(net.nodes, [0.7, 0.3]), method="distribution")
    ... except wb.TooLarge as error:
    ...     print("limits.COMBINATIONS" in str(error))
    True
    """


def listing(names: Iterable[object], joiner: str = "and", most: int = 10) -> str:
    """Quote names for a message.

    >>> listing(["a", "b", "c"])
    "'a', 'b' and 'c'"
    """
    quoted = [repr(str(name)) for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most:,} more"]
    return joined(quoted, joiner)


def joined(words: Sequence[str], joiner: str = "and") -> str:
    """Words as a list in a sentence, without quotation marks."""
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)
