"""Every released Python callable still takes every call that it took."""

import ast
import inspect
from pkgutil import resolve_name

from .outside import read_json


def calls(signature):
    """Positional arguments and keywords, for the shortest and the longest calls that it allowed."""
    old = ast.parse(f"def released{signature}: ...").body[0].args
    unnamed, named = ([each.arg for each in group] for group in (old.posonlyargs, old.args))
    keywords = [each.arg for each in old.kwonlyargs]
    positional = unnamed + named
    needed = positional[: len(positional) - len(old.defaults)]
    defaults = zip(keywords, old.kw_defaults, strict=True)
    yield needed, [name for name, default in defaults if default is None]
    yield unnamed, named + keywords
    yield positional + (["one", "more"] if old.vararg else []), keywords


def problems(name, released):
    today = inspect.signature(resolve_name(name))
    for positional, keywords in calls(released):
        try:
            bound = today.bind(*positional, **{keyword: keyword for keyword in keywords})
        except TypeError as error:
            yield str(error)
            continue
        # Each argument is its released name, so one that lands under another has moved.
        for parameter, given in bound.arguments.items():
            may_be_named = today.parameters[parameter].kind.name == "POSITIONAL_OR_KEYWORD"
            if may_be_named and given != parameter:
                yield f"{given} now arrives as {parameter}"


def test_every_callable_takes_what_it_took(release):
    released = read_json(release / "signatures.json")
    found = {name: list(problems(name, signature)) for name, signature in released.items()}
    assert {name: each for name, each in found.items() if each} == {}
