"""Runs the dbt v2 that DEDUP_DBT_V2 names, which is a program of its own, and reads its log."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from tools import REPOSITORY
from tools.invocation import RESULT_LINE, ROUTE_LINE, Invocation, Statement

PROGRAM = os.environ.get("DEDUP_DBT_V2", "")
ENVIRONMENT = {
    "DO_NOT_TRACK": "1",
    "DBT_DISABLE_VERSION_CHECK": "1",
    "RUST_BACKTRACE": "0",
    "LD_LIBRARY_PATH": os.environ.get("DEDUP_V2_DRIVERS", os.environ.get("LD_LIBRARY_PATH", "")),
}
QUERY_COMMENT = re.compile(r'^/\* {"app": "dbt".*? \*/\n')
WARNING = re.compile(r"(?s)\[warning\] \[JinjaWarn[^]]*\]: (.*?)(\n +--> .*)?")
PAUSED = "about to send: "
SENDER = "{% macro _recorded(run, message) %}"


def package_that_pauses(folder: Path) -> Path:
    """dbt v2 calls nobody back. So this copy logs each message, and then waits on a named pipe before it sends it."""
    package, pipe = folder / "pausing_package", folder / "go_on"
    if not package.exists():
        os.mkfifo(pipe)
        for name in ("macros", "models"):
            shutil.copytree(REPOSITORY / name, package / name)
        shutil.copy(REPOSITORY / "dbt_project.yml", package)
        waiting = f"from read_csv('{pipe}', auto_detect = false, columns = struct_pack(go := 'text'))"
        pause = f'{{% do log("{PAUSED}" ~ message) %}}{{% do adapter.execute("{waiting}", fetch=true) %}}'
        statements = package / "macros/lib/database/statements.sql"
        before, after = statements.read_text().split(SENDER)
        statements.write_text(before + SENDER + pause + after)
    return package


def read_nodes(folder: Path, result_lines: dict[str, str]) -> dict[str, Any]:
    """In the form of dbt 1's results. A result line is only logged, and a model that warns has still passed."""
    file = folder / "target" / "run_results.json"
    nodes = {}
    for result in json.loads(file.read_text())["results"] if file.exists() else []:
        parts = result["unique_id"].split(".")
        kind, name = parts[0], parts[-1] if parts[0] == "unit_test" else parts[:3][-1]
        nodes[name] = SimpleNamespace(
            status="success" if (kind, result["status"]) == ("model", "warn") else result["status"],
            message=result_lines.get(name) or result.get("message") or "",
            failures=result.get("failures") or 0,
            adapter_response=result["adapter_response"],
            node=SimpleNamespace(name=name, resource_type=kind),
        )
    return nodes


def invoke(folder: Path, arguments: Sequence[str], watch: Callable[[Statement], object] = len) -> Invocation:
    """`watch` needs the package that pauses. If it raises, dbt is killed."""
    if arguments[0] != "retry":
        (folder / "target" / "run_results.json").unlink(missing_ok=True)
    logging = ["--log-format", "json", "--log-level", "debug", "--log-level-file", "off"]
    command, environment = [PROGRAM, *arguments, *logging], {**os.environ, **ENVIRONMENT}
    events = []
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as dbt:
        try:
            for line in dbt.stdout or []:
                event = json.loads(line) if line.startswith("{") else {"info": {"level": "error", "msg": line}}
                if event["info"]["msg"].startswith(PAUSED):
                    watch(Statement(event["info"]["msg"].removeprefix(PAUSED)))
                    (folder / "go_on").write_text("go\n")
                else:
                    events.append({"name": "", "sql": "", **event.get("data", {}), **event["info"]})
        except BaseException:
            dbt.kill()
            raise

    said = [event["msg"] for event in events if event["name"] == "JinjaLogInfo"]
    result_lines = dict(line.split(": ", 1) for line in said if "\n" not in line and RESULT_LINE.search(line))
    sent = [QUERY_COMMENT.sub("", event["sql"]) for event in events if event["name"] == "SQLQuery"]
    warnings = [WARNING.fullmatch(event["msg"]) for event in events]
    routes = [ROUTE_LINE.fullmatch(event["msg"]) for event in events if event["level"] == "debug"]
    return Invocation(
        success=dbt.returncode == 0,
        nodes=read_nodes(folder, result_lines),
        output="\n".join(event["msg"] for event in events if event["level"] != "debug"),
        notes=[line for line in said if line.partition(": ")[2] not in result_lines.values()],
        warnings=[warning[1] for warning in warnings if warning],
        statements=[Statement(sql) for sql in sent if not sql.startswith("from read_csv")],
        routes={route[1]: route[2] for route in routes if route},
    )
