{% macro explain(model=none, key=none) %}
    {% do dedup_merge._reject_leading_zeros('dedup_merge.explain') %}
    {% set run, layout = dedup_merge._open_model('explain', model, writes=false) %}
    {% set values = dedup_merge._read_key(run, layout.key, key) %}
    {% set is_key = dedup_merge._is_key_sql(run, layout.key, values) %}
    {% set keeps_changes = 'changes' in run.session.state %}
    {% set row = dedup_merge._explain_row(run, layout, is_key) %}
    {% set changed = dedup_merge._explain_changes(run, layout, is_key) if keeps_changes else [] %}
    {% set delete = dedup_merge._explain_delete(run, layout, is_key) %}
    {% set timeline = dedup_merge._explain_timeline(run, layout, is_key) if dedup_merge._has_history(run) else [] %}
    {% set withheld = dedup_merge._explain_withheld(run, layout, values, is_key) %}
    {% set memory = withheld + delete + dedup_merge._explain_repairs(run, layout, is_key) + timeline %}

    {% set no_row = 'No row is stored for this key.' if changed or memory
        else 'No row is stored for this key, and nothing is remembered of it.' %}
    {% set no_changes = 'No kept run changed it.' if keeps_changes
        else 'No changes are kept: set dedup_change_log_runs to see what each run did to a row.' %}
    {% set lines = (row or [no_row]) + (changed or [no_changes]) + memory %}
    {% do dedup_merge._say(run.name, dedup_merge._show_key(layout.key, values), lines) %}
{% endmacro %}


{% macro _explain_row(run, layout, is_key) %}
    {% set source = dedup_merge._table_rows(run, layout.columns) ~ ' as stored where ' ~ is_key %}
    {% set rows = dedup_merge._sample(run, dedup_merge._shown_sql(layout.columns, 'stored'), source, [], 5) %}
    {% if not rows %}
        {{ return([]) }}
    {% endif %}
    {% set table = [] %}
    {% for column in layout.columns %}
        {% set cells = [' ', column.name] %}
        {% for value in rows | map(attribute=loop.index0) %}
            {% do cells.append(dedup_merge._show_value(value)) %}
        {% endfor %}
        {% do table.append(cells) %}
    {% endfor %}
    {% set is_tombstone = layout.deleted_at and rows[0][layout.columns.index(layout.deleted_at)] is not none %}
    {{ return(['Stored row (' ~ ('tombstone' if is_tombstone else 'live') ~ '):'] + dedup_merge._aligned(table)) }}
{% endmacro %}


{% macro _explain_changes(run, layout, is_key) %}
    {% set values = dedup_merge._without(layout.columns, layout.key) %}
    {% set columns = values | rejectattr('name', 'equalto', layout.shape.changed_at) | list %}
    {% set time = dedup_merge._shown_time_sql(run, '_dedup_run_at') %}
    {% set own = ['_dedup_run_number', time, '_dedup_action', '_dedup_cause', '_dedup_image'] %}
    {% set source = dedup_merge._kept_images(run, layout) ~ ' as images where ' ~ is_key %}
    {% set shown = own + dedup_merge._shown_sql(columns, 'images') %}
    {% set lines = [] %}
    {% for number, images in dedup_merge._sample(run, shown, source, ['_dedup_run_number desc'], 40) | groupby(0) %}
        {% set sides = dict.fromkeys(['before', 'after'], [none] * columns | length) %}
        {% for image in images %}
            {% do sides.update({image[4]: image[5:]}) %}
        {% endfor %}
        {% set time, action, cause = images[0][1:4] %}
        {% set story = dedup_merge._explain_update(layout, columns, sides.before, sides.after) if action == 'updated'
            else {'advanced': 'only its version moved on'}.get(action, action) ~ dedup_merge._explain_cause(cause) %}
        {% do lines.append('Run ' ~ number ~ ' at ' ~ time ~ ': ' ~ story) %}
        {% do lines.extend(dedup_merge._show_differences(columns, sides.before, sides.after)) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro _explain_cause(cause) %}
    {{ return({
        'marker': ' by a delete marker',
        'absence': ', since it was absent from the batch',
        'expiry': ', since it expired'
    }.get(cause, '')) }}
{% endmacro %}


{% macro _explain_update(layout, columns, old, new) %}
    {% if not layout.recency %}
        {{ return('updated; without dedup_recency the later batch wins') }}
    {% endif %}
    {% for column, before, after in zip(columns, old, new) if column in layout.recency and before != after %}
        {{ return('updated by a newer version') }}
    {% endfor %}
    {{ return('updated by a correction: the batch had the same version with other values') }}
{% endmacro %}


{% macro _explain_delete(run, layout, is_key) %}
    {% if 'deletes' in run.session.state %}
        {% set shown = ['run_number'] + dedup_merge._shown_sql(layout.recency, 'deletes') %}
        {% set source = dedup_merge._all_remembered_deletes(run, layout) ~ ' as deletes where ' ~ is_key %}
        {% for row in dedup_merge._sample(run, shown, source, ['run_number desc'], 1) %}
            {% set version = dedup_merge._show_key(layout.recency, row[1:]) %}
            {{ return(['Remembered delete, from run %s: a row not newer than %s is stale.' % (row[0], version)]) }}
        {% endfor %}
    {% endif %}
    {{ return([]) }}
{% endmacro %}


{#- Rows that were kept under another key cannot be found by this one. -#}
{% macro _explain_repairs(run, layout, is_key) %}
    {% set columns = dedup_merge._state_columns(run, 'repaired') if 'repaired' in run.session.state else [] %}
    {% set held = dedup_merge._each(columns, '{name} {family}') %}
    {% if dedup_merge._each(layout.key, '{name} {family}') | reject('in', held) | list %}
        {{ return([]) }}
    {% endif %}
    {% set rows = dedup_merge._in_slots('repaired', layout.key, dedup_merge._state(run, 'repaired')) %}
    {% set count = dedup_merge._count(run, 'repaired rows', rows, is_key) %}
    {% set removed = 'A repair removed ' ~ dedup_merge._counted(count, 'other row') %}
    {{ return([removed ~ ' of this key, kept in dedup_merge.repaired().'] if count else []) }}
{% endmacro %}


{#- The key's latest intervals, with the columns that differ among them. -#}
{% macro _explain_timeline(run, layout, is_key) %}
    {% set history = dedup_merge._open_history(run, layout) %}
    {% set columns = dedup_merge._without(history.columns, layout.key) %}
    {% set time = dedup_merge._shown_time_sql %}
    {% set own = ['count(*) over ()', time(run, 'valid_from'), time(run, 'valid_to'), 'ended_by'] %}
    {% set source = dedup_merge._held_intervals(layout, history) ~ ' as intervals where ' ~ is_key %}
    {% set shown = own + dedup_merge._shown_sql(columns, 'intervals') %}
    {% set rows = dedup_merge._sample(run, shown, source, ['position_in_key desc'], 40) | reverse | list %}
    {% if not rows %}
        {{ return([]) }}
    {% endif %}
    {% set table = [[' ', 'from', 'to', 'ended by']] %}
    {% for row in rows %}
        {% do table.append([' ', row[1], row[2] or '', row[3] or '']) %}
    {% endfor %}
    {% for column in columns %}
        {% set values = rows | map(attribute=loop.index0 + own | length) | list %}
        {% for cells, value in zip(table, [column.name] + values) if values | reject('equalto', values[0]) | list
            or rows | length == 1 %}
            {% do cells.append(dedup_merge._show_value(value)) %}
        {% endfor %}
    {% endfor %}
    {% set total = rows[0][0] | int %}
    {% set part = ', the last %d of %d intervals' % (rows | length, total) if total > rows | length else '' %}
    {{ return(['History' ~ part ~ ':'] + dedup_merge._aligned(table)) }}
{% endmacro %}
