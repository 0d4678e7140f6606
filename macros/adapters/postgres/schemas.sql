{#- IF NOT EXISTS asks for the right to create a schema even if it exists, and does not see one that another run is
    creating. This waits for that run's commit. -#}
{% macro postgres___create_schema(run, schema) %}
    {% set creating %}
        begin
            if {{ dedup_merge._postgres_schema_oid(schema) }} is null then
                create schema {{ schema.include(database=false) }};
            end if;
        exception when duplicate_schema or unique_violation then
            null;
        end
    {% endset %}
    {% do dedup_merge._execute(run, 'create the schema', dedup_merge._postgres_block_sql(creating)) %}
{% endmacro %}


{% macro postgres___move_table(run, table, moved) %}
    {% do dedup_merge._alter(run, table, 'set schema ' ~ moved.include(database=false, identifier=false)) %}
{% endmacro %}
