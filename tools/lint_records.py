"""Checks each field that is used with a record, since Jinja takes a mistyped one for a false value."""

from collections import defaultdict
from collections.abc import Iterator

from jinja2 import nodes

from tools.lint_features import options_of
from tools.macro_tree import Fault, Macro, Macros, keys_of, name_of

MAX_FIELDS = 30
# Where a record may be changed after it is made.
CHANGED_IN = {"session": "macros/", "column": "macros/core/columns/"}
# Other names under which a record is held.
ALIASES = {"options": "settings"}

FieldsByOwner = dict[str | None, set[tuple[str, str]]]


def fields_read(macro: Macro) -> Iterator[tuple[str, str, int]]:
    """The record, the field and the line of each `run.name`."""
    for attribute in macro.node.find_all(nodes.Getattr):
        held_as = name_of(attribute.node) or ""
        yield ALIASES.get(held_as, held_as), attribute.attr, attribute.lineno


def fields_set(macro: Macro) -> Iterator[tuple[str, str, int]]:
    """The same for each `_new_run(name=...)`, `dict(run, name=...)` and `session.update(step=...)`."""
    for call in macro.node.find_all(nodes.Call):
        function = name_of(call.node) or ""
        if function == "dict" and call.args:
            held_as = name_of(call.args[0]) or ""
        elif function == "update" and isinstance(call.node, nodes.Getattr):
            held_as = name_of(call.node.node) or ""
        else:
            held_as = function.partition("_new_")[2]
        for keyword in call.kwargs:
            yield ALIASES.get(held_as, held_as), keyword.key, call.lineno


def fields_of_features(macros: Macros) -> FieldsByOwner:
    """By feature, its options and the fields that it both sets and reads."""
    read: FieldsByOwner = defaultdict(set)
    written: FieldsByOwner = defaultdict(set)
    for macro in macros.values():
        if macro.layer == "features":
            options = {("settings", option) for option in options_of(macro)}
            read[macro.owner] |= options | {(record, field) for record, field, _ in fields_read(macro)}
            written[macro.owner] |= options | {(record, field) for record, field, _ in fields_set(macro)}
    return {owner: read[owner] & written[owner] for owner in read}


def wrong_records(macros: Macros) -> Iterator[Fault]:
    makers = {name.removeprefix("_new_"): macro for name, macro in macros.items() if name.startswith("_new_")}
    records = {record: keys_of([next(macro.node.find_all(nodes.Dict))]) for record, macro in makers.items()}
    for record, macro in makers.items():
        if (size := len(records[record])) > MAX_FIELDS:
            yield macro.path, macro.node.lineno, f"{record} has {size} fields; the limit is {MAX_FIELDS}"

    records["settings"] |= keys_of(macros["_option_table"].node.find_all(nodes.Dict))
    records["thresholds"] = keys_of(macros["default___thresholds"].node.find_all(nodes.Dict))
    own_fields = fields_of_features(macros)
    for macro in macros.values():
        for record, field, line in [*fields_read(macro), *fields_set(macro)]:
            if record not in records or field in records[record] | {"get", "items"}:
                continue
            if field == "update":
                if not macro.path.as_posix().startswith(CHANGED_IN.get(record, "nowhere")):
                    yield macro.path, line, f"{record} may not be changed here; make a new one with dict({record}, ...)"
            elif (record, field) not in own_fields.get(macro.owner, set()):
                owners = [owner for owner, fields in own_fields.items() if (record, field) in fields]
                problem = f"{record}.{field} belongs to {owners[0]}" if owners else f"{record} has no field {field}"
                yield macro.path, line, problem
