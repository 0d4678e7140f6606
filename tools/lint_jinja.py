"""Rejects the forms that dbt v2's Jinja reads differently from dbt 1's. Most of them it gets wrong without a word."""

import re
from collections.abc import Iterator

from jinja2 import nodes

from tools.macro_tree import Fault, Macro, Macros, name_of

# These files hold what takes the place of the forms below.
REPLACEMENTS = {"portable.sql", "dbt_versions.sql"}
METHODS = {
    "format": "fills placeholders inside its values too; use _fill",
    "fullmatch": "tries only the first match; use _fullmatch",
    "total_seconds": "drops the fraction; subtract two timestamp()s",
    "rindex": "counts bytes; use rpartition",
    "start": "counts bytes",
    "end": "counts bytes",
    "encode": "is missing; use _bytes_of",
    "is_integer": "is missing",
}
ATTRIBUTES = {
    ("ref", "manifest"): "_manifest",
    ("adapter", "config"): "_relation",
    ("quote_policy", "to_dict"): "_relation",
    ("config", "pre-hook"): "_hooks_of",
    ("config", "post-hook"): "_hooks_of",
    ("context", "model"): "model",
}
TEXTS = {
    r"%\(\w+\)s|%[gr]\b": "% takes no name, no %g and no %r",
    r"%S\.?%f": "%f has nine digits; use _time_text",
    r"\\Z": r"a pattern takes no \Z; use _fullmatch",
}
CHANGES = {"append", "extend", "insert", "pop", "remove", "clear", "update", "setdefault"}


def constant(node: nodes.Node) -> object:
    return node.value if isinstance(node, nodes.Const) else None


def is_called(node: nodes.Node, name: str) -> bool:
    return isinstance(node, nodes.Call) and name_of(node.node) == name


def within(node: nodes.Node) -> list[nodes.Node]:
    return [node, *node.find_all(nodes.Node)]


def may_skip_a_group(pattern: str) -> bool:
    """Whether a match can leave out a group that captures. The pattern is cut down to its brackets and bars."""
    bare = re.sub(r"\\.|\[(?:\\.|[^]])*]", "x", pattern)
    captures = "(" in bare.replace("(?", "")
    group = r"\((\?<?[:=!a-z]+)?([^()]*)\)"
    while found := re.search(group, bare):
        holds_one = not found[1] or "\0" in found[2]
        if (holds_one and bare[found.end() : found.end() + 1] in ("?", "*")) or {"\0", "|"} <= set(found[2]):
            return True
        bare = bare[: found.start()] + ("\0" if holds_one else "x") + bare[found.end() :]
    return captures and "|" in bare


def wrong_filters(node: nodes.Filter) -> Iterator[str]:
    keywords = {str(keyword.key): constant(keyword.value) for keyword in node.kwargs}
    by_position = len(node.args) > {"join": 1, "sum": 0}.get(node.name, 9)
    if node.name in ("join", "sum", "min", "max") and ("attribute" in keywords or by_position):
        yield f"{node.name} takes no attribute; use map first"
    if node.name == "sort" and ("," in str(keywords.get("attribute")) or "reverse" in keywords or node.args):
        yield "sort passes over a second attribute, and in reverse turns ties round"
    if node.name == "sort" and keywords.get("attribute") == "name":
        yield "sort folds only the letters of ASCII; use _in_name_order"
    if node.name == "sum" and any(keyword.value != nodes.List([]) for keyword in node.kwargs):
        yield "sum starts only from an empty list"
    if node.name == "groupby" and isinstance(constant(node.args[0]), int):
        yield "groupby takes a position only as text"
    if node.name == "format":
        yield "the filter format is not Python's; use %"


def wrong_calls(node: nodes.Call) -> Iterator[str]:
    name = name_of(node.node)
    if isinstance(node.node, nodes.Getattr) and name in METHODS:
        yield f"{name}() {METHODS[name]}"
    if name == "update" and node.args and (node.kwargs or node.dyn_kwargs):
        yield "update() takes a mapping or keywords, but not both"
    amounts = [keyword.value for keyword in node.kwargs]
    is_whole = all(isinstance(constant(one), int) or getattr(one, "name", None) == "int" for one in amounts)
    if name == "timedelta" and (node.args or not is_whole):
        yield "timedelta() drops a fraction; name a unit, and give it a whole number"
    if name in ("findall", "split") and node.args and may_skip_a_group(str(constant(node.args[0]) or "")):
        yield f"{name}() gives another value for a group that did not match"
    asks_for = constant(node.args[0]) if name == "get" and node.args else None
    if asks_for in ("sample", "state", "defer_state"):
        yield f"the arguments do not show --{asks_for}; use _was_given"
    if name == "local_md5" and any(is_called(part, "tojson") for part in within(node)):
        yield "tojson() spells letters outside ASCII differently; use _json"


def wrong_loops(node: nodes.For) -> Iterator[str]:
    calls = [call.node for part in node.body for call in part.find_all(nodes.Call)]
    changed = [call.node for call in calls if isinstance(call, nodes.Getattr) and call.attr in CHANGES]
    changed = [name for name in changed if name_of(name) != name_of(node.target)]
    if node.iter in changed:
        yield "a loop does not follow a list that changes; use _reached"
    if node.test and any(part in changed for part in within(node.test)):
        yield "a loop's condition is judged up front, before its body changes anything"


def problems(node: nodes.Node) -> Iterator[str]:
    if isinstance(node, nodes.Compare) and len(node.ops) > 1:
        yield "comparisons do not chain"
    elif isinstance(node, nodes.Filter):
        yield from wrong_filters(node)
    elif isinstance(node, nodes.Call):
        yield from wrong_calls(node)
    elif isinstance(node, nodes.For):
        yield from wrong_loops(node)
    elif isinstance(node, nodes.Getattr | nodes.Getitem):
        field = node.attr if isinstance(node, nodes.Getattr) else constant(node.arg)
        if replacement := ATTRIBUTES.get((str(name_of(node.node)), str(field))):
            yield f"there is no {name_of(node.node)}.{field}; use {replacement}"
    elif isinstance(node, nodes.Const) and isinstance(node.value, str):
        yield from (problem for pattern, problem in TEXTS.items() if re.search(pattern, node.value))


def is_checked(macro: Macro) -> bool:
    """dbt v2 has no adapter for Trino."""
    return macro.path.name not in REPLACEMENTS and macro.owner != "trino"


def unportable_forms(macros: Macros) -> Iterator[Fault]:
    for macro in filter(is_checked, macros.values()):
        for node in macro.node.find_all(nodes.Node):
            for problem in problems(node):
                yield macro.path, node.lineno, f"under dbt v2, {problem}"


def has_unportable_escape(line: str) -> bool:
    """Jinja's parser has already read the escapes, so this looks at the text."""
    return any(escape in (r"\0", r"\x") for escape in re.findall(r"\\.", line))
