{% macro _duckdb_is_in_schema_sql(relation) -%}
    lower(database_name) = lower({{ dedup_merge._literal(relation.database) }})
            and lower(schema_name) = lower({{ dedup_merge._literal(relation.schema) }})
{%- endmacro %}


{% macro _duckdb_is_table_sql(relation) -%}
    {{ dedup_merge._duckdb_is_in_schema_sql(relation) }}
            and lower(table_name) = lower({{ dedup_merge._literal(relation.identifier) }})
{%- endmacro %}


{#- Rows of one of the duckdb_* functions about one table. -#}
{% macro _duckdb_look_up(run, items, function, table, condition=none) %}
    {% set select %}
        select {{ items }}
        from duckdb_{{ function }}()
        {{ dedup_merge._where(dedup_merge._duckdb_is_table_sql(table), condition) }}
    {% endset %}
    {{ return(dedup_merge._query(run, 'look up ' ~ function, select)) }}
{% endmacro %}


{% macro duckdb___find_relations(run, suffixes) %}
    {% set stem, own_schema = dedup_merge._side_name(run.target), dedup_merge._own_schema(run.target) %}
    {% set quoted = dedup_merge._seam('_quoted_text') %}
    {% set is_target = 'lower(table_name) = lower(' ~ quoted(run.target.identifier) ~ ')' %}
    {% set schema = 'lower(' ~ quoted(run.target.schema) ~ ')' %}
    {% set select %}
        select
            {{ is_target }} as is_target,
            lower(schema_name) <> {{ schema }} as is_apart,
            substr(table_name, {{ stem | length + 1 }}) as suffix,
            index_count
        from duckdb_tables()
        where lower(database_name) = lower({{ quoted(run.target.database) }})
            and lower(schema_name) in ({{ schema }}, lower({{ quoted(own_schema) }}))
            and ({{ is_target }} or starts_with(lower(table_name), lower({{ quoted(stem) }})))
    {% endset %}
    {% set rows = dedup_merge._query(run, 'find tables', select) %}
    {% set table = rows | selectattr('is_target') | rejectattr('is_apart') | first %}
    {% set state = rows | rejectattr('is_target') | selectattr('suffix', 'in', suffixes) | list %}
    {% set cached = none if table else load_cached_relation(run.target) %}
    {{ return(dedup_merge._new_found(
        kind='table' if table else 'view' if cached and cached.is_view else none,
        suffixes=state | map(attribute='suffix') | list,
        apart=state | selectattr('is_apart') | map(attribute='suffix') | list,
        has_index=table.index_count > 0 if table else false
    )) }}
{% endmacro %}


{#- Collations and generated columns show only in the table's CREATE statement, which takes a scan of the
    whole catalog. A default, or a collation or an expression in the plan, says when that is worth it. -#}
{% macro duckdb___described_columns(run, tables) %}
    {% set signs = '"collation":"[^"]|"BOUND_(FUNCTION|CONSTANT|CAST|CASE|OPERATOR|COMPARISON)"' %}
    {% set select %}
        {% for table in tables %}
        {% set plan = 'json_serialize_plan(' ~ dedup_merge._literal('from ' ~ table) ~ ')' %}
        {{ 'union all' if not loop.first }}
        select
            column_name,
            column_type,
            "default" <> 'NULL' or regexp_matches({{ plan }}, '{{ signs }}') as has_more,
            {{ loop.index }} as table_number
        from (describe {{ table }})
        {% endfor %}
    {% endset %}
    {% set all_rows = dedup_merge._query(run, 'describe', select) %}
    {% set described = [] %}
    {% for table in tables %}
        {% set rows = all_rows | selectattr(3, 'equalto', loop.index) | list %}
        {% set columns = zip(rows | map(attribute=0), rows | map(attribute=1)) | list %}
        {% set has_more = rows | selectattr(2) | list %}
        {% do described.append(dedup_merge._duckdb_defined_columns(run, table, columns) if has_more else columns) %}
    {% endfor %}
    {{ return(described) }}
{% endmacro %}


{% macro _duckdb_defined_columns(run, table, columns) %}
    {% set select %}
        select coalesce(max(sql), '')
        from duckdb_tables()
        where lower({{ dedup_merge._literal(table.replace('"', '')) }})
            in (lower(table_name), lower(concat_ws('.', database_name, schema_name, table_name)))
    {% endset %}
    {% set statement = dedup_merge._query(run, 'read the definition', select)[0][0] %}
    {% set in_parentheses = modules.re.sub('(?s)^(?:"[^"]*"|[^("])*\\((.*)\\);$', '\\1', statement) %}
    {% set definitions = dedup_merge._split_names(in_parentheses) %}
    {% set defined = [] %}
    {% for name, type in columns %}
        {% set words = dedup_merge._duckdb_own_words(definitions[loop.index0] or '')[1:] %}
        {% set collation = words[words.index('COLLATE') + 1] | replace('"', '') if 'COLLATE' in words else 'C' %}
        {% set generated = 'stored' if 'GENERATED' in words else none %}
        {% do defined.append((name, type, none if collation | upper == 'C' else collation, generated)) %}
    {% endfor %}
    {{ return(defined) }}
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
    {% if 'HUGEINT' in type and 'HUGEINT' not in column.type and adapter.is_ducklake(run.target) %}
        {{ return('DuckLake stores ' ~ type ~ ' as a double') }}
    {% endif %}
    {% set has_column = 'list_contains(constraint_column_names, ' ~ dedup_merge._literal(column.name) ~ ')' %}
    {% set condition = "constraint_type <> 'NOT NULL' and " ~ has_column %}
    {% set rows = dedup_merge._duckdb_look_up(run, 'constraint_text', 'constraints', run.target, condition) %}
    {{ return('DuckDB does not change the type of a column under ' ~ rows[0][0] if rows else none) }}
{% endmacro %}
