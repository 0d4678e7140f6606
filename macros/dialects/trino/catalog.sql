{#- The names in the model's schema that start like its own or its state's. -#}
{% macro _trino_neighbours(run) %}
    {% set prefix = modules.re.match('[ -~]{0,30}', run.target.identifier | lower).group(0) %}
    {% set pattern = dedup_merge._literal(modules.re.sub('[^a-z0-9]', '_', prefix) ~ '%') %}
    {% set listing = 'show tables from ' ~ run.target.without_identifier() ~ ' like ' ~ pattern %}
    {{ return(dedup_merge._query(run, 'find tables', listing) | map('first') | list) }}
{% endmacro %}


{% macro trino___find_relations(run, suffixes) %}
    {% set names = run.session.neighbours or dedup_merge._trino_neighbours(run) %}
    {% do run.session.update(neighbours=none) %}
    {{ return(dedup_merge._found_among(run, suffixes, names)) }}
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
    {{ return(dedup_merge._has_rows(run, 'look for the write', dedup_merge._trino_writes(run), is_ours)) }}
{% endmacro %}
