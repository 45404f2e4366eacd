"""Arguments of public functions: take what is plainly meant, and refuse the rest by name.

``@checked`` reads the annotations, so the body of a function gets what they promise.
"""

import builtins
import inspect
import math
import os
import reprlib
from collections import abc
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial, wraps
from numbers import Integral, Real
from operator import itemgetter
from pathlib import Path
from types import NoneType, UnionType
from typing import IO, Annotated, Any, ForwardRef, Literal, TypeVar, Union, cast
from typing import get_args as arguments_of
from typing import get_origin as origin_of

from workbench.core.errors import UnknownName, WorkbenchError, listing

Checked = TypeVar("Checked", bound=Callable[..., Any])


@dataclass(frozen=True)
class Between:
    """The range of a number, ends included: ``Annotated[int, Between(2, 9)]``."""

    low: float
    high: float = math.inf


Share = Annotated[float, Between(0, 1)]
Amount = Annotated[float, Between(0)]
Count = Annotated[int, Between(1)]
Whole = Annotated[int, Between(0)]
Name = Annotated[str, abc.Hashable]
"""Text to an editor, though a column or a state may as well be called 0 or True."""
Numbers = Annotated[Any, "numbers"]
"""A number, or lists of them nested evenly. The function gets an array of floats."""

_NOUNS = {
    "Ontology": "an ontology (load_ontology makes one from a file or an rdflib graph)",
    "Network": "a network (load_network opens a file)",
    "Alignment": "an alignment (load_alignment opens a file, and Alignment takes a table)",
    "Context": "a context (load_context opens a file, and Context takes a table)",
    "DataFrame": "a DataFrame (load_table opens a file, and a result has one as .table)",
    "Project": "a project (Project opens a folder, and Workspace().open a name)",
    "Fit": "the result of learn",
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "True or False",
    "Path": "a path",
    "IO": "an open binary file",
    "Callable": "a function",
    "Hashable": "a name",
    "NoneType": "None",
}
_PLAIN: dict[Any, list[type]] = {float: [int], abc.Hashable: [str, int]}
_BUILT_IN = {list, tuple, set, frozenset}
_COLLECTIONS = {abc.Iterable, abc.Collection, abc.Sequence, abc.Set, *_BUILT_IN}


def checked(target: Checked) -> Checked:
    """Hold the calls of a function, or of a class and its public methods, to their annotations.

    One item does for a list of them, and an object whose class says ``stands_for = "network"``
    does for its attribute of that name.

    >>> @checked
    ... def first(names: list[str], top: Count = 1): return names[:top]
    >>> first("age")
    ['age']
    >>> first(["age"], top=0)
    Traceback (most recent call last):
    workbench.core.errors.WorkbenchError: In first, 'top' must be a whole number from 1 up, not 0.
    """
    if isinstance(target, classmethod | staticmethod):
        return type(target)(checked(target.__func__))
    if not isinstance(target, type):
        return cast(Checked, _guarded(target))
    for name, member in list(vars(target).items()):
        public = name == "__init__" or not name.startswith("_")
        if public and inspect.isfunction(getattr(member, "__func__", member)):
            setattr(target, name, checked(member))
    return target


def taken(subject: str, value: Any, hint: Any) -> Any:
    """One value as ``checked`` would pass it on, for what no signature can describe."""
    rule = _rule(hint, _Scope())
    try:
        return rule.take(value)
    except _Refused as refusal:
        raise refusal.error(subject, rule, value) from None


class _Refused(Exception):
    """Holds the value, or the item in it, that is of the wrong kind."""

    def error(self, subject: str, rule: "_Rule", value: object) -> WorkbenchError:
        (culprit,) = self.args
        simple = isinstance(culprit, str | Real | list | tuple | dict | set | NoneType)
        shown = reprlib.repr(culprit) if simple else f"an object of type {type(culprit).__name__}"
        fault = "not" if culprit is value else "but it holds"
        return WorkbenchError(f"{subject} must be {rule.wanted}, {fault} {shown}.")


@dataclass(frozen=True, slots=True)
class _Rule:
    wanted: str
    take: Callable[[Any], Any]
    plain: frozenset[type] = frozenset()
    """The types whose every value passes as it is, which is all that most calls look at."""
    fields: tuple[frozenset[type], ...] = ()
    """The same for each place of a record."""


_ANYTHING = _Rule("anything", lambda value: value, frozenset([str, dict, NoneType]))


class _Parameters:
    """The rule for each parameter of a function."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.title = function.__qualname__.removesuffix(".__init__")
        scope = _Scope(inspect.unwrap(function).__globals__)
        given = inspect.signature(function).parameters.values()
        self.rules = rules = {each.name: _rule(each.annotation, scope) for each in given}
        self.by_name = {p.name: rules[p.name].plain for p in given if p.kind != p.POSITIONAL_ONLY}
        self.by_place = [
            (place, each.name, rules[each.name].plain, each.kind is each.VAR_POSITIONAL)
            for place, each in enumerate(given)
            if each.kind <= each.VAR_POSITIONAL and rules[each.name] is not _ANYTHING
        ]

    def take(self, name: str, value: Any) -> Any:
        try:
            return self.rules[name].take(value)
        except _Refused as refusal:
            raise refusal.error(f"In {self.title}, {name!r}", self.rules[name], value) from None


def _guarded(function: Callable[..., Any]) -> Callable[..., Any]:
    # Read at the first call, since an annotation may name a class that is defined further down.
    read = cache(lambda: _Parameters(function))

    @wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        parameters, values, count = read(), [*args], len(args)
        for place, name, plain, takes_the_rest in parameters.by_place:
            if place >= count:
                break
            if takes_the_rest:
                values[place:] = map(partial(parameters.take, name), args[place:])
            elif type(args[place]) not in plain:
                values[place] = parameters.take(name, args[place])
        for name in keywords:
            if name in parameters.by_name and type(keywords[name]) not in parameters.by_name[name]:
                keywords[name] = parameters.take(name, keywords[name])
        try:
            return function(*values, **keywords)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:  # The body raised it.
                raise
            for name in sorted(keywords.keys() - parameters.by_name.keys()):
                known = [name for name in parameters.rules if name not in ("self", "cls")]
                raise UnknownName(f"parameter of {parameters.title}", name, known) from None
            raise WorkbenchError(f"{error}.") from None

    return call


class _Unimported(type):
    """A class that a module imports for type checkers only, known here by its name."""

    def __getattr__(cls, name: str) -> type:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Unimported(name, (), {})

    def __instancecheck__(cls, value: object) -> bool:
        return any(kind.__name__ == cls.__name__ for kind in type(value).__mro__)


class _Scope(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        return getattr(builtins, name, None) or _Unimported(name, (), {})


def _rule(hint: Any, scope: _Scope) -> _Rule:
    if isinstance(hint, str | ForwardRef):
        source = hint if isinstance(hint, str) else hint.__forward_arg__
        return _rule(eval(source, {}, scope), scope)
    kind, parts = origin_of(hint) or hint or NoneType, arguments_of(hint)
    if kind is Annotated and isinstance(parts[1], Between):
        return _within(_rule(parts[0], scope), parts[1])
    if kind is Annotated:  # The first type is for editors, and the second is the one to check.
        return _NUMBERS if hint == Numbers else _rule(parts[1], scope)
    if kind is Literal:
        return _Rule(listing(parts, "or"), lambda value: _one_of(parts, value))
    if kind in (Union, UnionType):
        return _either([_rule(part, scope) for part in parts])
    if kind is tuple and parts and parts[-1] is not ...:
        return _record([_rule(part, scope) for part in parts])
    if kind in _COLLECTIONS:
        return _collection(kind, _rule(parts[0] if parts else Any, scope))
    if kind in (Mapping, dict):
        return _mapping(*(_rule(part, scope) for part in parts or (Any, Any)))
    unchecked = kind in (Any, object, inspect.Parameter.empty) or not isinstance(kind, type)
    return _ANYTHING if unchecked or getattr(kind, "_is_protocol", False) else _single(kind)


def _single(kind: type) -> _Rule:
    def take(value: Any) -> Any:
        if kind in (int, float):
            number = isinstance(value, Real) and not isinstance(value, bool) and value == value
            if number and (kind is float or isinstance(value, Integral)):
                return value
            if number and value % 1 == 0:
                return int(value)
        elif isinstance(value, kind) or (kind is IO and hasattr(value, "read")):
            return value
        elif kind is Path and isinstance(value, os.PathLike):
            return Path(value)
        elif kind is bool and repr(value) in ("np.True_", "np.False_", "1", "0"):
            return bool(value)
        elif isinstance(meant := getattr(value, getattr(type(value), "stands_for", ""), ...), kind):
            return meant
        raise _Refused(value)

    plain = frozenset(_PLAIN.get(kind, [kind]))
    return _Rule(_NOUNS.get(kind.__name__, f"of type {kind.__name__}"), take, plain)


def _within(rule: _Rule, ends: Between) -> _Rule:
    def take(value: Any) -> Any:
        if not ends.low <= (number := rule.take(value)) <= ends.high:
            raise _Refused(value)
        return number

    upper = "up" if ends.high == math.inf else f"to {ends.high:g}"
    return _Rule(f"{rule.wanted} from {ends.low:g} {upper}", take)


def _floats(value: Any) -> Any:
    import numpy as np

    if value is None or isinstance(value, str):
        raise _Refused(value)
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise _Refused(value) from None


_NUMBERS = _Rule("numbers, in rows of equal length", _floats)


def _one_of(choices: tuple[Any, ...], value: Any) -> Any:
    if not (isinstance(value, str | Real | NoneType) and value in choices):
        raise _Refused(value)
    return value


def _either(rules: list[_Rule]) -> _Rule:
    if _ANYTHING in rules:
        return _ANYTHING
    others = [rule for rule in rules if rule.wanted != "None"]
    plain = frozenset().union(*(rule.plain for rule in rules))
    lists_first = sorted(others, key=lambda rule: bool(rule.plain))

    def take(value: Any) -> Any:
        if type(value) in plain:
            return value
        if len(others) == 1:
            return others[0].take(value)
        if hasattr(value, "__next__") and not hasattr(value, "read"):
            value = list(value)
        readings, culprit = [], value
        for rule in lists_first if type(value) in _BUILT_IN else others:
            try:
                readings.append(rule.take(value))
            except _Refused as refusal:
                culprit = refusal.args[0] if culprit is value else culprit
            if readings and readings[-1] is value:
                return value
        if not readings:
            raise _Refused(culprit)
        return readings[0]

    return _Rule(" or ".join(rule.wanted for rule in others), take, plain)


def _items(value: Any) -> list[Any]:
    """What a list holds. Text and tables can be iterated too, but that is never what was meant."""
    whole = isinstance(value, str | bytes) or hasattr(type(value), "columns")
    with suppress(TypeError):
        if not whole and isinstance(value, Iterable):
            return list(value)
    raise _Refused(value)


def _record(rules: list[_Rule]) -> _Rule:
    def take(value: Any) -> Any:
        items = value if type(value) is tuple else _items(value)
        if len(items) != len(rules) or isinstance(value, abc.Set | Mapping):
            raise _Refused(value)
        for rule, item in zip(rules, items, strict=True):
            if type(item) not in rule.plain:
                return tuple(rule.take(item) for rule, item in zip(rules, items, strict=True))
        return value if isinstance(value, tuple) else tuple(items)

    fields = tuple(rule.plain for rule in rules)
    return _Rule(f"({', '.join(rule.wanted for rule in rules)})", take, fields=fields)


def _plain_records(items: Any, fields: tuple[frozenset[type], ...]) -> bool:
    """Whether records need no change. Column by column is far faster than one by one."""
    shaped = set(map(type, items)) == {tuple} and set(map(len, items)) == {len(fields)}
    columns = (map(type, map(itemgetter(place), items)) for place in range(len(fields)))
    return shaped and all(map(frozenset.issuperset, fields, columns))


def _collection(kind: Any, item: _Rule) -> _Rule:
    build = {abc.Set: set}.get(kind, list) if inspect.isabstract(kind) else kind
    ready = {each for each in _BUILT_IN if issubclass(each, kind)}

    def take(value: Any) -> Any:
        if type(value) in ready and (item is _ANYTHING or item.plain.issuperset(map(type, value))):
            return value
        if kind is tuple and isinstance(value, abc.Set):  # Its order would be a matter of chance.
            raise _Refused(value)
        try:
            items = value if type(value) in _BUILT_IN else _items(value)
            if item.fields and _plain_records(items, item.fields):
                return build(items)
            return build(each if type(each) in item.plain else item.take(each) for each in items)
        except _Refused as refusal:
            with suppress(_Refused):
                if value is not None:
                    return build([item.take(value)])
            raise refusal from None

    if item is _ANYTHING:
        return _Rule(
            "a list", take, frozenset(each for each in _BUILT_IN if issubclass(each, kind))
        )
    return _Rule(f"a list with each item {item.wanted}", take)


def _mapping(key: _Rule, entry: _Rule) -> _Rule:
    def take(value: Any) -> Any:
        if type(value) is not dict and not isinstance(value, Mapping):
            if getattr(value, "ndim", 0) != 1 or not hasattr(value, "to_dict"):
                raise _Refused(value)
            value = value.to_dict()  # A pandas Series.
        if (key is _ANYTHING or key.plain.issuperset(map(type, value))) and (
            entry is _ANYTHING or entry.plain.issuperset(map(type, value.values()))
        ):
            return value
        return {key.take(name): entry.take(held) for name, held in value.items()}

    if key is entry is _ANYTHING:
        return _Rule("a dictionary", take, frozenset([dict]))
    return _Rule(f"a dictionary from {key.wanted} to {entry.wanted}", take)
