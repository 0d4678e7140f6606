"""A dbt project in a folder, with this checkout as its package, run in this process or by dbt v2."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml
from dbt.cli.main import dbtRunner

from tools import REPOSITORY, dbt_v2
from tools.engines import Engine
from tools.invocation import ROUTE_LINE, Invocation, Statement

QUIET = ("--no-use-colors", "--no-send-anonymous-usage-stats")
SILENT = ("--log-level", "none", "--log-level-file", "none")
# For a project that dispatches the package's seams to itself: a model's `thresholds` under `meta` then steer its route.
THRESHOLDS_FROM_META = """
{% macro default___thresholds() %}
    {{ return(dict(dedup_merge.default___thresholds(), **model.config.meta.get('thresholds', {}))) }}
{% endmacro %}
"""
os.environ["DO_NOT_TRACK"] = "1"


def _invoke(runner: Any, command: list[str]) -> Any:
    """On a new thread, because dbt inspects its call stack many times and pytest's is deep."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(runner.invoke, command).result()


class DbtProject:
    def __init__(self, folder: Path, engine: Engine, schema: str) -> None:
        self.folder, self.engine, self.schema = folder, engine, schema
        self.is_on_v2 = bool(dbt_v2.PROGRAM)
        self._manifest: Any = None
        if not (folder / "dbt_packages" / "dedup_merge").exists():
            self.install(REPOSITORY)

    def install(self, package: Path) -> None:
        link = self.folder / "dbt_packages" / "dedup_merge"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(package)
        self.write("packages.yml", {"packages": [{"local": str(package)}]})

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
        quiet = QUIET[1:] if self.is_on_v2 else QUIET
        return [*arguments, *folders, *quiet, *(["--vars", json.dumps(variables)] if variables else [])]

    def manifest(self) -> Any:
        if self._manifest is None and not self.is_on_v2:
            self._manifest = _invoke(dbtRunner(), self._arguments(["parse", *SILENT, "--no-write-json"], None)).result
        return self._manifest

    def dbt(
        self,
        *arguments: str,
        variables: Mapping[str, Any] | None = None,
        parse: bool = False,
        watch: Callable[[Statement], object] | None = None,
    ) -> Invocation:
        """Run dbt on the last parse of these files or, with `parse`, all the way from files to artifacts.

        `watch` sees each statement just before it is sent.
        """
        if self.is_on_v2:
            return self._dbt_v2(self._arguments(arguments, variables), watch)
        events: list[Any] = []

        def note(event: Any) -> None:
            events.append(event)
            if watch and event.info.name == "SQLQuery":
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

    def _dbt_v2(self, arguments: Sequence[str], watch: Callable[[Statement], object] | None) -> Invocation:
        self.engine.close()
        settings = yaml.safe_load((self.folder / "dbt_project.yml").read_text())
        self.write("dbt_project.yml", {**settings, "vars": {"dedup_preview": True, **settings.get("vars", {})}})
        if not watch:
            return dbt_v2.invoke(self.folder, arguments)
        self.install(dbt_v2.package_that_pauses(self.folder))
        try:
            return dbt_v2.invoke(self.folder, arguments, watch)
        finally:
            self.install(REPOSITORY)

    def start_dbt(self, *arguments: str, variables: Mapping[str, Any] | None = None) -> subprocess.Popen[str]:
        """Run dbt as a process of its own."""
        self.engine.close()
        program = dbt_v2.PROGRAM if self.is_on_v2 else str(Path(sys.executable).with_name("dbt"))
        command = [program, *self._arguments(arguments, variables)]
        environment = {**os.environ, **(dbt_v2.ENVIRONMENT if self.is_on_v2 else {})}
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
