{#- What the protocol asks of Trino. -#}


{#- The token is in two pieces here, so that the question does not find itself. -#}
{% macro trino___is_active_sql(run, token, quiet_seconds) -%}
        exists (
            select 1
            from system.runtime.queries
            where strpos(query, 'tmp_' || '{{ token }}') > 0
                and (
                    state not in ('FINISHED', 'FAILED')
                    or "end" > current_timestamp - interval '{{ quiet_seconds }}' second
                )
        )
{%- endmacro %}


{#- Compaction rewrites files but no row, so its snapshots do not count. -#}
{% macro _trino_writes_sql(run) %}
    {% set snapshots = dedup_merge._quote(run.target.identifier ~ '$snapshots') %}
    {{ return("from %s.%s where operation <> 'replace'" % (run.target.without_identifier(), snapshots)) }}
{% endmacro %}


{% macro _trino_snapshot_time_sql() %}
    {{ return('cast(to_unixtime(committed_at) * 1000 as bigint)') }}
{% endmacro %}


{% macro trino___table_version_sql(run) %}
    {% set version = dedup_merge._trino_snapshot_time_sql() %}
    {{ return('select coalesce(max(' ~ version ~ '), 0) ' ~ dedup_merge._trino_writes_sql(run)) }}
{% endmacro %}


{% macro trino___was_written_sql(run, after, rows) -%}
        exists (
            select 1
            {{ dedup_merge._trino_writes_sql(run) }}
                and {{ dedup_merge._trino_snapshot_time_sql() }} > {{ after or 0 }}
                and cast(coalesce(element_at(summary, 'added-records'), '0') as bigint) = {{ rows }}
        )
{%- endmacro %}


{% macro trino___or_raise_sql(run, condition, message) %}
    {{ return('if(%s, true, cast(fail(%s) as boolean))' % (condition, dedup_merge._literal(message))) }}
{% endmacro %}
