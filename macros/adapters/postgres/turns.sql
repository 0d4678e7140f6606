{#- A unique index is checked row by row, so a row that takes a value must be written after the row that frees it. -#}
{% macro postgres___in_turns(run, edit, name) %}
    {% set may_wait = edit.needs_order and run.found.has_index and dedup_merge._rows_to(edit.actions, ['update']) %}
    {% set indexes = dedup_merge._postgres_value_indexes(run, edit) if may_wait else [] %}
    {% if not indexes %}
        {{ return(dedup_merge._new_turns()) }}
    {% endif %}
    {% set key = edit.match.columns %}
    {% set identity = 'cast(row(' ~ dedup_merge._list(key, 'changes.{slot}') ~ ') as text) collate "C"' %}
    {% set pairing %}
        {% for unique in indexes %}
        {{ 'union' if not loop.first }}
        {{ dedup_merge._postgres_waits_sql(run, edit, identity, unique) }}
        {% endfor %}
    {% endset %}
    {% set waits = dedup_merge._scratch(run, 'waits', pairing) %}
    {% set count = dedup_merge._count(run, 'waits', waits) %}
    {% if not count %}
        {{ return(dedup_merge._new_turns()) }}
    {% endif %}

    {% do dedup_merge.postgres___index_side_table(run, waits, 'holder') %}
    {% set ordering %}
        select changes.*, case when turns.taker is null then 0 else turns.turn end as {{ name }}
        from {{ edit.rows }} as changes
        left join {{ dedup_merge._scratch(run, 'turns', dedup_merge._postgres_turns_sql(waits, count)) }} as turns
            on {{ identity }} = turns.taker
    {% endset %}
    {% set ordered = dedup_merge._scratch(run, 'ordered', ordering) %}
    {% if dedup_merge._count(run, 'stuck rows', ordered, name ~ ' is null') %}
        {% set names = indexes | map(attribute='name') | join(', ') %}
        {{ return(dedup_merge._new_turns(findings=[dedup_merge._new_finding(
            'rows trade values in a circle under a unique index (' ~ names ~ '), so none can be written first.', [
                dedup_merge._example_keys(run, key, ordered, name ~ ' is null'),
                'Make it a constraint that is checked at the end of the statement: unique (...) deferrable.'
            ]
        )])) }}
    {% endif %}
    {% do dedup_merge.postgres___index_side_table(run, ordered, name) %}
    {{ return(dedup_merge._new_turns(ordered)) }}
{% endmacro %}


{#- The unique indexes that are checked at once and that an update can touch. -#}
{% macro _postgres_value_indexes(run, edit) %}
    {% set select %}
        select
            indexrelid::regclass::text as name,
            to_json(array(
                select pg_get_indexdef(indexrelid, part, true) from generate_series(1, indnkeyatts) as part
            ))::text as parts,
            pg_get_expr(indpred, indrelid) as predicate,
            strpos(pg_get_indexdef(indexrelid), ' NULLS NOT DISTINCT') > 0 as nulls_collide
        from pg_index
        where indrelid = {{ dedup_merge._postgres_oid(run.target) }} and indisunique and indimmediate
    {% endset %}
    {% set indexes = [] %}
    {% for row in dedup_merge._query(run, 'list unique indexes', select) %}
        {% set unique = dict(row.dict(), parts=fromjson(row.parts)) %}
        {% if dedup_merge._mentioned(edit.updated, (unique.parts + [unique.predicate or '']) | join(' ')) %}
            {% do indexes.append(unique) %}
        {% endif %}
    {% endfor %}
    {{ return(indexes) }}
{% endmacro %}


{#- Pairs of rows in which the `taker` is to have the entry of the `unique` index that the `holder` has now. -#}
{% macro _postgres_waits_sql(run, edit, identity, unique) %}
    {% set planned %}
        select {{ identity }} as dedup_identity, {{ dedup_merge._list(edit.columns, '{slot} as {quoted}') }}
        from {{ edit.rows }} as changes
        where {{ dedup_merge._leads_to_sql(['insert', 'update']) }}
    {% endset %}
    {% set existing %}
        select {{ identity }} as dedup_identity, {{ dedup_merge._list(edit.columns, 'existing.{slot} as {quoted}') }}
        from {{ edit.rows }} as changes
        {{ dedup_merge._lookup_join(edit.match, dedup_merge._table_rows(run, edit.columns), 'existing', 'changes') }}
        where {{ dedup_merge._leads_to_sql(['update']) }}
    {% endset %}
    {% set equal = 'array[takers.{0}] = array[holders.{0}]' if unique.nulls_collide else 'takers.{0} = holders.{0}' %}
        select takers.dedup_identity as taker, holders.dedup_identity as holder
        from {{ dedup_merge._postgres_entries('takers', unique, dedup_merge._cte('planned', planned)) }} as takers
        inner join {{ dedup_merge._postgres_entries('holders', unique, dedup_merge._cte('now', existing)) }} as holders
            on takers.dedup_identity <> holders.dedup_identity
            {% for part in unique.parts %}
            and {{ dedup_merge._fill(equal, 'part_' ~ loop.index) }}
            {% endfor %}
{% endmacro %}


{% macro _postgres_entries(name, unique, rows) %}
    {% set select %}
        select dedup_identity{% for part in unique.parts %}, {{ part }} as part_{{ loop.index }}{% endfor %}
        from {{ rows }}
        {{ dedup_merge._where(unique.predicate) }}
    {% endset %}
    {{ return(dedup_merge._cte(name, select)) }}
{% endmacro %}


{#- A taker's turn is the length of the longest chain that it waits for; NULL if that runs in a circle. -#}
{% macro _postgres_turns_sql(waits, count) %}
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
{% endmacro %}


{#- Returns the number of stored rows that were written. -#}
{% macro _postgres_write_in_turns(run, edit, turns) %}
    {% set total = dedup_merge._scratch(run, 'written', 'select cast(0 as bigint) as row_count') %}
    {% set rows = dedup_merge._subset('turn', turns.rows, 'write_turn = dedup_turns.this_turn') %}
    {% set one_turn = dedup_merge._postgres_writing_sql(run, dict(edit, rows=rows)) %}
    {% set writing %}
        <<dedup_turns>>
        declare
            this_turn integer := 0;
            written bigint;
            total bigint := 0;
        begin
            while this_turn <= (select max(write_turn) from {{ turns.rows }}) loop
                {{ dedup_merge._readable(one_turn, indent=16) | trim }} into written;
                total := total + written;
                this_turn := this_turn + 1;
            end loop;
            update {{ total }} set row_count = total;
        end
    {% endset %}
    {% set preparing = 'analyze ' ~ turns.rows ~ ';\nset local enable_nestloop to default;\n' %}
    {% do dedup_merge._execute(run, 'write', preparing ~ dedup_merge._postgres_block_sql(writing)) %}
    {{ return(dedup_merge._figures(run, 'count written rows', 'select row_count from ' ~ total).row_count) }}
{% endmacro %}
