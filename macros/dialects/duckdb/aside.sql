{#- DuckDB neither drops nor alters a table that a foreign key refers to, nor alters one with an index, and it cannot
    drop a foreign key. So within the run's transaction such tables are copied aside, dropped and made again. -#}

{#- Returns the statements that restore what was set aside. A dropped index goes on blocking ALTER until the commit,
    so the table itself is made again without its indexes. -#}
{% macro duckdb___shed_indexes(run) %}
    {% set children = dedup_merge._duckdb_set_aside(run, dedup_merge._duckdb_descendants(run)) %}
    {% set indexes = dedup_merge._duckdb_index_statements(run.target) %}
    {% if indexes %}
        {% do dedup_merge._execute(dedup_merge._duckdb_set_aside(run, [run.target]) | reject('in', indexes) | list) %}
    {% endif %}
    {% set kept = [] %}
    {% for index in indexes if not dedup_merge._mentioned(run.dropped, index.partition('(')[2]) %}
        {% do kept.append(index) %}
    {% endfor %}
    {{ return(kept + children) }}
{% endmacro %}


{#- Those of the other tables in the model's schema. -#}
{% macro _duckdb_foreign_keys(run) %}
    {% set finding %}
        select
            table_name as child,
            referenced_table as parent,
            constraint_text as definition,
            to_json(constraint_column_names) as child_columns,
            to_json(referenced_column_names) as parent_columns
        from duckdb_constraints()
        where {{ dedup_merge._duckdb_is_in_schema(run.target) }}
            and constraint_type = 'FOREIGN KEY' and lower(table_name) <> lower({{ dedup_merge._literal(run.target.identifier) }})
    {% endset %}
    {{ return(dedup_merge._query(finding) | list if run.is_indexed else []) }}
{% endmacro %}


{#- The tables that refer to the model's, directly or not, each after all that it refers to. -#}
{% macro _duckdb_descendants(run) %}
    {% set keys = dedup_merge._duckdb_foreign_keys(run) %}
    {% set reached = [run.target.identifier] %}
    {% for parent in reached %}
        {% for key in keys if key.parent | lower == parent | lower %}
            {% do dedup_merge._duckdb_reject_self_reference(run, key) %}
            {% do reached.append(key.child) %}
        {% endfor %}
    {% endfor %}
    {% set tables = [] %}
    {% for name in reached[1:] | reverse | unique %}
        {% do tables.insert(0, api.Relation.create(run.target.database, run.target.schema, name, 'table')) %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}


{#- DuckDB checks such a key against the rows from before the statement, so the table could not be filled again. -#}
{% macro _duckdb_reject_self_reference(run, key) %}
    {% if key.child | lower == key.parent | lower %}
        {% do dedup_merge._refuse(run, [{
            'problem': 'the table must be made anew, and with it ' ~ key.child ~ ', which refers to it and also to itself. DuckDB cannot copy such a table.',
            'details': ['Make ' ~ key.child ~ ' again from a copy of its rows, with only one of those foreign keys.']
        }]) %}
    {% endif %}
{% endmacro %}


{#- Drops the tables, and returns the statements that make them again, less the `lost_keys`. -#}
{% macro _duckdb_set_aside(run, tables, lost_keys=[]) %}
    {% set restoring = [] %}
    {% for table in tables %}
        {% set names = dedup_merge._list(dedup_merge._insertable(dedup_merge._describe(table | string)), '{quoted}') %}
        {% set rows = dedup_merge._scratch(run, 'aside_' ~ run.scratch | length, 'select ' ~ names ~ ' from ' ~ table) %}
        {% do restoring.append(dedup_merge._duckdb_table_statement(table, lost_keys)) %}
        {% do restoring.append('insert into ' ~ table ~ ' (' ~ names ~ ') select * from ' ~ rows) %}
        {% do restoring.extend(dedup_merge._duckdb_comment_statements(table) + dedup_merge._duckdb_index_statements(table)) %}
    {% endfor %}
    {% for table in tables | reverse %}
        {% do dedup_merge._execute('drop table ' ~ table) %}
    {% endfor %}
    {{ return(restoring) }}
{% endmacro %}


{#- DuckDB 1.4 prints the table that a foreign key refers to without quotes, so that name is written anew. -#}
{% macro _duckdb_table_statement(table, lost_keys) %}
    {% set is_table = dedup_merge._duckdb_is_table(table) %}
    {% set statement = namespace(sql=dedup_merge._query('select sql from duckdb_tables() where ' ~ is_table)[0][0]) %}
    {% for key in lost_keys if key.child == table.identifier %}
        {% set statement.sql = statement.sql.replace(', ' ~ key.definition, '') %}
    {% endfor %}
    {% set finding = 'select referenced_table from duckdb_constraints() where ' ~ is_table ~ " and constraint_type = 'FOREIGN KEY'" %}
    {% for parent in dedup_merge._query(finding) | map(attribute=0) %}
        {% set unquoted = '(?i) REFERENCES (?:{}[.])?{}[(]'.format(modules.re.escape(table.schema), modules.re.escape(parent)) %}
        {% set quoted = ' REFERENCES ' ~ dedup_merge._quote(table.schema) ~ '.' ~ dedup_merge._quote(parent) ~ '(' %}
        {% set statement.sql = modules.re.split(unquoted, statement.sql) | join(quoted) %}
    {% endfor %}
    {{ return(dedup_merge._duckdb_qualified(statement.sql, ' TABLE ', table)) }}
{% endmacro %}


{% macro _duckdb_index_statements(table) %}
    {% set statements = [] %}
    {% for row in dedup_merge._query('select sql from duckdb_indexes() where ' ~ dedup_merge._duckdb_is_table(table)) %}
        {% do statements.append(dedup_merge._duckdb_qualified(row[0], ' ON ', table)) %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}


{% macro _duckdb_comment_statements(table) %}
    {% set commented = dedup_merge._duckdb_is_table(table) ~ ' and comment is not null' %}
    {% set statements = [] %}
    {% for column, comment in dedup_merge._query(
        'select null, comment from duckdb_tables() where ' ~ commented ~ ' union all select column_name, comment from duckdb_columns() where ' ~ commented
    ) %}
        {% set subject = 'column ' ~ table ~ '.' ~ dedup_merge._quote(column) if column else 'table ' ~ table %}
        {% do statements.append('comment on ' ~ subject ~ ' is ' ~ dedup_merge._plain_literal(comment)) %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}


{#- A stored CREATE statement may leave out the table's database or schema. -#}
{% macro _duckdb_qualified(statement, keyword, relation) %}
    {% set parts = modules.re.match('(?s)((?:"[^"]*"|[^"])*?' ~ keyword ~ ')(?:"[^"]*"|[^("])*(\\(.*)', statement) %}
    {{ return(parts.group(1) ~ relation ~ ' ' ~ parts.group(2)) }}
{% endmacro %}
