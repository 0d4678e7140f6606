{#- The key's latest intervals, with the columns that differ among them. -#}
{% macro _explain_timeline(run, layout, is_key, key_values) %}
    {% if not layout.shape.timeline %}
        {{ return([]) }}
    {% endif %}
    {% set history = dedup_merge._open_history(run, layout) %}
    {% set columns = dedup_merge._without(history.columns, layout.key) %}
    {% set time = dedup_merge._shown_time_sql %}
    {% set own = ['count(*) over ()', time(run, 'valid_from'), time(run, 'valid_to'), 'ended_by'] %}
    {% set source = dedup_merge._stored_intervals(layout, history) ~ ' as intervals where ' ~ is_key %}
    {% set shown = own + dedup_merge._shown_sql(columns, 'intervals') %}
    {% set rows = dedup_merge._sample(run, shown, source, ['ordinal desc'], 40) | reverse | list %}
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
