{#- Rows are reached by the address at which they were read, which needs no index. A row that another writer
    has changed since has moved, so the counts tell. -#}
{% macro postgres___write_changes(run, edit) %}
    {% set planned = dedup_merge._rows_to(edit.actions, ['update', 'delete']) %}
    {% if not planned %}
        {% set select = dedup_merge._inserted_rows_sql(edit, dedup_merge._leads_to_sql(['insert'])) %}
        {% do dedup_merge._execute(run, 'write', dedup_merge._postgres_insert_into(run, edit) ~ '\n' ~ select) %}
        {{ return([]) }}
    {% endif %}

    {% set turns = dedup_merge.postgres___in_turns(run, edit, 'write_turn') %}
    {% if turns.findings %}
        {{ return(turns.findings) }}
    {% elif turns.rows %}
        {% set written = dedup_merge._postgres_write_in_turns(run, edit, turns) %}
    {% else %}
        {% set nested_loops = 'set local enable_nestloop to default;\n' if edit.by_address else '' %}
        {% set statement = nested_loops ~ dedup_merge._readable(dedup_merge._postgres_writing_sql(run, edit)) %}
        {% set written = dedup_merge._fetch(run, 'write', statement).rows[0][0] | int %}
    {% endif %}
    {% if written != planned %}
        {{ return([dedup_merge._new_finding(
            'only ' ~ written ~ ' of the ' ~ planned ~ ' stored rows to change could be written.',
            ['Another writer changed them during the run, or a trigger or row security held them back. Run again.']
        )]) }}
    {% endif %}
    {% do dedup_merge._send_with_next(run, 'planner settings', 'set local enable_nestloop = off') %}
    {{ return([]) }}
{% endmacro %}


{% macro _postgres_insert_into(run, edit) %}
    {{ return(dedup_merge._insert_into(run.target, edit.inserted) | trim ~ ' overriding system value') }}
{% endmacro %}


{#- One statement, so that foreign keys within the table are checked at its end. Each phase waits for the last. -#}
{% macro _postgres_writing_sql(run, edit) %}
    {% set names = {1: 'dedup_deletes', 2: 'dedup_tombstones', 3: 'dedup_updates'} %}
    {% set counts = [] %}
    {% for phase, name in names.items() if dedup_merge._rows_of(dedup_merge._actions('phase', [phase]), edit.actions) %}
        {{ 'with ' if loop.first }}{{ name }} as (
            {% if phase == 1 %}
            delete from {{ run.target }} as existing
            using {{ edit.rows }} as changes
            {% else %}
            update {{ run.target }} as existing
            set {{ dedup_merge._list(edit.updated, '{quoted} = changes.{slot}') }}
            from {{ edit.rows }} as changes
            {% endif %}
            where {{ dedup_merge._is_action_sql(dedup_merge._actions('phase', [phase]), 'changes') }}
                and {{ dedup_merge._postgres_is_changed_row_sql(edit) }}
                {{ 'and ' ~ counts[-1] ~ ' >= 0' if counts }}
            returning 1
        ){{ ',' if not loop.last or edit.actions.get('inserted') }}
        {% do counts.append('(select count(*) from ' ~ name ~ ')') %}
    {% endfor %}
    {% if edit.actions.get('inserted') %}
        dedup_inserts as (
            {{ dedup_merge._postgres_insert_into(run, edit) }}
            select {{ dedup_merge._list(edit.inserted) }}
            from {{ edit.rows }}
            where {{ dedup_merge._leads_to_sql(['insert']) }} and {{ counts[-1] }} >= 0
        )
    {% endif %}
        select {{ counts | join(' + ') }}
{% endmacro %}


{#- Beside an address the key is checked too, since a vacuum can give an address to another row.
    By a plain `=` on it, only one partition is asked for each address. -#}
{% macro _postgres_is_changed_row_sql(edit) %}
    {% if not edit.by_address %}
        {{ return(dedup_merge._is_changed_row_sql(edit)) }}
    {% endif %}
    {% set at_address = ['existing.ctid = changes.row_address', 'existing.tableoid = changes.row_partition'] %}
    {% set nullable, complete = edit.match.nullable, dedup_merge._without(edit.match.columns, edit.match.nullable) %}
    {% set has_key = dedup_merge._each(complete, 'existing.{quoted} = changes.{slot}')
        + dedup_merge._each(nullable, 'existing.{quoted} is not distinct from changes.{slot}') %}
    {{ return((at_address + has_key) | join('\n                and ')) }}
{% endmacro %}
