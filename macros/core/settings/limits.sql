{#- The counts of a result line, and the bounds that can be set on a figure. -#}


{% macro _count_names() %}
    {{ return(['inserted', 'updated', 'restored', 'deleted', 'unchanged', 'stale', 'duplicates']) }}
{% endmacro %}


{#- With the counts that a result line has only under a feature. -#}
{% macro _all_count_names() %}
    {{ return(dedup_merge._count_names() + dedup_merge._features() | map(attribute='counts') | sum(start=[])) }}
{% endmacro %}


{% macro _read_bounds(subject, option, given) %}
    {% set bounds = {} %}
    {% for name, bound in given.items() if name != 'sql' %}
        {% set lowest = 0 if 'fraction' in name else none %}
        {% do bounds.update({name: dedup_merge._read_number(subject, option ~ '.' ~ name, bound, lowest)}) %}
    {% endfor %}
    {% if 'min' in bounds and 'max' in bounds and bounds.min > bounds.max %}
        {% do dedup_merge._fail(subject,
            option ~ ' has min ' ~ bounds.min ~ ' above max ' ~ bounds.max ~ ', so nothing could pass.') %}
    {% endif %}
    {{ return(bounds) }}
{% endmacro %}


{% macro _read_limits(subject, option, value) %}
    {% set limits = {} %}
    {% set counts, kinds = dedup_merge._all_count_names(), ['min', 'max', 'max_fraction'] %}
    {% for count, given in dedup_merge._read_mapping(subject, option, value, '{deleted: {max: 500}}', counts).items() %}
        {% set label = option ~ '.' ~ count %}
        {% set bounds = dedup_merge._read_mapping(subject, label, given, '{max: 500}', kinds) %}
        {% do limits.update({count: dedup_merge._read_bounds(subject, label, bounds)}) %}
    {% endfor %}
    {{ return(limits) }}
{% endmacro %}
