{#- Iceberg widens a few types in place. Any other change of type rewrites the table, in one statement. -#}

{% macro _trino_widens_in_place(old_type, type) %}
    {% set narrow, wide = dedup_merge._capacity(old_type), dedup_merge._capacity(type) %}
    {{ return([old_type, type] in [['integer', 'bigint'], ['real', 'double']]
        or narrow.family == wide.family == 'decimal' and narrow.scale == wide.scale and narrow.digits <= wide.digits) }}
{% endmacro %}


{% macro trino___widening_obstacle(run, column, type) %}
    {{ return(none if dedup_merge._trino_widens_in_place(column.type, type) else 'Iceberg does not change ' ~ column.type ~ ' to ' ~ type) }}
{% endmacro %}


{% macro trino___retyping_obstacle(run, column, type) %}
    {% set has_not_null = modules.re.search('(?m) NOT NULL( COMMENT .*)?,?$', dedup_merge._trino_definition(run.target)) %}
    {{ return('that takes a rewrite of the table, which would lose its NOT NULL constraints' if has_not_null else none) }}
{% endmacro %}


{% macro _trino_definition(table) %}
    {{ return(dedup_merge._query('show create table ' ~ table)[0][0]) }}
{% endmacro %}


{% macro trino___retype_columns(run, table, columns) %}
    {% for column in columns if not dedup_merge._trino_widens_in_place(column.old_type, column.type) %}
        {{ return(dedup_merge._trino_rewrite(run, table, columns)) }}
    {% endfor %}
    {% for column in columns %}
        {% do dedup_merge._execute('alter table ' ~ table ~ ' alter column ' ~ column.quoted ~ ' set data type ' ~ column.type) %}
    {% endfor %}
{% endmacro %}


{#- The table's comment and properties follow its columns in its definition. Column comments are set again. -#}
{% macro _trino_rewrite(run, table, retyped) %}
    {% set described = dedup_merge._query('describe ' ~ table) %}
    {% set values = [] %}
    {% for name in described | map(attribute=0) %}
        {% set column = dedup_merge._counterpart({'name': name}, retyped) %}
        {% set quoted = dedup_merge._quote(name) %}
        {% do values.append(dedup_merge._retyped_sql(column, quoted) ~ ' as ' ~ quoted if column else quoted) %}
    {% endfor %}
    {% set options = dedup_merge._trino_definition(table).partition('\n)\n')[2] %}
    {% set is_model = table == run.target %}
    {% do dedup_merge._execute('create or replace table ' ~ table ~ '\n' ~ options ~ '\nas select ' ~ (values | join(', ')) ~ ' from ' ~ table
        ~ ' where ' ~ (dedup_merge._trino_is_undisturbed_sql(run) if is_model else run.holds_lock)) %}
    {% for row in described if row[3] %}
        {% do dedup_merge._execute('comment on column ' ~ table ~ '.' ~ dedup_merge._quote(row[0]) ~ ' is ' ~ dedup_merge._plain_literal(row[3])) %}
    {% endfor %}
    {% if is_model %}
        {% do dedup_merge._note_table_version(run) %}
    {% endif %}
{% endmacro %}
