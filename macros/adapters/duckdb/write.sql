{#- Deleting and inserting a row is faster than UPDATE, but an index or a foreign key would notice,
    and a column that is not inserted would lose its value. -#}
{% macro duckdb___write_changes(run, edit) %}
    {% set rewrites = not run.found.has_index and edit.inserted | length == edit.columns | length %}
    {% set phases = [['delete', [1, 2, 3]], ['insert', [2, 3, 4]]] if rewrites
        else [['delete', [1]], ['update', [2]], ['update', [3]], ['insert', [4]]] %}
    {% set writes = [] %}
    {% for verb, numbers in phases %}
        {% set actions = dedup_merge._actions('phase', numbers) %}
        {% if dedup_merge._rows_of(actions, edit.actions) %}
            {% do writes.append((verb, dedup_merge._duckdb_write_sql(run, edit, verb, actions))) %}
        {% endif %}
    {% endfor %}
    {% for verb, statement in writes %}
        {% set send = dedup_merge._send_with_next if rewrites and not loop.last else dedup_merge._execute %}
        {% do send(run, verb, statement) %}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}


{% macro _duckdb_write_sql(run, edit, verb, actions) %}
    {% if verb == 'insert' %}
        {% set select = dedup_merge._inserted_rows_sql(edit, dedup_merge._is_action_sql(actions)) %}
        {{ return(dedup_merge._insert_into(run.target, edit.inserted) ~ select) }}
    {% endif %}
    {% set statement %}
        {% if verb == 'delete' %}
        delete from {{ run.target }} as existing
        using {{ edit.rows }} as changes
        {% else %}
        update {{ run.target }} as existing
        set
            {{ dedup_merge._assignments(edit) }}
        from {{ edit.rows }} as changes
        {% endif %}
        where {{ dedup_merge._is_action_sql(actions, 'changes') }}
            and {{ dedup_merge._is_changed_row_sql(edit) }}
    {% endset %}
    {{ return(dedup_merge._readable(statement)) }}
{% endmacro %}
