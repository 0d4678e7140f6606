{#- Deleting and inserting a row is faster than UPDATE, but an index or a foreign key would notice,
    and a column that is not inserted would lose its value. -#}
{% macro duckdb___write_changes(run, changes, actions) %}
    {% set rewrites = not run.is_indexed and run.insert_columns | length == run.columns | length %}
    {% set rewritten = dedup_merge._actions('update') if rewrites else [] %}
    {% set updates = [] if rewrites else [['tombstoned'], ['updated', 'restored', 'advanced']] %}

    {% set statements = [] %}
    {% for write, kinds in [['delete', ['deleted'] + rewritten]] + zip(['update', 'update'], updates) | list + [['insert', ['inserted'] + rewritten]]
        if dedup_merge._rows_of(kinds, actions) %}
        {% set condition = dedup_merge._is_one_of(kinds) %}
        {% set matching = '(select * from ' ~ changes ~ ' as changes where ' ~ condition ~ ') as changes where ' ~ dedup_merge._is_changed_row(run) %}
        {% if write == 'delete' %}
            {% do statements.append('delete from ' ~ run.target ~ ' as held using ' ~ matching) %}
        {% elif write == 'update' %}
            {% do statements.append('update ' ~ run.target ~ ' as held set ' ~ dedup_merge._assignments(run) ~ ' from ' ~ matching) %}
        {% else %}
            {% do statements.append(dedup_merge._insert_sql(run, changes, condition)) %}
        {% endif %}
    {% endfor %}
    {% do dedup_merge._execute(statements | join(';\n')) %}
{% endmacro %}
