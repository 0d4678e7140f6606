{% macro latest_per_key(relation, key, recency=none) -%}
    {%- set subject = model.name %}
    {%- if not execute %}
        {{ return('select * from ' ~ relation) }}
    {%- elif not key %}
        {%- do dedup_merge._bad_value(subject, "latest_per_key's key", key, 'a name or a list of names') %}
    {%- endif %}
    {%- set columns = dedup_merge._describe_if_built(relation) %}
    {%- set key = dedup_merge._resolve_or_trust(subject, "latest_per_key's key", key, columns, relation | string) %}
    {%- set recency = dedup_merge._resolve_or_trust(subject, "latest_per_key's recency", recency, columns, relation | string) %}

    {%- if not columns %}
        {{ return(dedup_merge._seam('_first_of_each_key_sql')(
            '(select * from ' ~ relation ~ ')',
            dedup_merge._list(key, 'candidate.{quoted}'),
            dedup_merge._version_order(recency, 'latest', 'candidate', 'quoted')
        )) }}
    {%- endif %}
    select {{ dedup_merge._list(columns, '{slot} as {quoted}') }}
    from ({{ dedup_merge._ranked_sql(
        key, dedup_merge._version_order(recency, 'latest', 'candidate'), [],
        dedup_merge._uncompared(dedup_merge._without(columns, recency), key, []), dedup_merge._in_slots(columns, relation)
    ) }}) as ranked
    where place = 1
{%- endmacro %}
