{#- The names in a schema that start like the model's own or its state's. A missing schema has none. -#}
{% macro _trino_neighbours(run, schema=run.target.schema) %}
    {% set prefix = modules.re.match('[ -~]{0,30}', run.target.identifier | lower).group(0) %}
    {% set listing %}
        select table_name
        from {{ dedup_merge._quote(run.target.database) }}.information_schema.tables
        where table_schema = {{ dedup_merge._literal(schema | lower) }}
            and table_name like {{ dedup_merge._literal(modules.re.sub('[^a-z0-9]', '_', prefix) ~ '%') }}
    {% endset %}
    {{ return(dedup_merge._query(run, 'find tables', listing) | map('first') | list) }}
{% endmacro %}


{% macro trino___find_relations(run, suffixes) %}
    {% set beside = run.session.neighbours or dedup_merge._trino_neighbours(run) %}
    {% do run.session.update(neighbours=none) %}
    {% set has_log = dedup_merge._side_name(run.target, 'runs') | lower in beside %}
    {% set is_all_beside = has_log and run.settings.get('state_in') != 'own_schema' %}
    {% set apart = [] if is_all_beside else dedup_merge._trino_neighbours(run, dedup_merge._own_schema(run.target)) %}
    {{ return(dedup_merge._found_among(run, suffixes, beside, apart)) }}
{% endmacro %}


{% macro trino___viewed_table(run) %}
    {% set views = dedup_merge._quote(run.target.database) ~ '.information_schema.views' %}
    {{ return(dedup_merge._viewed_table_in(run, views)) }}
{% endmacro %}


{#- IF NOT EXISTS asks for the right to create a schema even if it exists. -#}
{% macro trino___create_schema(run, schema) %}
    {% set schemas = dedup_merge._quote(schema.database) ~ '.information_schema.schemata' %}
    {% set is_named = 'schema_name = ' ~ dedup_merge._literal(schema.schema | lower) %}
    {% if not dedup_merge._finds_rows(run, 'look for the schema', schemas, is_named) %}
        {% do dedup_merge.default___create_schema(run, schema) %}
    {% endif %}
{% endmacro %}


{#- A comment of its own would be a further commit. -#}
{% macro trino___create_commented(run, purpose, head, table, comment, select) %}
    {% set create = head ~ ' ' ~ table ~ ' comment ' ~ dedup_merge._literal(comment) ~ run.side_table_options %}
    {% do dedup_merge._execute(run, purpose, create ~ ' as\n' ~ dedup_merge._readable(select)) %}
{% endmacro %}


{#- Compaction rewrites files but no row, so its snapshots do not count. -#}
{% macro _trino_writes(run) %}
    {% set select %}
        select
            cast(to_unixtime(committed_at) * 1000 as bigint) as version,
            cast(coalesce(element_at(summary, 'added-records'), '0') as bigint) as added
        from {{ run.target.without_identifier() }}.{{ dedup_merge._quote(run.target.identifier ~ '$snapshots') }}
        where operation <> 'replace'
    {% endset %}
    {{ return(dedup_merge._cte('writes', select)) }}
{% endmacro %}


{% macro _trino_version_sql(run) %}
    {{ return('select coalesce(max(version), 0) from ' ~ dedup_merge._trino_writes(run)) }}
{% endmacro %}


{% macro trino___table_version(run) %}
    {{ return(dedup_merge._query(run, 'read the table version', dedup_merge._trino_version_sql(run))[0][0] | int) }}
{% endmacro %}


{% macro trino___was_written(run, after, rows) %}
    {% set is_ours = 'version > ' ~ (after or 0) ~ ' and added = ' ~ rows %}
    {{ return(dedup_merge._finds_rows(run, 'look for the write', dedup_merge._trino_writes(run), is_ours)) }}
{% endmacro %}
