{#- The change log, which explain and undo read. -#}

{% macro _change_log_names() %}
    {{ return([
        '_dedup_format_version', '_dedup_run_number', '_dedup_run_at', '_dedup_action', '_dedup_cause', '_dedup_image'
    ]) }}
{% endmacro %}


{% macro _change_log_columns(dialect) %}
    {% set types = [dialect.integer, dialect.bigint, dialect.timestamptz] + [dialect.varchar] * 3 %}
    {{ return(dict(zip(dedup_merge._change_log_names(), types))) }}
{% endmacro %}


{% macro _change_columns(layout) %}
    {{ return(layout.columns) }}
{% endmacro %}


{% macro _changes_are_outdated(run, layout) %}
    {{ return(layout.resettled or layout.dropped or not run.settings.change_log_runs) }}
{% endmacro %}


{#- All that can be kept ahead of the write. An atomic run reads the rows after it back instead. -#}
{% macro _log_planned_changes(run, layout, changes, outcome) %}
    {% if outcome.keeps_changes and not run.is_fresh %}
        {% set rows = changes.copied
            or dedup_merge._within(changes.bounds, dedup_merge._table_rows(run, layout.columns)) %}
        {% do dedup_merge._keep_images(run, layout, changes, 'before', rows) %}
    {% endif %}
    {% if outcome.keeps_changes and not run.is_atomic %}
        {% do dedup_merge._keep_images(run, layout, changes, 'after') %}
    {% endif %}
    {% set has_new_columns = layout.columns | selectattr('is_new') | list %}
    {% set is_current = dedup_merge._has_state(run, layout, 'changes') and not has_new_columns %}
    {% if not outcome.keeps_changes and not is_current %}
        {#- No rows, but the columns, for the models that read it. -#}
        {% do dedup_merge._keep_images(run, layout, changes, 'after', condition='false') %}
    {% endif %}
{% endmacro %}


{#- Reads the rows back, so that defaults and triggers are in the picture. A chunked run has kept them as planned,
    and needs to only if the database makes up values. -#}
{% macro _log_written_changes(run, layout, changes) %}
    {% set made_up = dedup_merge._without(layout.columns, dedup_merge._insertable(layout.sent) + layout.added) %}
    {% set are_outdated = run.is_chunked and made_up %}
    {% if are_outdated %}
        {% set is_planned = "_dedup_image = 'after' and _dedup_run_number = " ~ run.past.number %}
        {% do dedup_merge._delete_rows(run, 'forget changes', dedup_merge._state(run, 'changes'), is_planned) %}
    {% endif %}
    {% if run.is_atomic or are_outdated %}
        {% do dedup_merge._keep_images(run, layout, changes, 'after', dedup_merge._table_rows(run, layout.columns)) %}
    {% endif %}
{% endmacro %}


{#- Keeps the changed keys' rows, `before` or `after`, as `rows` has them or, without it, as the change set does. -#}
{% macro _keep_images(run, layout, changes, image, rows=none, condition=none) %}
    {% set has_image = dedup_merge._leads_to(['update', 'delete' if image == 'before' else 'insert']) %}
    {% set changed = dedup_merge._subset('changed', changes.rows, dedup_merge._all([has_image, condition])) %}
    {% set select %}
        select changes.action, changes.cause, {{ dedup_merge._list(layout.columns, 'imaged.{slot}') }}
        from {{ changed }} as changes
        {{ dedup_merge._lookup_join(changes.match, rows, 'imaged', 'changes') }}
        where imaged.found
    {% endset %}
    {% set images = dedup_merge._cte('images', select) if rows else changed %}
    {% do dedup_merge._append_state(run, 'changes', layout.columns, images, {
        'action': 'action',
        'cause': "nullif(cause, '')",
        'image': dedup_merge._typed_literal(image, run.dialect.varchar)
    }) %}
{% endmacro %}


{#- The kept rows under the table's slots and types. A column added since is NULL. -#}
{% macro _kept_images(run, layout, condition=none) %}
    {% set kept = dedup_merge._state_columns(run, 'changes') %}
    {% set types = dict(zip(dedup_merge._names(kept), kept | map(attribute='type'))) %}
    {% set select %}
        select
            {% for column in layout.columns %}
            {% set value = dedup_merge._converted_sql(column.quoted, types.get(column.name), column.type) %}
            {{ value }}{{ column.collate }} as {{ column.slot }},
            {% endfor %}
            {{ dedup_merge._change_log_names() | join(', ') }},
            true as found
        from {{ dedup_merge._state(run, 'changes') }}
        {{ dedup_merge._where(condition) }}
    {% endset %}
    {{ return(dedup_merge._cte('images', select)) }}
{% endmacro %}


{#- The numbers of the runs that can be undone, newest first. -#}
{% macro _kept_runs(run) %}
    {% set log, stands = dedup_merge._state(run, 'runs'), dedup_merge._stands() %}
    {% set listing = 'select run_number from ' ~ log ~ ' where changes_kept and ' ~ stands ~ ' order by 1 desc' %}
    {{ return(dedup_merge._query(run, 'list kept runs', listing) | map('first') | map('int') | list) }}
{% endmacro %}


{#- Lets go of the changes and the planned groups that no undo can need any more. -#}
{% macro _prune_changes(run, layout) %}
    {% set log, stands = dedup_merge._state(run, 'runs'), dedup_merge._stands() %}
    {% set kept = dedup_merge._kept_runs(run) %}
    {% set wanted = [] if 'changes' in layout.outdated else kept[:run.settings.change_log_runs] %}
    {% set oldest = (wanted + [run.past.number]) | min %}
    {% if kept and kept | min < oldest %}
        {% do dedup_merge._update_log(run, 'changes_kept = false', 'changes_kept and run_number < ' ~ oldest) %}
        {% do dedup_merge._forget(run, ['changes'], '< ' ~ oldest) %}
    {% endif %}
    {% if layout.groups %}
        {#- Undoing the oldest kept run brings back the plan of the run before it. -#}
        {% set is_earlier = 'run_number < ' ~ oldest ~ ' and ' ~ stands %}
        {% set before = '(select max(run_number) from ' ~ log ~ ' where ' ~ is_earlier ~ ')' %}
        {% do dedup_merge._forget(run, ['groups'], '< ' ~ (before if kept else oldest)) %}
    {% endif %}
{% endmacro %}
