{#- It starts with SELECT, so that it can follow the model's own WITH. -#}
{% macro latest_per_key(relation, key, recency=none) %}
    {% if not execute %}
        {{ return('select * from ' ~ relation) }}
    {% elif not key %}
        {% do dedup_merge._bad_value(model.name, "latest_per_key's key", key, 'a name or a list of names') %}
    {% endif %}
    {% set columns = dedup_merge._describe_if_built(dedup_merge._reader(model.name), relation) %}
    {% set place = relation | string %}
    {% set key = dedup_merge._resolve_or_trust(model.name, "latest_per_key's key", key, columns, place) %}
    {% set recency = dedup_merge._resolve_or_trust(model.name, "latest_per_key's recency", recency, columns, place) %}
    {% if not columns %}
        {{ return(dedup_merge._seam('_first_of_each_key_sql')(
            '(select * from ' ~ relation ~ ')',
            dedup_merge._list(key, 'candidate.{quoted}'),
            dedup_merge._version_order(recency, 'latest', 'quoted')
        )) }}
    {% endif %}

    {% set precedence = dedup_merge._version_order(recency, 'latest') %}
    {% set others = dedup_merge._uncompared(columns, key, recency) %}
    {% set rows = dedup_merge._in_slots('rows', columns, dedup_merge._verbatim(relation)) %}
    {% set ranking = dedup_merge._ranked_sql(key, precedence, [], others, rows) %}
    {% set head = 'select ' ~ dedup_merge._list(columns, '{slot} as {quoted}') ~ '\nfrom (' %}
    {{ return([head, dedup_merge._readable(ranking, indent=4), ') as ranked', 'where place = 1'] | join('\n')) }}
{% endmacro %}
