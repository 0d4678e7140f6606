{#- A unique index is checked row by row, so a row that takes a value must be written after the row that frees it.
    Returns the change set with each row's turn in the column `name`, or none if no row has to wait. -#}
{% macro postgres___in_turns(run, changes, actions, name='write_turn') %}
    {% set indexes = dedup_merge._postgres_value_indexes(run) if run.has_unique_index and dedup_merge._rows_to('update', actions) else [] %}
    {% if not indexes %}
        {{ return(none) }}
    {% endif %}
    {% set identity = 'cast(row(' ~ dedup_merge._list(run.key, 'changes.{slot}') ~ ') as text) collate "C"' %}
    {% set pairs = [] %}
    {% for index in indexes %}
        {% do pairs.append(dedup_merge._postgres_waits_sql(run, changes, identity, index)) %}
    {% endfor %}
    {% set waits = dedup_merge._scratch(run, 'waits_' ~ run.scratch | length, pairs | join('\nunion\n')) %}
    {% set count = dedup_merge._count(waits) %}
    {% if not count %}
        {{ return(none) }}
    {% endif %}

    {% do dedup_merge._execute('create index on ' ~ waits ~ ' (holder)') %}
    {% set turns = dedup_merge._scratch(run, 'turns_' ~ run.scratch | length, dedup_merge._postgres_turns_sql(waits, count)) %}
    {% set ordering %}
        select changes.*, case when turns.taker is null then 0 else turns.turn end as {{ name }}
        from {{ changes }} as changes
        left join {{ turns }} as turns on {{ identity }} = turns.taker
    {% endset %}
    {% set ordered = dedup_merge._scratch(run, 'ordered_' ~ run.scratch | length, ordering) %}
    {% if dedup_merge._count('(select 1 as stuck from ' ~ ordered ~ ' where ' ~ name ~ ' is null)') %}
        {% do dedup_merge._refuse(run, [{
            'problem': 'rows trade values in a circle under a unique index (' ~ (indexes | join(', ', 'name')) ~ '), so none can be written first.',
            'details': [
                dedup_merge._example_keys(run.key, ordered, name ~ ' is null'),
                'Make it a constraint that is checked at the end of the statement: unique (...) deferrable.'
            ]
        }]) %}
    {% endif %}
    {% do dedup_merge._execute('create index on ' ~ ordered ~ ' (' ~ name ~ ')') %}
    {{ return(ordered) }}
{% endmacro %}


{#- The unique indexes that are checked at once and that an update can touch. -#}
{% macro _postgres_value_indexes(run) %}
    {% set finding %}
        select
            cast(cast(indexrelid as regclass) as text) as name,
            cast(to_json(array(select pg_get_indexdef(indexrelid, part, true) from generate_series(1, indnkeyatts) as part)) as text) as parts,
            coalesce(pg_get_expr(indpred, indrelid), 'true') as predicate,
            strpos(pg_get_indexdef(indexrelid), ' NULLS NOT DISTINCT') > 0 as nulls_collide
        from pg_index
        where indrelid = {{ dedup_merge._regclass(run.target) }} and indisunique and indimmediate
    {% endset %}
    {% set indexes = [] %}
    {% for row in dedup_merge._query(finding) %}
        {% set index = dict(row.dict(), parts=fromjson(row.parts)) %}
        {% if dedup_merge._mentioned(run.update_columns, (index.parts + [index.predicate]) | join(' ')) %}
            {% do indexes.append(index) %}
        {% endif %}
    {% endfor %}
    {{ return(indexes) }}
{% endmacro %}


{#- Pairs of rows in which the `taker` is to have the index entry that the `holder` has now. -#}
{% macro _postgres_waits_sql(run, changes, identity, index) -%}
    {%- set entry %}
        select dedup_identity{% for part in index.parts %}, {{ part }} as part_{{ loop.index }}{% endfor %}
    {%- endset %}
    {%- set equal = 'array[takers.part_{0}] = array[holders.part_{0}]' if index.nulls_collide else 'takers.part_{0} = holders.part_{0}' %}
    select takers.dedup_identity as taker, holders.dedup_identity as holder
    from (
        {{ entry }}
        from (
            select {{ identity }} as dedup_identity, {{ dedup_merge._list(run.columns, '{slot} as {quoted}') }}
            from {{ changes }} as changes
            where {{ dedup_merge._leads_to('update') }} or {{ dedup_merge._leads_to('insert') }}
        ) as planned
        where {{ index.predicate }}
    ) as takers
    inner join (
        {{ entry }}
        from (
            select {{ identity }} as dedup_identity, {{ dedup_merge._list(run.columns, 'held.{slot} as {quoted}') }}
            from {{ changes }} as changes
            {{ dedup_merge._lookup_join(run, dedup_merge._table_rows(run), 'held', 'changes') }}
            where {{ dedup_merge._leads_to('update') }}
        ) as stored
        where {{ index.predicate }}
    ) as holders on takers.dedup_identity <> holders.dedup_identity
        {%- for part in index.parts %} and {{ equal.format(loop.index) }}{% endfor %}
{%- endmacro %}


{#- A taker's turn is the length of the longest chain that it waits for; NULL if that runs in a circle. -#}
{% macro _postgres_turns_sql(waits, count) -%}
    with recursive chains (taker, turn) as (
        select taker, 1 from {{ waits }} as first_waits
        where not exists (select 1 from {{ waits }} as earlier where earlier.taker = first_waits.holder)
        union
        select waiting.taker, chains.turn + 1
        from chains
        cross join lateral (select taker from {{ waits }} where holder = chains.taker offset 0) as waiting
        where chains.turn <= {{ count }}
    )
    select taker, case when max(turn) <= {{ count }} then max(turn) end as turn
    from (select taker, turn from chains union all select taker, null from {{ waits }}) as reached
    group by taker
{%- endmacro %}


{#- Returns the number of stored rows that were written. -#}
{% macro _postgres_write_in_turns(run, ordered, actions) %}
    {% set total = dedup_merge._scratch(run, 'written_' ~ run.scratch | length, 'select cast(0 as bigint) as row_count') %}
    {% set changes = '(select * from ' ~ ordered ~ ' where write_turn = dedup_turns.this_turn)' %}
    {% set writing %}
        <<dedup_turns>>
        declare
            this_turn integer := 0;
            written bigint;
            total bigint := 0;
        begin
            while this_turn <= (select max(write_turn) from {{ ordered }}) loop
                {{ dedup_merge._postgres_writing_sql(run, changes, actions) }} into written;
                total := total + written;
                this_turn := this_turn + 1;
            end loop;
            update {{ total }} set row_count = total;
        end
    {% endset %}
    {% do dedup_merge._execute('analyze ' ~ ordered ~ '; set local enable_nestloop to default; do '
        ~ dedup_merge._dollar_quoted('#variable_conflict use_column' ~ writing)) %}
    {{ return(dedup_merge._query('select row_count from ' ~ total)[0][0] | int) }}
{% endmacro %}
