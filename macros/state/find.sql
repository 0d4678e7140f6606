{#- Returns the run with what the catalog and the run log say. It asks the database, not dbt's cache: another process
    may have built the table while this one waited. -#}
{% macro _read_state(run) %}
    {% set run = dedup_merge._find_state(run) %}
    {{ return(dict(run, past=dedup_merge._read_log(run))) }}
{% endmacro %}


{% macro _find_state(run) %}
    {% set suffixes = dedup_merge._state_tables() | list %}
    {% for suffix in suffixes | list if not run.dialect.commits_as_one %}
        {% do suffixes.append('old_' ~ suffix) %}
    {% endfor %}
    {% set found = dedup_merge._seam('_find_relations')(run, suffixes) %}
    {% do run.session.update(state=found.suffixes | list) %}
    {{ return(dict(run, found=found)) }}
{% endmacro %}


{#- Returns what the target is, and which of the side tables with these suffixes exist, as a found record. -#}
{% macro default___find_relations(run, suffixes) %}
    {% set finding %}
        select lower(table_name) as name
        from information_schema.tables
        where lower(table_catalog) = lower({{ dedup_merge._literal(run.target.database) }})
            and lower(table_schema) = lower({{ dedup_merge._literal(run.target.schema) }})
    {% endset %}
    {% set names = dedup_merge._query(run, 'find tables', finding) | map(attribute='name') | list %}
    {{ return(dedup_merge._found_among(run, suffixes, names)) }}
{% endmacro %}


{#- The same from the names in the schema, in lower case. -#}
{% macro _found_among(run, suffixes, names) %}
    {% set stem = dedup_merge._side_name(run.target) | lower %}
    {% set existing = [] %}
    {% for suffix in suffixes if stem ~ suffix in names %}
        {% do existing.append(suffix) %}
    {% endfor %}
    {% set cached = load_cached_relation(run.target) %}
    {% set kind = cached.type | string if cached and not cached.is_table else 'table' %}
    {% set exists = run.target.identifier | lower in names %}
    {{ return(dedup_merge._new_found(kind=kind if exists else none, suffixes=existing)) }}
{% endmacro %}
