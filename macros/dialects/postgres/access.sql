{#- What follows from who owns, reads and replicates a table. -#}

{% macro _postgres_owns_table(run) %}
    {{ return('' not in run.found.not_owned) }}
{% endmacro %}


{#- A published table takes no update or delete without a replica identity. Keys may hold NULL,
    so outside the run log the whole row serves as one. -#}
{% macro postgres___key_state_table(run, suffix) %}
    {% set key = 'add primary key (run_number)' if suffix == 'runs' else 'replica identity full' %}
    {% do dedup_merge._alter(run, dedup_merge._state(run, suffix), key) %}
{% endmacro %}


{% macro postgres___prepare_state(run) %}
    {% for suffix in run.found.unkeyed if suffix %}
        {% do dedup_merge.postgres___key_state_table(run, suffix) %}
    {% endfor %}
    {% if '' in run.found.unkeyed and run.found.kind == 'table' and dedup_merge._postgres_publishes_changes(run) %}
        {% do dedup_merge._alter(run, run.target, 'replica identity full') %}
        {% set news = 'the table is published and has no primary key, so it gets replica identity full.' %}
        {% do dedup_merge._say(run.name, news) %}
    {% endif %}
{% endmacro %}


{% macro _postgres_publishes_changes(run) %}
    {% set select %}
        select 1
        from pg_publication_tables
        inner join pg_publication on pg_publication_tables.pubname = pg_publication.pubname
        where (pubupdate or pubdelete)
            and schemaname = {{ dedup_merge._literal(run.target.schema) }}
            and tablename = {{ dedup_merge._literal(run.target.identifier) }}
    {% endset %}
    {{ return(dedup_merge._query(run, 'find publications', select) | length > 0) }}
{% endmacro %}


{#- dbt's own query sees only what the current role has granted. -#}
{% macro postgres___privileges_of_others(run, table) %}
    {% set select %}
        select distinct coalesce(rolname::text, 'public'), privilege_type
        from pg_class
        cross join aclexplode(relacl) as granted
        left join pg_roles on granted.grantee = pg_roles.oid
        where pg_class.oid = {{ dedup_merge._postgres_oid(table) }} and granted.grantee <> relowner
    {% endset %}
    {{ return(dedup_merge._query(run, 'list privileges', select)) }}
{% endmacro %}


{% macro postgres___revoke_sql(table, grantee, privilege) %}
    {{ return('revoke ' ~ privilege ~ ' on ' ~ table ~ ' from ' ~ dedup_merge._quote(grantee) ~ ' cascade') }}
{% endmacro %}
