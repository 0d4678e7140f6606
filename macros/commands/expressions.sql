{#- An argument of a public macro that lists column names or SQL expressions, as SQL. -#}
{% macro _read_expressions(subject, argument, value) %}
    {% set expressions = [] %}
    {% for typed in dedup_merge._read_names(subject, argument, value) | select %}
        {% for name in dedup_merge._split_names(typed) %}
            {% do expressions.append(dedup_merge._name_or_expression(name)) %}
        {% endfor %}
    {% else %}
        {% do dedup_merge._bad_value(subject, argument, value, 'a name or a list of names') %}
    {% endfor %}
    {{ return(expressions) }}
{% endmacro %}


{#- Several plain words can only be a name. A name in single quotes would be read as a constant. -#}
{% macro _name_or_expression(typed) %}
    {% set name = dedup_merge._unquoted(typed) %}
    {% if dedup_merge._fullmatch('[\'`]\\w+[\'`]', typed) %}
        {{ return(name) }}
    {% endif %}
    {% set is_expression = modules.re.search('(?i)^(case|not)\\b|\\bis\\b', name) %}
    {% set is_phrase = dedup_merge._fullmatch('\\w+( +\\w+)+', name) and not is_expression %}
    {{ return(dedup_merge._quote(name) if is_phrase else typed) }}
{% endmacro %}
