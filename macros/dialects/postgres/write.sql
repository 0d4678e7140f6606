{#- Rows are reached by the address at which they were read, which needs no index. A row that another writer
    has changed since has moved, so the counts tell. -#}
{% macro postgres___write_changes(run, changes, actions) %}
    {% set planned = dedup_merge._rows_to('delete', actions) + dedup_merge._rows_to('update', actions) %}
    {% if not planned %}
        {% do dedup_merge._execute(dedup_merge._insert_sql(run, changes, dedup_merge._leads_to('insert'), 'overriding system value')) %}
        {{ return(none) }}
    {% endif %}

    {% set nested_loops = '' if run.rows_have_moved else 'set local enable_nestloop to default;' %}
    {% set ordered = dedup_merge.postgres___in_turns(run, changes, actions) %}
    {% set written = dedup_merge._postgres_write_in_turns(run, ordered, actions) if ordered
        else dedup_merge._query(nested_loops ~ dedup_merge._postgres_writing_sql(run, changes, actions))[0][0] | int %}
    {% if written != planned %}
        {% do dedup_merge._refuse(run, [{
            'problem': 'only ' ~ written ~ ' of the ' ~ planned ~ ' stored rows to change could be written.',
            'details': ['Another writer changed them during the run, or a trigger or row security held them back. Run again.']
        }]) %}
    {% endif %}
    {% do dedup_merge._execute(run.dialect.before_planning) %}
{% endmacro %}


{#- One statement, so that foreign keys within the table are checked at its end. Each part waits for
    the one before it: removals come first. -#}
{% macro _postgres_writing_sql(run, changes, actions) -%}
    {%- set parts = [] %}
    {%- for kinds in [['deleted'], ['tombstoned'], ['updated', 'restored', 'advanced']] if dedup_merge._rows_of(kinds, actions) %}
        {%- do parts.append(kinds) %}
    {%- endfor %}
    {%- set after_part = ' and (select count(*) from part_{}) >= 0' %}
    with {% for kinds in parts %}part_{{ loop.index }} as (
        {% if kinds == ['deleted'] -%}
        delete from {{ run.target }} as held using
        {%- else -%}
        update {{ run.target }} as held set {{ dedup_merge._assignments(run) }} from
        {%- endif %} {{ changes }} as changes
        where {{ dedup_merge._is_one_of(kinds) }}
            and {{ dedup_merge._is_changed_row(run) if run.rows_have_moved else dedup_merge._postgres_is_addressed_row(run) }}
            {{- after_part.format(loop.index0) if not loop.first }}
        returning 1
    ){{ ', ' if not loop.last }}{% endfor %}
    {%- if actions.get('inserted') %}, inserted as (
        {{ dedup_merge._insert_sql(run, changes, dedup_merge._leads_to('insert') ~ after_part.format(parts | length), 'overriding system value') }}
    )
    {%- endif %}
    select {% for kinds in parts %}(select count(*) from part_{{ loop.index }}){{ ' + ' if not loop.last }}{% endfor %}
{%- endmacro %}


{#- The key is checked as well, since a vacuum can give an address to another row. -#}
{% macro _postgres_is_addressed_row(run) -%}
    held.ctid = changes.row_address and held.tableoid = changes.row_partition
    and {{ dedup_merge._each(run.key, 'held.{quoted} is not distinct from changes.{slot}') | join(' and ') }}
{%- endmacro %}
