"""An expert who knows a whole context."""

import pandas as pd

import workbench as wb


def explored(asking: wb.Exploration, full: pd.DataFrame, tells_all: bool = True) -> wb.Exploration:
    """Answer to the end. Of an exception the expert tells all, or only what the question needs."""
    cells, names = full.to_numpy(bool), full.columns
    place = {name: at for at, name in enumerate(names)}
    while question := asking.question:
        breaking = cells[:, [place[name] for name in question.premise]].all(axis=1)
        if question.conclusion is not None:
            breaking &= ~cells[:, place[question.conclusion]]
        if not breaking.any():
            asking = asking.confirm()
            continue
        row = int(breaking.argmax())
        has = names[cells[row]].tolist() if tells_all else []
        asking = asking.refute(full.index[row], has, only=tells_all)
    return asking


def rule_set(rules: pd.DataFrame) -> list[tuple[list[str], list[str]]]:
    pairs = zip(rules["premise"], rules["conclusion"], strict=True)
    return sorted((sorted(premise), sorted(conclusion)) for premise, conclusion in pairs)
