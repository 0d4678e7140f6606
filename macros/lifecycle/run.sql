{#- What the steps share. Operations and tests make one too, to read a model's table and state. -#}
{% macro _new_run(settings, relation) %}
    {% set dialect = dedup_merge._tested_dialect(settings.name) %}
    {% set now = modules.datetime.datetime.now(modules.pytz.utc) %}
    {{ return({
        'name': settings.name,
        'settings': settings,
        'target': dedup_merge._table_beside(relation, relation.identifier),
        'dialect': dialect,
        'sizes': dedup_merge._seam('_sizes')(),
        'token': now.strftime('%y%m%d%H%M%S%f') ~ local_md5(invocation_id ~ relation)[:6],
        'started': now,
        'is_dry': settings.plan or false,
        'scratch': [],
        'last': {},
        'shape': {},
        'holds_lock': 'true',
        'side_table_options': dedup_merge._seam('_side_table_options_sql')(settings.config or {})
    }) }}
{% endmacro %}


{#- dbt v2 passes over the package's version range. -#}
{% macro _reject_dbt_v2(subject) %}
    {% if dbt_version.split('.')[0] | int >= 2 %}
        {% do dedup_merge._fail(subject, 'dedup_merge does not run on dbt ' ~ dbt_version ~ '. Nothing was written.',
            ['That dbt keeps no transaction across statements, so a failed run could not be taken back.', 'Use dbt-core 1.10 to 1.12.']) %}
    {% endif %}
{% endmacro %}


{% macro _tested_dialect(subject) %}
    {% do dedup_merge._reject_dbt_v2(subject) %}
    {% set dialect = dedup_merge._seam('_dialect')() %}
    {% if dialect.name != adapter.type() %}
        {% do dedup_merge._fail(subject, 'dedup_merge has not been tested on the ' ~ adapter.type() ~ ' adapter.',
            ['It runs on DuckDB, PostgreSQL and Trino. docs/engines.md in the package says how to add an engine.']) %}
    {% endif %}
    {{ return(dialect) }}
{% endmacro %}


{% macro _seconds_running(run) %}
    {{ return((modules.datetime.datetime.now(modules.pytz.utc) - run.started).total_seconds()) }}
{% endmacro %}


{#- The clock is read once the lock is held, so that a later run never has an earlier time. -#}
{% macro _lock(run) %}
    {% do dedup_merge._seam('_begin')(run) %}
    {% do run.update(now=dedup_merge._time_literal(modules.datetime.datetime.now(modules.pytz.utc), run.dialect)) %}
{% endmacro %}


{% macro _begin_run(run) %}
    {% do dedup_merge._seam('_check_profile')(run) %}
    {% do dedup_merge._run_hooks(run, pre_hooks, inside_transaction=false) %}
    {% do dedup_merge._lock(run) %}
    {% do dedup_merge._run_hooks(run, pre_hooks, inside_transaction=true) %}
    {% do dedup_merge._open_state(run) %}

    {% set is_fresh = run.existing != 'table' or run.settings.full_refresh %}
    {% set is_chunked = run.settings.chunk_size is not none and not (is_fresh and run.existing) %}
    {% do run.update(
        is_fresh=is_fresh,
        kind='incremental' if not is_fresh else 'full_refresh' if run.existing == 'table' else 'first_load',
        is_chunked=is_chunked,
        is_atomic=run.dialect.transactional and not is_chunked,
        judges_absence=run.settings.on_absence != 'ignore' and not run.settings.is_partial and not is_fresh,
        expire_when=none if run.settings.is_partial else run.settings.expire_when
    ) %}
{% endmacro %}


{#- A dry run skips the hooks that it could not take back, except those that only set up the session. -#}
{% macro _run_hooks(run, hooks, inside_transaction) %}
    {% set chosen = [] %}
    {% for hook in hooks if hook.transaction == inside_transaction and (
        not run.is_dry
        or inside_transaction and run.dialect.transactional and not modules.re.search('(?i)\\bcommit\\b', render(hook.sql))
        or modules.re.fullmatch('(?i)\\s*set\\s[^;]*;?\\s*', render(hook.sql))
    ) %}
        {#- dbt sends COMMIT ahead of an outside hook, which an engine without transactions rejects. -#}
        {% do chosen.append(hook if run.dialect.transactional else dict(hook, transaction=true)) %}
    {% endfor %}
    {% if chosen %}
        {% do run_hooks(chosen, inside_transaction=chosen[0].transaction) %}
    {% endif %}
{% endmacro %}


{% macro _finish_run(run) %}
    {% do dedup_merge._drop_scratch(run) %}
    {% do dedup_merge._seam('_end_planning')(run) %}
    {% if run.is_fresh and not run.is_chunked and config.get('indexes') and '' not in run.not_owned %}
        {% do dedup_merge._announce(run, 'building indexes') %}
        {% do create_indexes(run.target) %}
    {% endif %}
    {% if run.settings.grants %}
        {% do apply_grants(run.target, run.settings.grants, should_revoke=true) %}
        {% do dedup_merge._restrict_state(run, run.state) %}
    {% endif %}
    {% if config.get('persist_docs') %}
        {% do persist_docs(run.target, model) %}
    {% endif %}
    {% do dedup_merge._run_hooks(run, post_hooks, inside_transaction=true) %}
    {#- After the hooks, which may add a primary key. -#}
    {% do dedup_merge._seam('_ensure_key_index')(run) %}
    {% do dedup_merge._commit(run) %}
    {% do dedup_merge._run_hooks(run, post_hooks, inside_transaction=false) %}
{% endmacro %}


{% macro _commit(run) %}
    {% do dedup_merge._drop_scratch(run) %}
    {% do dedup_merge._seam('_end')(run) %}
{% endmacro %}


{% macro _abandon(run) %}
    {% do dedup_merge._seam('_roll_back')(run) %}
    {% do dedup_merge._commit(run) %}
{% endmacro %}


{#- Jinja cannot catch an error, so the log row is committed first and the error raised after it. -#}
{% macro _refuse(run, findings) %}
    {% do dedup_merge._seam('_roll_back')(run) %}
    {% if not run.is_dry %}
        {% do dedup_merge._log_refusal(run, findings | map(attribute='problem') | join(' ')) %}
    {% endif %}
    {% do dedup_merge._commit(run) %}

    {% set outcome = ' The chunks before this one stay written.' if run.has_committed else ' Nothing was written.' %}
    {% set messages = [] %}
    {% for finding in findings %}
        {% do messages.append(dedup_merge._message(run.name, finding.problem ~ (outcome if loop.first else ''), finding.details)) %}
    {% endfor %}
    {% do exceptions.raise_compiler_error(messages | join('\n')) %}
{% endmacro %}


{% macro _counts_line(counts) %}
    {% set parts = [] %}
    {% for name in dedup_merge._count_names() %}
        {% do parts.append(name ~ '=' ~ counts[name]) %}
    {% endfor %}
    {{ return(parts | join(' ')) }}
{% endmacro %}


{% macro _set_result_line(run) %}
    {% set counts = run.counts %}
    {% do store_raw_result(
        'main',
        message=('PLAN ' if run.is_dry else '') ~ dedup_merge._counts_line(counts),
        code='PLAN' if run.is_dry else 'MERGE',
        rows_affected=counts.inserted + counts.updated + counts.restored + counts.deleted
    ) %}
{% endmacro %}
