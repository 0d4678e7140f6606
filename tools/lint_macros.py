"""Checks the macros' layers, seams, records and line length. docs/design.md says what each rule is for."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from jinja2 import nodes

from tools import REPOSITORY
from tools.macro_tree import Macro, name_of, read_macros, source_files

# Each may call only itself and those before it.
LAYERS = [
    "base",
    "engine",
    "settings",
    "rules",
    "table",
    "state",
    "checks",
    "dialects",
    "session",
    "layout",
    "steps",
    "api",
]
SENDERS = {"_execute", "_fetch"}
MAX_FIELDS = 25
MAX_LINE_LENGTH = 120
# Where a record may be changed after it is made.
CHANGED_IN = {"session": LAYERS, "column": ["layout"]}
# Other names under which a record is held.
ALIASES = {"options": "settings"}

Macros = Mapping[str, Macro]
Fault = tuple[Path, int, str]


def long_lines(root: Path) -> Iterator[Fault]:
    for path in source_files(root):
        for number, line in enumerate((root / path).read_text().splitlines(), 1):
            if len(line) > MAX_LINE_LENGTH:
                yield path, number, f"the line has {len(line)} characters; the limit is {MAX_LINE_LENGTH}"


def wrong_calls(macros: Macros) -> Iterator[Fault]:
    for macro in macros.values():
        for name, line in macro.calls.items():
            called = macros.get(name)
            if not called:
                yield macro.path, line, f"there is no macro {name}"
            elif LAYERS.index(called.layer) > LAYERS.index(macro.layer):
                yield macro.path, line, f"{macro.layer} may not call {name}, which is in {called.layer}"
            elif called.engine not in (None, macro.engine):
                yield macro.path, line, f"{name} belongs to {called.engine}; reach it through a seam"
            elif macro.layer == "rules" and sends(name, macros):
                yield macro.path, line, f"rules only build SQL, but {name} sends a statement"


def sends(name: str, macros: Macros) -> bool:
    reached = [name]
    for caller in reached:
        reached += [called for called in macros[caller].calls if called in macros and called not in reached]
    return not SENDERS.isdisjoint(reached)


def unused_macros(macros: Macros) -> Iterator[Fault]:
    called = {name for macro in macros.values() for name in macro.calls if name != macro.name}
    for name, macro in macros.items():
        if name.startswith(("_", "default___")) and name not in called:
            yield macro.path, macro.node.lineno, f"nothing calls {name}"


def wrong_seams(macros: Macros) -> Iterator[Fault]:
    for name, macro in macros.items():
        owner, is_seam, seam = name.partition("___")
        if is_seam and owner != (macro.engine or "default"):
            yield macro.path, macro.node.lineno, f"{name} is not in its dialect's folder, or a default is in one"
        elif is_seam and f"default___{seam}" not in macros:
            yield macro.path, macro.node.lineno, f"{name} has no default"
        elif owner == "default" and not macro.has_comment:
            yield macro.path, macro.node.lineno, f"{name} needs a comment on what it takes and returns"


def keys_of_table(macro: Macro) -> set[str]:
    """The keys of the first dict that a macro spells out."""
    return {pair.key.as_const() for pair in next(macro.node.find_all(nodes.Dict)).items}


def wrong_records(macros: Macros) -> Iterator[Fault]:
    makers = {name.removeprefix("_new_"): macro for name, macro in macros.items() if name.startswith("_new_")}
    records = {record: keys_of_table(macro) for record, macro in makers.items()}
    for record, macro in makers.items():
        if macro.path.name != "records.sql":
            yield macro.path, macro.node.lineno, f"declare the record {record} in records.sql"
        if len(records[record]) > MAX_FIELDS:
            yield (
                macro.path,
                macro.node.lineno,
                f"{record} has {len(records[record])} fields; the limit is {MAX_FIELDS}",
            )

    records["settings"] |= keys_of_table(macros["_option_table"]) | keys_of_table(macros["_sql_option_table"])
    records["thresholds"] = keys_of_table(macros["default___thresholds"])
    for macro in macros.values():
        for held_as, field, line in fields_used(macro):
            record = ALIASES.get(held_as, held_as)
            if record not in records or field in records[record] | {"get"}:
                continue
            if field != "update":
                yield macro.path, line, f"{record} has no field {field}"
            elif macro.layer not in CHANGED_IN.get(record, []):
                yield macro.path, line, f"{record} may not be changed here; make a new one with dict({held_as}, ...)"


def fields_used(macro: Macro) -> Iterator[tuple[str, str, int]]:
    """Each `run.name`, `_new_run(name=...)`, `dict(run, name=...)` and `session.update(step=...)`."""
    for attribute in macro.node.find_all(nodes.Getattr):
        yield name_of(attribute.node) or "", attribute.attr, attribute.lineno
    for call in macro.node.find_all(nodes.Call):
        function = name_of(call.node) or ""
        if function == "dict" and call.args:
            held_as = name_of(call.args[0])
        elif function == "update" and isinstance(call.node, nodes.Getattr):
            held_as = name_of(call.node.node)
        else:
            held_as = function.partition("_new_")[2]
        for keyword in call.kwargs:
            yield held_as or "", keyword.key, call.lineno


def faults(root: Path) -> list[str]:
    macros = {macro.name: macro for macro in read_macros(root)}
    found = [
        *long_lines(root),
        *wrong_calls(macros),
        *unused_macros(macros),
        *wrong_seams(macros),
        *wrong_records(macros),
    ]
    return [f"{path}:{line}: {problem}" for path, line, problem in sorted(found)]


def main() -> int:
    found = faults(REPOSITORY)
    print("\n".join(found) or "The macros pass.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
