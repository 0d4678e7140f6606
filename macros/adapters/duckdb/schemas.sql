{#- Two transactions that create one schema conflict, and the later cannot see the other's. So the state's own schema
    is committed ahead of the run. -#}
{% macro duckdb___begin(run) %}
    {% if run.settings.get('state_in') == 'own_schema' and not run.is_dry %}
        {% do dedup_merge._duckdb_commit_schema(run, dedup_merge._side_table(run.target, 'runs', 'own_schema')) %}
    {% endif %}
{% endmacro %}


{#- DuckDB has no locks. The threads share dbt's `graph`, so the first to sign there creates the schema, and the others
    wait for it. If it fails, they try for themselves. -#}
{% macro _duckdb_commit_schema(run, table) %}
    {% set schema = table.without_identifier() %}
    {% set creator = graph.setdefault('dedup_merge ' ~ invocation_id ~ schema | lower, run.token) %}
    {% set looking = 'commit; begin; select 1 from duckdb_schemas() where '
        ~ dedup_merge._duckdb_is_in_schema_sql(table) %}
    {% set attempts = 1 if creator == run.token else 1000 %}
    {% for attempt in range(attempts) %}
        {% if dedup_merge._query(run, 'look for the schema', looking) %}
            {{ return(none) }}
        {% endif %}
    {% endfor %}
    {% do dedup_merge.default___create_schema(run, schema) %}
    {% do dedup_merge._execute(run, 'commit the schema', 'commit; begin') %}
{% endmacro %}


{#- Under dbt v2 the threads share nothing but the database. So each that is about to create the schema says so with a
    scratch table, and leaves it to any other that has: the longer, the more of those began before it. -#}
{% macro duckdb___create_schema(run, schema) %}
    {% if not run.dialect.commits_as_one %}
        {% do dedup_merge._scratch(run, 'schema', 'select true as is_wanted') %}
        {% set counting %}
            select count(*) - 1 as others, count(*) filter (right(table_name, 31) < '{{ run.token }}') as older
            from duckdb_tables()
            where suffix(table_name, '_schema') and contains(table_name, '__dedup_tmp_')
        {% endset %}
        {% set rivals = dedup_merge._figures(run, 'look for other threads', counting) %}
        {% set exists = 'select 1 from duckdb_schemas() where ' ~ dedup_merge._duckdb_is_in_schema_sql(schema) %}
        {% for attempt in range(100 * (1 + rivals.older) if rivals.others else 0) %}
            {% if dedup_merge._query(run, 'look for the schema', exists) %}
                {{ return(none) }}
            {% endif %}
        {% endfor %}
    {% endif %}
    {% do dedup_merge.default___create_schema(run, schema) %}
{% endmacro %}


{#- A table cannot change its schema, so it is copied. -#}
{% macro duckdb___move_table(run, table, moved) %}
    {% set copying = 'create table ' ~ moved ~ ' as select * from ' ~ table %}
    {% do dedup_merge._execute(run, 'move', [copying, 'drop table ' ~ table]) %}
{% endmacro %}
