{#- The parts of `stage` before and after dbt runs a Python model. From there on it is like any other. -#}


{% macro _python_to_run(run) %}
    {% do dedup_merge._enter(run, 'stage', 'reading the batch') %}
    {% if not run.dialect.commits_as_one %}
        {% do dedup_merge.default___python_staging_code(run, none) %}
    {% endif %}
    {% set code = dedup_merge._seam('_python_staging_code')(run, dedup_merge._scratch_name(run, 'staged')) %}
    {% do dedup_merge._note(run, 'the Python model') %}
    {{ return(code) }}
{% endmacro %}


{% macro _staged_by_python(run) %}
    {% set table = dedup_merge._scratch_name(run, 'staged') %}
    {% do run.session.scratch.append(table) %}
    {% do dedup_merge._seam('_begin_planning')(run) %}
    {{ return(dedup_merge._new_staged(table, true)) }}
{% endmacro %}


{#- Returns Python that runs the model, and leaves its rows in the scratch table of this name. -#}
{% macro default___python_staging_code(run, table) %}
    {% do dedup_merge._give_up(run, 'a Python model runs only on DuckDB under dbt 1.', ['Write the model in SQL.']) %}
{% endmacro %}
