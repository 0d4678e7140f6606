{#- A rule that holds much of a batch is likelier to be wrong than the rows. `rows` are all that would be held. -#}
{% macro _check_quarantine_brake(run, layout, rows, newly_held, sent) %}
    {% set settings = run.settings %}
    {% if not dedup_merge._brakes(newly_held, sent) or settings.is_partial or settings.limits.get('quarantined') %}
        {{ return([]) }}
    {% endif %}
    {% set share = "%d of the batch's %d rows (%s)" % (newly_held, sent, dedup_merge._percent(newly_held / sent)) %}
    {% set new = dedup_merge._subset('newly_held', rows, 'former_rules is null') %}
    {{ return([dedup_merge._new_finding('dedup_quarantine_when would newly hold ' ~ share ~ '.', [
        dedup_merge._example_held_rows(run, layout, new, 'rules'),
        'Check the rules and the source. To allow for that many, set a limit on quarantined in dedup_limits.'
    ], guard='quarantine', effect='That holds these rows, and loads the others.')]) }}
{% endmacro %}


{#- Keys, each with the rules that its row breaks, which the rows have under this `name`. -#}
{% macro _example_held_rows(run, layout, rows, name) %}
    {% set shown = [name] + dedup_merge._shown_sql(layout.key, 'example') %}
    {% set order = dedup_merge._seam('_value_order_sql')(layout.key, 'example') + [name] %}
    {% set examples = [] %}
    {% for row in dedup_merge._sample(run, shown, rows ~ ' as example', order, 5) %}
        {% do examples.append(dedup_merge._show_key(layout.key, row[1:]) ~ ' by ' ~ row[0]) %}
    {% endfor %}
    {{ return('For example: ' ~ examples | unique | join('; ')) }}
{% endmacro %}


{% macro _describe_held_rows(run, plan) %}
    {% if not plan.candidates.withheld %}
        {{ return([]) }}
    {% endif %}
    {% set held = dedup_merge._subset('held', plan.candidates.with_withheld, dedup_merge._is_held_sql()) %}
    {% set examples = dedup_merge._example_held_rows(run, plan.layout, held, 'broken_rules') %}
    {{ return(['held in quarantine: ' ~ plan.candidates.withheld, '  ' ~ examples]) }}
{% endmacro %}


{% macro _explain_held_rows(run, layout, is_key, key_values) %}
    {% set existing = dedup_merge._held_columns(run) %}
    {% set columns = dedup_merge._without(existing, layout.key) %}
    {% set others = [] %}
    {% for column in columns %}
        {% do others.append(dict(column, slot='q' ~ column.slot)) %}
    {% endfor %}
    {% set times = [dedup_merge._shown_time_sql(run, 'first_seen'), dedup_merge._shown_time_sql(run, 'last_seen')] %}
    {% set shown = ['count(*) over ()', 'rules'] + times + dedup_merge._shown_sql(others, 'held') %}
    {% set source = dedup_merge._held_rows(run, layout.key + others, existing) ~ ' as held where ' ~ is_key %}
    {% set lines = [] %}
    {% for row in dedup_merge._sample(run, shown, source, ['last_seen desc', 'first_seen desc'], 5) %}
        {% do lines.append('Held in quarantine by %s; first seen at %s, last at %s:' % row[1:4]) %}
        {% do lines.append('    ' ~ dedup_merge._show_key(others, row[4:])) %}
        {% if loop.last and row[0] > loop.index %}
            {% do lines.append('dedup_merge.quarantine() has all %d of its held rows.' % row[0]) %}
        {% endif %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}
