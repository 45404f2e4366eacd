"""Every public name, and every public method of a public class, has help and refuses slips.

Nothing is registered here: the call in a name's own example is replayed with wrong values.
"""

import doctest
import inspect
import pkgutil
import re
import socket
import sys
import warnings
from functools import cache
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest

import workbench as wb
from tests.test_layout import IN_THE_RELEASED_MANUAL

ROOT = Path(wb.__file__).parent


def public_names():
    for name in wb.__all__:
        yield name
        if inspect.isclass(kind := getattr(wb, name)):
            for method, member in vars(kind).items():
                if method[0] != "_" and inspect.isfunction(getattr(member, "__func__", member)):
                    yield f"{name}.{method}"
    seen = {getattr(wb, name) for name in wb.__all__}
    for path in IN_THE_RELEASED_MANUAL:
        module = import_module(f"workbench.{path}")
        for name, member in inspect.getmembers(module, inspect.isfunction):
            # Their other functions serve the library: those for users are plots, or are checked.
            checked = hasattr(member, "__wrapped__") and member.__module__ == module.__name__
            if (checked or name.startswith("plot_")) and name[0] != "_" and member not in seen:
                seen.add(member)
                yield f"{path}.{name}"


every_name = pytest.mark.parametrize("name", list(public_names()))


def named(name):
    return pkgutil.resolve_name(f"workbench:{name}")


def parameters(name):
    if inspect.isclass(thing := named(name)) and issubclass(thing, Exception):
        return {}  # Users catch these, and never make one.
    return {key: p for key, p in inspect.signature(thing).parameters.items() if key != "self"}


def example(name):
    """The docstring that shows the call: a method may leave that to its class."""
    call = re.compile(rf"^ *(>>>|\.\.\.) .*\b{name.rpartition('.')[2]}\b", re.MULTILINE)
    texts = (named(each).__doc__ or "" for each in (name, name.partition(".")[0]))
    return next(filter(call.search, texts), "")


@cache
def inner_names():
    sources = "\n".join(path.read_text(encoding="utf-8") for path in ROOT.rglob("*.py"))
    found = re.findall(r"^(?:def (\w+_\w+)|class (\w+)|([A-Z]\w+)(?::.*)? =)", sources, re.M)
    return set(map("".join, found)) - set(wb.__all__)


def out_of_reach(name, pointer):
    if re.match(r"(wb|workbench)\.", pointer):
        try:
            pkgutil.resolve_name(re.sub("^wb", "workbench", pointer))
        except (AttributeError, ImportError):
            return True
        return False
    thing, last = named(name), pointer.rpartition(".")[2]
    result = str(getattr(thing, "__annotations__", {}).get("return"))
    own = {*parameters(name), *dir(named(name.partition(".")[0])), *re.findall(r"\w+", result)}
    return not pointer.startswith(".") and last in inner_names() - own


@every_name
def test_help_is_enough_to_work_from(name):
    thing, given = named(name), parameters(name)
    prose = re.sub(r"(?m)^ *(>>>|\.\.\.) .*", "", thing.__doc__ or "")
    pointers = re.findall(r"`\**([\w.]+)[^`]*`", prose.replace("``", "`"))
    faults = [f"does not mention ``{key}``" for key in given if key not in pointers]
    faults += [f"points to {p}, which wb lacks" for p in pointers if out_of_reach(name, p)]
    faults += [
        f"hides its keywords in **{key}"
        for key, parameter in given.items()
        # The keywords of a Project's methods are the user's own names for parts and inputs.
        if parameter.kind is parameter.VAR_KEYWORD and not name.startswith("Project.")
    ]
    if not inspect.isclass(thing):
        returns = inspect.signature(thing).return_annotation not in (None, "None")
        faults += ["does not say what it returns"] * (returns and "returns" not in prose.lower())
    faults += ["has no example that calls it"] * (not example(name))
    assert not faults, f"help(wb.{name}) " + "; ".join(faults)


def shown_call(name, monkeypatch):
    """Run the example. Gives the function and the arguments of its first call of this name."""
    thing, text, calls = named(name), example(name), []
    holder, _, attribute = name.rpartition(".")
    owner = named(holder) if holder else wb
    if inspect.isclass(thing):
        owner, attribute = thing, "__init__"
    original = getattr(owner, attribute)

    def spy(*args, **keywords):
        if sys._getframe(1).f_code.co_filename.startswith("<doctest"):
            calls.append((args[inspect.isclass(thing) :], keywords))
        return original(*args, **keywords)

    unbound = isinstance(inspect.getattr_static(owner, attribute), classmethod | staticmethod)
    with monkeypatch.context() as patch:
        patch.setattr(owner, attribute, staticmethod(spy) if unbound else spy)
        scope = {k: spy if v is original else v for k, v in vars(inspect.getmodule(thing)).items()}
        test = doctest.DocTestParser().get_doctest(text, scope, name, name, 0)
        assert not doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(test)[0]
    assert calls, f"no example calls {name}"
    return inspect.signature(thing).bind(*calls[0][0], **calls[0][1])


@cache
def wrong_values():
    network = wb.Network([wb.Node("stray", ["x", "y"])])
    return {
        "None": None,
        "text": "no such thing",
        "-1": -1,
        "2.5": 2.5,
        "a list": ["no such thing"],
        "ragged lists": [[1], [1, 2]],
        "a dictionary": {"no such thing": 1},
        "a table": pd.DataFrame({"stray": ["x", "y"]}),
        "a network": network,
        "an ontology": wb.Ontology.from_triples([]),
        "a module": sys,
    }


def slips(name, shown):
    """Each wrong value in each parameter, the others staying as the example has them."""
    for key, parameter in parameters(name).items():
        for words, value in wrong_values().items():
            call = shown.signature.bind(*shown.args, **shown.kwargs)
            call.apply_defaults()
            packed = {parameter.VAR_POSITIONAL: (value,), parameter.VAR_KEYWORD: {"part": value}}
            call.arguments[key] = packed.get(parameter.kind, value)
            takes_anything = re.search("Any|Hashable|object", str(parameter.annotation))
            yield f"{key}={words}", call, value is sys and not takes_anything


@every_name
def test_a_slip_is_understood_or_refused(name, tmp_path, monkeypatch):
    if not parameters(name):
        return
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("it went online"))
    warnings.simplefilter("ignore")
    faults = []
    for words, call, senseless in slips(name, shown_call(name, monkeypatch)):
        try:
            outcome = named(name)(*call.args, **call.kwargs)
            faults += [f"{words} gave a {type(outcome).__name__}"] * senseless
        except wb.WorkbenchError:
            pass
        except Exception as error:
            faults.append(f"{words} raised {error!r:.100}")
    assert not faults, "\n".join([f"wb.{name}:", *faults])
