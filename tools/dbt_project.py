"""A dbt project in a folder, with this checkout as its package, run in this process."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml
from dbt.cli.main import dbtRunner

from tools import REPOSITORY
from tools.engines import Engine

COUNTS = ("inserted", "updated", "restored", "deleted", "unchanged", "stale", "duplicates")
RESULT_LINE = re.compile(" ".join(rf"{name}=\d+" for name in COUNTS) + r"( quarantined=\d+)?( missing=\d+)?$")
LABEL = re.compile(r"/\* dedup_merge: (?P<model>[^\n]*?), (?P<step>[\w ]+): (?P<purpose>[^\n]*?) \*/\n")
ROUTE_LINE = re.compile(r"(\S+): route (.*)")
QUIET = ("--no-use-colors", "--no-send-anonymous-usage-stats")
SILENT = ("--log-level", "none", "--log-level-file", "none")
# For a project that dispatches the package's seams to itself: a model's `thresholds` under `meta` then steer its route.
THRESHOLDS_FROM_META = """
{% macro default___thresholds() %}
    {{ return(dict(dedup_merge.default___thresholds(), **model.config.meta.get('thresholds', {}))) }}
{% endmacro %}
"""
os.environ["DO_NOT_TRACK"] = "1"


def parse_counts(message: str) -> dict[str, int]:
    """The counts of a result line that are not zero."""
    match = RESULT_LINE.search(message)
    if not match:
        raise ValueError(f"no counts in: {message}")
    return {name: int(count) for name, count in re.findall(r"(\w+)=(\d+)", match[0]) if int(count)}


def _invoke(runner: Any, command: list[str]) -> Any:
    """On a new thread, because dbt inspects its call stack many times and pytest's is deep."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(runner.invoke, command).result()


class Statement(str):
    """A statement as it was sent. The package's own have a label; for others its parts are empty.

    Where several went out in one message, the parts are those of the last.
    """

    def __init__(self, text: str) -> None:
        *_, label = None, *LABEL.finditer(text)
        self.model, self.step, self.purpose = label.groups() if label else ("", "", "")
        self.sql = text[label.end() :] if label else text

    def split_at_labels(self) -> list["Statement"]:
        starts = [label.start() for label in LABEL.finditer(self)]
        return [Statement(self[start:end].rstrip("; \n")) for start, end in pairwise([*starts, len(self)])]


@dataclass
class Invocation:
    success: bool
    nodes: dict[str, Any]
    output: str
    notes: list[str]
    warnings: list[str]
    statements: list[Statement]
    routes: dict[str, str]

    def labelled(self, purpose: str | None = None) -> list[Statement]:
        """The package's statements, or those with one purpose, also where they shared a message."""
        statements = [statement for message in self.statements for statement in message.split_at_labels()]
        return [statement for statement in statements if purpose in (None, statement.purpose)]

    def counts(self, model: str) -> dict[str, int]:
        return parse_counts(self.nodes[model].message)


class DbtProject:
    def __init__(self, folder: Path, engine: Engine, schema: str) -> None:
        self.folder, self.engine, self.schema = folder, engine, schema
        self._manifest: Any = None
        packages = folder / "dbt_packages"
        packages.mkdir(parents=True, exist_ok=True)
        if not (packages / "dedup_merge").exists():
            (packages / "dedup_merge").symlink_to(REPOSITORY)
        self.write("packages.yml", {"packages": [{"local": str(REPOSITORY)}]})

    def write(self, path: str, content: str | Mapping[str, Any]) -> None:
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else yaml.safe_dump(dict(content), sort_keys=False))
        self._manifest = None

    def write_profile(self, name: str, **options: Any) -> None:
        """The target `dev`, and `ci` in a schema of its own."""
        target = {**self.engine.target, "schema": self.schema, **options}
        outputs = {"dev": target, "ci": {**target, "schema": f"{self.schema}_ci"}}
        self.write("profiles.yml", {name: {"target": "dev", "outputs": outputs}})

    def _arguments(self, arguments: Sequence[str], variables: Mapping[str, Any] | None) -> list[str]:
        folders = ["--project-dir", str(self.folder), "--profiles-dir", str(self.folder)]
        return [*arguments, *folders, *QUIET, *(["--vars", json.dumps(variables)] if variables else [])]

    def manifest(self) -> Any:
        if self._manifest is None:
            self._manifest = _invoke(dbtRunner(), self._arguments(["parse", *SILENT, "--no-write-json"], None)).result
        return self._manifest

    def dbt(
        self,
        *arguments: str,
        variables: Mapping[str, Any] | None = None,
        parse: bool = False,
        watch: Callable[[Statement], object] = len,
    ) -> Invocation:
        """Run dbt on the last parse of these files or, with `parse`, all the way from files to artifacts.

        `watch` sees each statement just before it is sent.
        """
        events: list[Any] = []

        def note(event: Any) -> None:
            events.append(event)
            if event.info.name == "SQLQuery":
                watch(Statement(event.data.sql))

        command = self._arguments([*arguments, *SILENT, *([] if parse else ["--no-write-json"])], variables)
        outcome = _invoke(dbtRunner(None if parse else self.manifest(), callbacks=[note]), command)
        if self._manifest and any(getattr(node, "extra_ctes", None) for node in self._manifest.nodes.values()):
            self._manifest = None  # dbt puts an ephemeral parent into a parsed model only once.
        results = [result for result in getattr(outcome.result, "results", []) if hasattr(result, "node")]
        shown = [event.info.msg for event in events if event.info.level != "debug"]
        logged = [ROUTE_LINE.fullmatch(event.info.msg) for event in events if event.info.name == "JinjaLogDebug"]
        return Invocation(
            success=outcome.success,
            nodes={result.node.name: result for result in results},
            output="\n".join([*shown, str(outcome.exception or "")]),
            notes=[event.info.msg for event in events if event.info.name == "JinjaLogInfo"],
            warnings=[event.info.msg for event in events if event.info.name == "JinjaLogWarning"],
            statements=[Statement(event.data.sql) for event in events if event.info.name == "SQLQuery"],
            routes={line[1]: line[2] for line in logged if line},
        )

    def start_dbt(self, *arguments: str, variables: Mapping[str, Any] | None = None) -> subprocess.Popen[str]:
        """Run dbt as a process of its own."""
        self.engine.close()
        command = [str(Path(sys.executable).with_name("dbt")), *self._arguments(arguments, variables)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
