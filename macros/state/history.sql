{#- The change log and the planned group sizes: what explain, undo and the delta tests read. -#}

{% macro _change_log_names() %}
    {{ return(['_dedup_format_version', '_dedup_run_number', '_dedup_run_at', '_dedup_action', '_dedup_cause', '_dedup_image']) }}
{% endmacro %}


{#- Keeps the changed keys' rows as `rows` has them or, without it, as the change set does. -#}
{% macro _keep_images(run, image, rows=none, condition='true') %}
    {% set has_image = dedup_merge._leads_to('update') ~ ' or ' ~ dedup_merge._leads_to('delete' if image == 'before' else 'insert') %}
    {% set changes = '(select * from ' ~ run.changes ~ ' as changes where (' ~ has_image ~ ') and ' ~ condition ~ ')' %}
    {% set images -%}
        (
            select changes.action, changes.cause, {{ dedup_merge._list(run.columns, 'imaged.{slot}') }}
            from {{ changes }} as changes
            {{ dedup_merge._lookup_join(run, rows, 'imaged', 'changes') }}
            where imaged.found
        )
    {%- endset %}
    {% set own = (dedup_merge._bookkeeping(run).values() | list) + ['action', "nullif(cause, '')", dedup_merge._typed_literal(image, 'varchar')] %}
    {% do dedup_merge._append_state(run, 'changes', dict(zip(dedup_merge._change_log_names(), own)), run.columns, images if rows else changes) %}
{% endmacro %}


{% macro _change_log_fits(run) %}
    {% set kept = dedup_merge._state_columns(run, 'changes') | rejectattr('name', 'in', dedup_merge._change_log_names()) %}
    {{ return(run.settings.change_log_runs and not dedup_merge._each(kept, '{name} {type}') | reject('in', dedup_merge._each(run.columns, '{name} {type}')) | list) }}
{% endmacro %}


{#- The kept rows under the table's slots and types. A column added since is NULL. -#}
{% macro _kept_images(run, condition) -%}
    {%- set kept = dedup_merge._state_columns(run, 'changes') %}
    {%- set types = dict(zip(dedup_merge._names(kept), kept | map(attribute='type'))) -%}
    (
        select
        {%- for column in run.columns %}
            {{ dedup_merge._converted_sql(column.quoted, types.get(column.name), column.type) }}{{ column.collate }} as {{ column.slot }},
        {%- endfor %}
            {{ dedup_merge._change_log_names() | join(', ') }}, true as found
        from {{ dedup_merge._state_relation(run.target, 'changes') }}
        where {{ condition }}
    )
{%- endmacro %}


{% macro _remember_groups(run) %}
    {% do dedup_merge._append_state(run, 'groups', dict(dedup_merge._bookkeeping(run), live_rows='planned'),
        dedup_merge._numbered('group', run.groups), '(select * from ' ~ run.planned_groups ~ ' where planned > 0)') %}
{% endmacro %}


{% macro _prune_history(run) %}
    {% set log = dedup_merge._state_relation(run.target, 'runs') %}
    {% set kept = dedup_merge._query('select run_number from ' ~ log ~ ' where changes_kept and ' ~ dedup_merge._stands() ~ ' order by 1 desc')
        | map(attribute=0) | map('int') | list %}
    {% set wanted = [run.number] if 'changes' in run.outdated else kept[:run.settings.change_log_runs] %}
    {% set oldest = (wanted + [run.number]) | min %}
    {% if kept and kept | min < oldest %}
        {% do dedup_merge._update_log(run, 'changes_kept = false', 'changes_kept and run_number < ' ~ oldest) %}
        {% do dedup_merge._forget(run, ['changes'], '< ' ~ oldest) %}
    {% endif %}
    {% if run.groups %}
        {#- Undoing the oldest kept run brings back the plan of the run before it. -#}
        {% do dedup_merge._forget(run, ['groups'], '< ' ~ (
            '(select max(run_number) from ' ~ log ~ ' where run_number < ' ~ oldest ~ ' and ' ~ dedup_merge._stands() ~ ')' if kept else oldest
        )) %}
    {% endif %}
{% endmacro %}
