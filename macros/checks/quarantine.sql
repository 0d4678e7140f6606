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
