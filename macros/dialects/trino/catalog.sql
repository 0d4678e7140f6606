{#- The names in the model's schema that start like its own or its state's. -#}
{% macro _trino_neighbours(run) %}
    {% set prefix = modules.re.match('[ -~]{0,30}', run.target.identifier | lower).group(0) %}
    {{ return(dedup_merge._query('show tables from ' ~ run.target.without_identifier() ~ " like '" ~ modules.re.sub('[^a-z0-9]', '_', prefix) ~ "%'")
        | map(attribute=0) | list) }}
{% endmacro %}


{% macro trino___find_relations(run, stem) %}
    {% set names = run.pop('neighbours', none) or dedup_merge._trino_neighbours(run) %}
    {% set suffixes = [] %}
    {% for suffix in dedup_merge._state_suffixes() %}
        {% for variant in [suffix, 'old_' ~ suffix] if (stem ~ variant) | lower in names %}
            {% do suffixes.append(variant) %}
        {% endfor %}
    {% endfor %}
    {% set cached = load_cached_relation(run.target) %}
    {% set kind = cached.type | string if cached and not cached.is_table else 'table' %}
    {{ return({'existing': kind if run.target.identifier | lower in names else none, 'suffixes': suffixes}) }}
{% endmacro %}


{% macro trino___described_columns(table) %}
    {% set columns = [] %}
    {% for row in dedup_merge._query('describe ' ~ table) %}
        {% do columns.append([row[0], row[1], none, none, none]) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{#- Compaction rewrites files but no row, so its snapshots do not count. -#}
{% macro _trino_writes(run) -%}
    (
        select
            cast(to_unixtime(committed_at) * 1000 as bigint) as version,
            cast(coalesce(element_at(summary, 'added-records'), '0') as bigint) as added
        from {{ run.target.without_identifier() }}.{{ dedup_merge._quote(run.target.identifier ~ '$snapshots') }}
        where operation <> 'replace'
    ) as writes
{%- endmacro %}


{% macro trino___table_version(run) %}
    {{ return(dedup_merge._query('select coalesce(max(version), 0) from ' ~ dedup_merge._trino_writes(run))[0][0] | int) }}
{% endmacro %}


{% macro trino___was_written(run, write) %}
    {{ return(dedup_merge._query(
        'select 1 from ' ~ dedup_merge._trino_writes(run) ~ ' where version > ' ~ (write.after or 0) ~ ' and added = ' ~ write.rows
    ) | length > 0) }}
{% endmacro %}
