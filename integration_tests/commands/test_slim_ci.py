"""Where `state:modified` misjudges a dedup_merge model, and the way round that the migration page gives."""

import re
import shlex
import shutil

from harness import not_on_v2, only, thorough
from tools import REPOSITORY

pytestmark = [only("duckdb"), thorough]

MODIFIED = ("ls", "-s", "state:modified", "--state", "production", "--output", "name")


def save_state(project):
    project.passes("parse", parse=True)
    shutil.copytree(project.folder / "target", project.folder / "production", dirs_exist_ok=True)


def built_by_the_command_under(heading, project):
    section = (REPOSITORY / "docs/migration.md").read_text().partition(f"### {heading}\n")[2].partition("\n##")[0]
    commands = re.findall(r"(?m)^\$ dbt (.*)", section)
    assert len(commands) == 1, f"The migration page must show one command under: {heading}"
    return set(project.passes(*shlex.split(commands[0]), "--warn-error").nodes)


@not_on_v2("It tests how dbt 1 compares two states of a project.")
def test_switching_a_model_with_constraints_is_a_breaking_change_unless_only_configs_are_compared(project):
    def materialize(kind, **constraint):
        config = {"materialized": kind, "unique_key": "id", "on_schema_change": "fail", "contract": {"enforced": True}}
        column = {"name": "id", "data_type": "integer", "constraints": [{"type": "not_null", **constraint}]}
        described = {"config": config, "columns": [column]}
        models = [{"name": "plain", **described}, {"name": "versioned", "versions": [{"v": 1}], **described}]
        project.write("models/contracts.yml", {"models": models})

    for name in ("plain", "versioned", "untouched"):
        project.write(f"models/{name}.sql", "select 1 as id")
    project.write("models/child.sql", "select * from {{ ref('versioned') }}")
    materialize("incremental")
    save_state(project)
    materialize("dedup_merge", warn_unsupported=False)

    reasons = ["Materialization changed with enforced constraints", "Enforced column level constraints were removed"]
    project.fails(*MODIFIED, saying=["Breaking change to contract Error in model versioned", *reasons])
    assert built_by_the_command_under("A model with constraints", project) == {"plain", "versioned", "child"}


@not_on_v2("It tests how dbt 1 compares two states of a project.")
def test_a_change_to_a_folders_meta_is_missed_under_other_meta_unless_the_folder_is_named(project):
    def set_default(on_tie):
        erp = {"+meta": {"dedup_on_tie": on_tie}, "sub": {"+meta": {"owner": "sales"}}}
        project.configure(models={"tests": {"+materialized": "dedup_merge", "+unique_key": "id", "erp": erp}})
        macro = f"{{{{ return(dict(dedup_on_tie='{on_tie}', **kwargs)) }}}}"
        project.write("macros/erp_meta.sql", "{% macro erp_meta() %}" + macro + "{% endmacro %}")

    for name in ("untouched", "erp/without_meta", "erp/meta_in_yaml", "erp/sub/meta_in_subfolder"):
        project.write(f"models/{name}.sql", "select 1 as id")
    project.write("models/erp/meta_in_sql.sql", "{{ config(meta={'owner': 'sales'}) }} select 1 as id")
    project.write("models/erp/meta.yml", {"models": [{"name": "meta_in_yaml", "config": {"meta": {"owner": "sales"}}}]})
    project.write("models/meta_from_macro.sql", "{{ config(meta=erp_meta(owner='sales')) }} select 1 as id")
    set_default("error")
    save_state(project)
    set_default("warn")

    changed = {node.name for node in project.manifest().nodes.values() if node.config.meta.get("dedup_on_tie")}
    selected = changed & set(project.passes(*MODIFIED).output.split())
    assert selected == {"without_meta", "meta_from_macro"}
    assert changed - selected == {"meta_in_sql", "meta_in_yaml", "meta_in_subfolder"}
    assert built_by_the_command_under("Defaults for a folder", project) == changed
