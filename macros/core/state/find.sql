{#- Returns the run with what the catalog and the run log say. It asks the database, not dbt's cache: another process
    may have built the table while this one waited. -#}
{% macro _read_state(run) %}
    {% set run = dedup_merge._find_state(run) %}
    {{ return(dict(run, past=dedup_merge._read_log(run))) }}
{% endmacro %}


{% macro _find_state(run) %}
    {% set suffixes = run.state_tables | list %}
    {% for suffix in suffixes | list if not run.dialect.commits_as_one %}
        {% do suffixes.append('old_' ~ suffix) %}
    {% endfor %}
    {% set note = [] if run.dialect.commits_as_one else ['renaming'] %}
    {% set found = dedup_merge._seam('_find_relations')(run, suffixes + note) %}
    {% if 'renaming' in found.suffixes and run.session.step != 'rename' %}
        {% do dedup_merge._reject_unfinished_rename(run) %}
    {% endif %}
    {% do run.session.update(state=found.suffixes | list, state_of=none) %}
    {% set is_apart = found.apart if found.suffixes else run.settings.get('state_in') == 'own_schema' %}
    {% do run.session.update(home='own_schema' if is_apart else 'beside') %}
    {% do run.session.update(homes=dedup_merge._homes_of(run, found) if found.apart else {}) %}
    {{ return(dict(run, found=found)) }}
{% endmacro %}


{#- Returns what the target is, and which of the state tables with these suffixes exist beside it or in the state's own
    schema, as a found record. It need not look there if the run log is beside the table, and is to stay. -#}
{% macro default___find_relations(run, suffixes) %}
    {% set beside = run.session.neighbours or dedup_merge._table_names(run, run.target.schema) %}
    {% do run.session.update(neighbours=none) %}
    {% set stem, name = dedup_merge._side_name(run.target) | lower, run.target.identifier | lower %}
    {% set is_all_beside = stem ~ 'runs' in beside and run.settings.get('state_in') != 'own_schema' %}
    {% set apart = {} if is_all_beside else dedup_merge._table_names(run, dedup_merge._own_schema(run.target)) %}
    {% set found_beside, found_apart = [], [] %}
    {% for suffix in suffixes %}
        {% do found_beside.extend([suffix] if stem ~ suffix in beside else []) %}
        {% do found_apart.extend([suffix] if stem ~ suffix in apart else []) %}
    {% endfor %}
    {% set cached = load_cached_relation(run.target) if name in beside else none %}
    {{ return(dedup_merge._new_found(
        kind=cached.type | string if cached and cached.is_materialized_view else beside.get(name),
        suffixes=found_beside + found_apart,
        apart=found_apart
    )) }}
{% endmacro %}


{#- Whether each is a table or a view, by its name in lower case. -#}
{% macro _table_names(run, schema) %}
    {% set rows = dedup_merge._query(run, 'find tables', dedup_merge._seam('_table_names_sql')(run, schema)) %}
    {{ return(dict(zip(rows | map(attribute=0), rows | map(attribute=1)))) }}
{% endmacro %}


{#- Returns a SELECT of the `name` in lower case and the `kind`, table or view, of what a schema has, if it exists.
    It may leave out what does not start like the model's table or its state. -#}
{% macro default___table_names_sql(run, schema) %}
        select lower(table_name) as name, case when table_type = 'VIEW' then 'view' else 'table' end as kind
        from information_schema.tables
        where lower(table_catalog) = lower({{ dedup_merge._literal(run.target.database) }})
            and lower(table_schema) = lower({{ dedup_merge._literal(schema) }})
{% endmacro %}
