{% macro _explain_changes(run, layout, is_key, key_values) %}
    {% set values = dedup_merge._without(layout.columns, layout.key) %}
    {% set columns = values | rejectattr('name', 'equalto', layout.shape.changed_at) | list %}
    {% set time = dedup_merge._shown_time_sql(run, '_dedup_run_at') %}
    {% set own = ['_dedup_run_number', time, '_dedup_action', '_dedup_cause', '_dedup_image'] %}
    {% set source = dedup_merge._kept_images(run, layout) ~ ' as images where ' ~ is_key %}
    {% set shown = own + dedup_merge._shown_sql(columns, 'images') %}
    {% set causes = {
        'marker': ' by a delete marker',
        'absence': ', since it was absent from the batch',
        'expiry': ', since it expired'
    } %}
    {% set lines = [] %}
    {% for number, images in dedup_merge._sample(run, shown, source, ['_dedup_run_number desc'], 40) | groupby('0') %}
        {% set sides = dict.fromkeys(['before', 'after'], [none] * columns | length) %}
        {% for image in images %}
            {% do sides.update({image[4]: image[5:]}) %}
        {% endfor %}
        {% set time, action, cause = images[0][1:4] %}
        {% set story = dedup_merge._explain_update(layout, columns, sides.before, sides.after) if action == 'updated'
            else {'advanced': 'only its version moved on'}.get(action, action) ~ causes.get(cause, '') %}
        {% do lines.append('Run ' ~ number ~ ' at ' ~ time ~ ': ' ~ story) %}
        {% do lines.extend(dedup_merge._show_differences(columns, sides.before, sides.after)) %}
    {% endfor %}
    {{ return(lines) }}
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
