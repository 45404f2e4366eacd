"""A step while it is being put together."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from workbench.core.errors import UnreadableFile

Getter = Callable[[str], Any]


@dataclass
class Draft:
    """The ``parts`` that will change, and ``remarks`` on those that the user did not ask for."""

    get: Getter
    parts: dict[str, Any]
    remarks: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.given = frozenset(self.parts)

    def before(self, part: str) -> Any:
        """None for a damaged part too, so that it can be replaced."""
        try:
            return self.get(part)
        except UnreadableFile:
            return None

    def after(self, part: str) -> Any:
        return self.parts[part] if part in self.parts else self.before(part)
