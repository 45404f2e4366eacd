"""Widgets that show a value kept elsewhere, as in the project, and save what is entered.

A field keeps its identity while the user works in it or beside it. It is drawn anew only when its
own value changes behind it, as by an undo. It is never assigned to: the browser would send the old
value back with the next click, and that would pass for an edit.

``key`` says which field this is, and must not hold a version. ``save`` gets what was entered, and
refuses it by raising a ``WorkbenchError``.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import streamlit as st

from workbench.core.errors import WorkbenchError
from workbench.ui import session
from workbench.ui.controls.actions import offer_remedies
from workbench.ui.controls.numbers import shown_number, typed_number
from workbench.ui.text import md

Save = Callable[[Any], object]
Looks = dict[str, Any]

_UNSEEN = "\u200b"


@dataclass
class _Field:
    """``value`` is what the widget in the browser stands for."""

    name: str
    value: object
    turn: int = 0
    refusal: WorkbenchError | None = None

    @property
    def key(self) -> str:
        return f"{self.name}#{self.turn}"


def _field(name: str, value: object) -> _Field:
    field: _Field = st.session_state.setdefault(f"field:{name}", _Field(name, value))
    if field.value != value:
        # The last widget keeps its own field, since a late page may yet send an edit made in it.
        field = st.session_state[f"field:{name}"] = _Field(name, value, field.turn + 1)
    if field.key not in st.session_state:
        field.refusal = None
    return field


def bound(key: str, value: object, save: Save) -> dict[str, Any]:
    """The keywords that make a field of any widget. Give it ``value`` as its default too."""
    field = _field(key, value)
    own = field.key

    def changed() -> None:
        field.value = entered = st.session_state[own]
        try:
            save(entered)
        except WorkbenchError as error:
            session.notify(error.cause)

    return {"key": own, "on_change": changed}


def _typed(
    widget: Callable[..., Any],
    label: str,
    field: _Field,
    shown: str,
    read: Callable[[str], object],
    save: Save,
    ways: Mapping[str, Save] | None = None,
    **looks: Any,
) -> None:
    """What is refused stays in the box, above the reason and the remedies that ``ways`` apply."""
    own = field.key

    def changed() -> None:
        before, field.refusal = field.value, None
        _unseen_refusals().pop(own, None)
        try:
            field.value = entered = read(st.session_state[own])
            if entered != before:
                save(entered)
        except WorkbenchError as error:
            field.value, field.refusal = before, error
            _unseen_refusals()[own] = f"“{label}” was not saved. {error.cause}"

    def mend(way: Save, value: object) -> None:
        way(value)
        changed()

    with st.container(width=looks.pop("width", "stretch"), gap="xxsmall"):
        widget(label, shown, key=own, on_change=changed, **looks)
        if field.refusal:
            st.markdown(f":red[:material/error: Not saved.] {md(field.refusal.cause)}")
            _unseen_refusals().pop(own, None)
            if ways:
                offer_remedies(
                    field.refusal, own, {k: partial(mend, way) for k, way in ways.items()}
                )


def _unseen_refusals() -> dict[str, str]:
    return st.session_state.setdefault("unseen refusals", {})


def tell_unseen_refusals() -> None:
    """After the page: the click that entered a field may also have taken it out of view."""
    for message in _unseen_refusals().values():
        st.toast(md(message), duration="long")
    _unseen_refusals().clear()


def text(label: str, value: str, save: Save, key: str, **looks: Any) -> None:
    """A line of text, saved without the spaces around it."""
    _typed(st.text_input, label, _field(key, value), value, str.strip, save, **looks)


def long_text(label: str, value: str, save: Save, key: str, **looks: Any) -> None:
    _typed(st.text_area, label, _field(key, value), value, str, save, **looks)


def number(
    label: str,
    value: float | None,
    save: Save,
    key: str,
    read: Callable[[str], float] = typed_number,
    *,
    optional: bool = False,
    **looks: Any,
) -> None:
    """A number that ``read`` accepts; None for an empty box if it is ``optional``.

    Streamlit's own box for numbers drops a decimal comma, so that 17,3 becomes 173.
    """

    def entered(typed: str) -> float | None:
        return None if optional and not typed.strip() else read(typed)

    _typed(st.text_input, label, _field(key, value), shown_number(value), entered, save, **looks)


def toggle(label: str, value: bool, save: Save, key: str, **looks: Any) -> None:
    st.toggle(label, value, **bound(key, value, save), **looks)


def checkbox(label: str, value: bool, save: Save, key: str, **looks: Any) -> None:
    st.checkbox(label, value, **bound(key, value, save), **looks)


def choose(label: str, titles: Mapping[Any, str], current: object = ..., **looks: Any) -> Any:
    """A select box of values, each shown by its title, that picks the title that was typed.

    It starts on ``current``, or empty if that is not among them; without one, on the first.
    """
    place = list(titles).index(current) if current in titles else 0 if current is ... else None
    shown = _told_apart(titles)
    if None in titles:  # A box that is cleared gives None too.
        looks = {"placeholder": titles[None], **looks}
    # Streamlit's box forgets what was typed as soon as that equals its present choice, so that
    # "Sample 14" over "Sample 1" looks for "4". Nobody types a title that ends unseen.
    if any(b.startswith(a) for a, b in pairwise(sorted(shown.values()))):
        shown = {value: title + _UNSEEN for value, title in shown.items()}
    chosen = None if place is None else list(shown)[place]
    looks = _under_any_title(shown, chosen, looks)
    return st.selectbox(label, list(shown), place, lambda v: shown.get(v, str(v)), **looks)


def _under_any_title(shown: Mapping[Any, str], chosen: object, looks: Looks) -> Looks:
    """A late page reports a choice by the title that it had before a renaming, which is no edit."""
    if not callable(changed := looks.get("on_change")) or not (key := looks.get("key")):
        return looks
    values = st.session_state.setdefault(f"titles:{key.rpartition('#')[0] or key}", {})
    values.update({title: value for value, title in shown.items()})

    def meant(sent: Any) -> Any:
        return sent if sent in shown else values.get(sent, sent)

    def heard(*given: Any, **named: Any) -> None:
        nonlocal chosen
        before, sent = chosen, st.session_state[key]
        chosen = [*map(meant, sent)] if isinstance(sent, list) else meant(sent)
        if chosen != sent:
            st.session_state[key] = chosen
        if chosen == sent or chosen != before:
            changed(*given, **named)

    return {**looks, "on_change": heard}


def _told_apart(titles: Mapping[Any, str]) -> dict[Any, str]:
    """The browser reports a choice by its title, so no two may be the same."""
    seen: Counter[str] = Counter()
    shown = {}
    for value, title in titles.items():
        seen[title] += 1
        shown[value] = str(title) if seen[title] == 1 else f"{title} ({seen[title]})"
    return shown


def _titled(options: Mapping[Any, str] | Iterable[str]) -> Mapping[Any, str]:
    return options if isinstance(options, Mapping) else {option: option for option in options}


def choice(
    label: str,
    options: Mapping[Any, str] | Iterable[str],
    value: object,
    save: Save,
    key: str,
    **looks: Any,
) -> None:
    """One of some texts, or of some values that have titles."""
    choose(label, _titled(options), value, **bound(key, value, save), **looks)


def choices(
    label: str,
    options: Mapping[Any, str] | Iterable[str],
    values: Iterable[Any],
    save: Save,
    key: str,
    **looks: Any,
) -> list[Any]:
    """Any of them. Gives those ``values`` that are on offer."""
    titles = _told_apart(_titled(options))
    chosen = [value for value in values if value in titles]
    keywords = _under_any_title(titles, chosen, bound(key, chosen, save) | looks)
    st.multiselect(label, list(titles), chosen, lambda v: titles.get(v, str(v)), **keywords)
    return chosen


def draft(key: str, default: Any) -> tuple[Any, Save, str]:
    """The value, ``save`` and key of a field that only this tab keeps, across panels and pages."""
    drafts = st.session_state.setdefault("drafts", {})
    return drafts.get(key, default), lambda entered: drafts.update({key: entered}), key


def drafted(key: str, default: Any = None) -> Any:
    """What a draft holds now."""
    return draft(key, default)[0]


def forget(prefix: str) -> None:
    """Put the drafts whose keys start so back to their defaults."""
    drafts = st.session_state.get("drafts", {})
    for key in [key for key in drafts if key.startswith(prefix)]:
        del drafts[key]
