"""Ways along arcs."""

from collections.abc import Iterable


def directed_path(arcs: Iterable[tuple[str, str]], start: str, end: str) -> tuple[str, ...]:
    """The nodes along a shortest way from ``start`` to ``end``; empty if there is none."""
    children: dict[str, list[str]] = {}
    for parent, child in arcs:
        children.setdefault(parent, []).append(child)
    paths: dict[str, tuple[str, ...]] = {start: (start,)}
    queue = [start]
    for name in queue:
        for child in children.get(name, ()):
            if child not in paths:
                paths[child] = (*paths[name], child)
                queue.append(child)
    return paths.get(end, ())
