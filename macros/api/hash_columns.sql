{#- Stored keys depend on this text: each value as its length, a colon and itself; NULL as a dash. -#}
{% macro hash_columns(columns, normalize=false) %}
    {% set subject = model.name if model is defined else 'hash_columns' %}
    {% set normalizes = dedup_merge._read_boolean(subject, "hash_columns' normalize", normalize) %}
    {% set varchar = dedup_merge._seam('_dialect')().varchar %}
    {% set blanks = "' ' || chr(9) || chr(10) || chr(13)" %}
    {% set parts = [] %}
    {% for typed in dedup_merge._read_names(subject, "hash_columns' columns", columns) | select %}
        {% for name in dedup_merge._split_names(typed) %}
            {% set text = dedup_merge._cast(dedup_merge._name_or_expression(name), varchar) %}
            {% set text = 'lower(ltrim(rtrim({0}, {1}), {1}))'.format(text, blanks) if normalizes else text %}
            {% do parts.append("coalesce(cast(length({0}) as {1}) || ':' || {0}, '-')".format(text, varchar)) %}
        {% endfor %}
    {% else %}
        {% do dedup_merge._bad_value(subject, "hash_columns' columns", columns, 'a name or a list of names') %}
    {% endfor %}
    {{ return(dedup_merge._seam('_md5_sql')(parts | join(' || '))) }}
{% endmacro %}


{#- Several plain words can only be a name. A name in single quotes would be hashed as a constant. -#}
{% macro _name_or_expression(typed) %}
    {% set name = dedup_merge._unquoted(typed) %}
    {% if modules.re.fullmatch('[\'`]\\w+[\'`]', typed) %}
        {{ return(name) }}
    {% endif %}
    {% set is_expression = modules.re.search('(?i)^(case|not)\\b|\\bis\\b', name) %}
    {% set is_phrase = modules.re.fullmatch('\\w+( +\\w+)+', name) and not is_expression %}
    {{ return(dedup_merge._quote(name) if is_phrase else typed) }}
{% endmacro %}
