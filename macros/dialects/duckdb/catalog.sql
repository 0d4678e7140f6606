{% macro _duckdb_is_in_schema(relation) -%}
    lower(database_name) = lower({{ dedup_merge._literal(relation.database) }}) and lower(schema_name) = lower({{ dedup_merge._literal(relation.schema) }})
{%- endmacro %}


{% macro _duckdb_is_table(relation) -%}
    {{ dedup_merge._duckdb_is_in_schema(relation) }} and lower(table_name) = lower({{ dedup_merge._literal(relation.identifier) }})
{%- endmacro %}


{% macro duckdb___find_relations(run, stem) %}
    {% set finding %}
        select lower(table_name) = lower({{ dedup_merge._literal(run.target.identifier) }}), substr(table_name, {{ stem | length + 1 }}), index_count
        from duckdb_tables()
        where {{ dedup_merge._duckdb_is_table(run.target) }}
            or {{ dedup_merge._duckdb_is_in_schema(run.target) }} and starts_with(lower(table_name), lower({{ dedup_merge._literal(stem) }}))
    {% endset %}
    {% set rows = dedup_merge._query(finding) %}
    {% set table = rows | selectattr(0) | list %}
    {% set cached = none if table else load_cached_relation(run.target) %}
    {% do run.update(is_indexed=table and table[0][2] > 0) %}
    {{ return({
        'existing': 'table' if table else 'view' if cached and cached.is_view else none,
        'suffixes': rows | map(attribute=1) | select('in', dedup_merge._state_suffixes()) | list
    }) }}
{% endmacro %}


{#- Collations and generated columns show only in the table's CREATE statement, which takes a scan of the
    whole catalog. A default or a collation in the plan says when that is worth it. -#}
{% macro duckdb___described_columns(table) %}
    {% set describing %}
        select column_name, column_type, null as collation_name, null as generation, null as base_type, "default" is not null
            or regexp_matches(json_serialize_plan({{ dedup_merge._literal('from ' ~ table) }}), '"collation":"[^"]') as has_more
        from (describe {{ table }})
    {% endset %}
    {#- While a model compiles, a transaction opened here would take in its outside hooks. -#}
    {% set rows = dedup_merge._query(describing, auto_begin=false) %}
    {{ return(dedup_merge._duckdb_defined_columns(table, rows) if rows | selectattr(5) | list else rows) }}
{% endmacro %}


{% macro _duckdb_defined_columns(table, rows) %}
    {% set finding %}
        select coalesce(max(sql), '') from duckdb_tables()
        where lower({{ dedup_merge._literal(table.replace('"', '')) }}) in (lower(table_name), lower(concat_ws('.', database_name, schema_name, table_name)))
    {% endset %}
    {% set definitions = dedup_merge._split_names(modules.re.sub('(?s)^(?:"[^"]*"|[^("])*\\((.*)\\);$', '\\1', dedup_merge._query(finding, auto_begin=false)[0][0])) %}
    {% set columns = [] %}
    {% for row in rows %}
        {% set words = dedup_merge._duckdb_own_words(definitions[loop.index0] or '')[1:] %}
        {% set collation = words[words.index('COLLATE') + 1] | replace('"', '') if 'COLLATE' in words else 'C' %}
        {% do columns.append([row[0], row[1], none if collation | upper == 'C' else collation, 'stored' if 'GENERATED' in words else none, none]) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{#- The words of a column's definition outside its texts and parentheses, where a default or a check may have any. -#}
{% macro _duckdb_own_words(definition) %}
    {% set depth = namespace(value=0) %}
    {% set words = [] %}
    {% for token in modules.re.findall('(?:"[^"]*"|[\\w.])+|\'[^\']*\'|[()]', definition) %}
        {% set depth.value = depth.value + (token == '(') - (token == ')') %}
        {% if not depth.value %}
            {% do words.append(token) %}
        {% endif %}
    {% endfor %}
    {{ return(words) }}
{% endmacro %}


{% macro duckdb___widening_obstacle(run, column, type) %}
    {% set constraints = dedup_merge._query(
        'select constraint_text from duckdb_constraints() where ' ~ dedup_merge._duckdb_is_table(run.target)
        ~ " and constraint_type <> 'NOT NULL' and list_contains(constraint_column_names, " ~ dedup_merge._literal(column.name) ~ ')'
    ) %}
    {{ return('DuckDB does not change the type of a column under ' ~ constraints[0][0] if constraints else none) }}
{% endmacro %}
