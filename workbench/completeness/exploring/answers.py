"""An expert's answers, in a form that outlasts any choice of attributes and any session."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from workbench.core.errors import WorkbenchError

YES, NO, UNKNOWN = "yes", "no", "unknown"


@dataclass(frozen=True)
class Answer:
    """To "has whatever has the ``premise`` the ``conclusion``?", or without one, "is there none?".

    A no comes with an ``example``, called ``name``, which may be ``new`` to the subject.
    """

    verdict: str
    premise: tuple[str, ...]
    conclusion: str = ""
    example: str = ""
    name: str = ""
    new: bool = False
    has: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()

    @property
    def attributes(self) -> list[str]:
        return [*self.premise, *filter(None, [self.conclusion]), *self.has, *self.lacks]

    def to_json(self) -> dict[str, Any]:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}


def answer_from(stored: Mapping[str, Any]) -> Answer:
    try:
        answer = Answer(**{k: tuple(v) if isinstance(v, list) else v for k, v in stored.items()})  # type: ignore[arg-type]
        texts = [*answer.attributes, answer.example, answer.name]
        whole = answer.verdict in (YES, UNKNOWN) or (
            answer.verdict == NO and answer.example and answer.name
        )
        listed = all(isinstance(side, tuple) for side in (answer.premise, answer.has, answer.lacks))
        if whole and listed and all(isinstance(text, str) for text in texts):
            return answer
    except (TypeError, AttributeError):
        pass
    raise WorkbenchError(f"This is not one of an exploration's answers: {stored!r:.80}.")
