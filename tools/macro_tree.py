"""The package's macros, parsed, with what each one calls."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from jinja2 import Environment, nodes

# To Jinja, dbt's own blocks are macros under other names.
DBT_BLOCKS = {
    r"{% materialization (\w+), .*? %}": r"{% macro materialization_\1() %}",
    r"{% test ": "{% macro test_",
    r"{% end(materialization|test) %}": "{% endmacro %}",
}


@dataclass(frozen=True)
class Macro:
    path: Path
    node: nodes.Macro
    has_comment: bool

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def layer(self) -> str:
        """The package's model counts as a command."""
        return self.path.parts[1] if self.path.parts[0] == "macros" else "commands"

    @property
    def owner(self) -> str | None:
        """The feature or the engine in whose folder it is."""
        return self.path.parts[2] if self.layer in ("features", "adapters") and len(self.path.parts) > 3 else None

    @cached_property
    def calls(self) -> dict[str, int]:
        """The macros that it names, each with a line number. A seam counts as its default."""
        named = {
            node.attr: node.lineno for node in self.node.find_all(nodes.Getattr) if name_of(node.node) == "dedup_merge"
        }
        for call in self.node.find_all(nodes.Call):
            if name_of(call.node) in ("_seam", "dispatch") and isinstance(call.args[0], nodes.Const):
                named[f"default__{call.args[0].value}"] = call.lineno
        return named

    def texts(self) -> Iterator[tuple[str, int]]:
        """Its string constants, each with a line number."""
        return ((node.value, node.lineno) for node in self.node.find_all(nodes.Const) if isinstance(node.value, str))

    def arguments(self, name: str) -> list[nodes.Node]:
        """What it passes under this keyword."""
        return [keyword.value for keyword in self.node.find_all(nodes.Keyword) if keyword.key == name]


Macros = Mapping[str, Macro]
Fault = tuple[Path, int, str]


def keys_of(tables: Iterable[nodes.Node]) -> set[str]:
    return {pair.key.as_const() for table in tables if isinstance(table, nodes.Dict) for pair in table.items}


def name_of(node: nodes.Node) -> str | None:
    """The last name of `run` or `run.past`."""
    return node.name if isinstance(node, nodes.Name) else node.attr if isinstance(node, nodes.Getattr) else None


def source_files(root: Path) -> list[Path]:
    return sorted(path.relative_to(root) for folder in ("macros", "models") for path in (root / folder).rglob("*.sql"))


def read_macros(root: Path) -> Iterator[Macro]:
    environment = Environment(extensions=["jinja2.ext.do"])
    for path in source_files(root):
        text = (root / path).read_text()
        for block, as_macro in DBT_BLOCKS.items():
            text = re.sub(block, as_macro, text)
        if path.parts[0] == "models":
            text = f"{{% macro model_{path.stem}() %}}{text}{{% endmacro %}}"
        lines = ["", *text.splitlines()]
        for node in environment.parse(text).find_all(nodes.Macro):
            yield Macro(path, node, has_comment=lines[node.lineno - 1].endswith("#}"))
