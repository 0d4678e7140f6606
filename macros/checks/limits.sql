{#- How a figure breaks its bounds, in words, or none. Fractions are of `base`. -#}
{% macro _breach(figure, bounds, base=0) %}
    {% if figure != figure and ('min' in bounds or 'max' in bounds) %}
        {{ return('which is not a number') }}
    {% elif 'min' in bounds and figure < bounds.min %}
        {{ return('below its min of ' ~ bounds.min) }}
    {% elif 'max' in bounds and figure > bounds.max %}
        {{ return('above its max of ' ~ bounds.max) }}
    {% elif 'max_fraction' in bounds and figure and (not base or figure / base > bounds.max_fraction) %}
        {{ return('above its max_fraction of ' ~ bounds.max_fraction ~ ' of the ' ~ base ~ ' live rows before') }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{% macro _check_limits(run) %}
    {% set actions = {'deleted': "'deleted', 'tombstoned'", 'inserted': "'inserted'", 'updated': "'updated'", 'restored': "'restored'"} %}
    {% for name, bounds in run.settings.limits.items() %}
        {% set breach = dedup_merge._breach(run.counts[name], bounds, run.live_before) %}
        {% if breach %}
            {% do run.findings.append({
                'problem': 'dedup_limits: ' ~ name ~ ' is ' ~ run.counts[name] ~ ', ' ~ breach ~ '.',
                'details': ([dedup_merge._example_keys(run.key, run.changes, 'action in (' ~ actions[name] ~ ')')] if name in actions and run.counts[name] else [])
                    + ['If the batch is right, run once with ' ~ dedup_merge._force_hint(run) ~ dedup_merge._forced_removals(run)]
            }) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
