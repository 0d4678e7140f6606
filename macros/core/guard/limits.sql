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


{#- Only the counts of written rows have examples: the change set may lack the others. -#}
{% macro _check_limits(run, layout, stored, changes) %}
    {% set findings = [] %}
    {% for name, bounds in run.settings.limits.items() %}
        {% set count = changes.counts.get(name, 0) %}
        {% set breach = dedup_merge._breach(count, bounds, stored.live) %}
        {% if breach %}
            {% set is_counted = dedup_merge._is_action_sql(dedup_merge._actions('count', [name])) %}
            {% set examples = [dedup_merge._example_keys(run, layout.key, changes.rows, is_counted)]
                if count and name in dedup_merge._actions() else [] %}
            {% do findings.append(dedup_merge._new_finding(
                'dedup_limits: ' ~ name ~ ' is ' ~ count ~ ', ' ~ breach ~ '.',
                examples + ['Correct the batch or the limit.'],
                guard='limits',
                effect=dedup_merge._loading_effect(changes)
            )) %}
        {% endif %}
    {% endfor %}
    {{ return(findings) }}
{% endmacro %}


{% macro _loading_effect(changes) %}
    {% set removes = ', which removes ' ~ dedup_merge._counted(changes.counts.deleted, 'row') %}
    {{ return('That loads the batch as it is' ~ (removes if changes.counts.deleted else '') ~ '.') }}
{% endmacro %}
