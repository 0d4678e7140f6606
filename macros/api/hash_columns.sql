{#- Stored keys depend on this text: each value as its length, a colon and itself; NULL as a dash. -#}
{% macro hash_columns(columns, normalize=false) %}
    {% set subject = model.name if model is defined else 'hash_columns' %}
    {% set normalizes = dedup_merge._read_boolean(subject, "hash_columns' normalize", normalize) %}
    {% set varchar = dedup_merge._seam('_dialect')().varchar %}
    {% set blanks = "' ' || chr(9) || chr(10) || chr(13)" %}
    {% set parts = [] %}
    {% for value in dedup_merge._read_expressions(subject, "hash_columns' columns", columns) %}
        {% set text = dedup_merge._cast(value, varchar) %}
        {% set text = 'lower(ltrim(rtrim({0}, {1}), {1}))'.format(text, blanks) if normalizes else text %}
        {% do parts.append("coalesce(cast(length({0}) as {1}) || ':' || {0}, '-')".format(text, varchar)) %}
    {% endfor %}
    {{ return(dedup_merge._seam('_md5_sql')(parts | join(' || '))) }}
{% endmacro %}
