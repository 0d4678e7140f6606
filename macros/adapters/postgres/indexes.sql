{#- The B-trees that find a key are those that start with all of its columns, and unique ones on some of them, in each
    case under the columns' own collations. One `is_strict` if no two rows can have a key, as two can with a NULL or
    an inheriting table. -#}
{% macro postgres___key_index(run, key) %}
    {% set table = dedup_merge._postgres_oid(run.target) %}
    {% set names = [] %}
    {% for column in key %}
        {% do names.append(dedup_merge._literal(column.name)) %}
    {% endfor %}
    {% set select %}
        with key_columns as (
            select array_agg(attnum) as numbers from pg_attribute
            where attrelid = {{ table }} and attname in ({{ names | join(', ') }})
        )
        select
            indisunique and (indkey::smallint[])[0:indnkeyatts - 1] <@ numbers
            and not (select relhassubclass and relkind = 'r' from pg_class where oid = {{ table }})
            and not exists (
                select 1 from pg_attribute
                where attrelid = {{ table }} and attnum = any(numbers)
                    and not attnotnull and strpos(pg_get_indexdef(indexrelid), ' NULLS NOT DISTINCT') = 0
            ) as is_strict
        from key_columns, pg_index
        inner join pg_class on pg_index.indexrelid = pg_class.oid
        inner join pg_am on pg_class.relam = pg_am.oid
        where indrelid = {{ table }} and amname = 'btree' and indisvalid and indpred is null
            and (
                indnkeyatts >= {{ key | length }} and (indkey::smallint[])[0:{{ key | length - 1 }}] @> numbers
                or indisunique and (indkey::smallint[])[0:indnkeyatts - 1] <@ numbers
            )
            and not exists (
                select 1 from pg_attribute
                where attrelid = {{ table }} and attnum = any(numbers)
                    and attcollation <> indcollation[array_position(indkey::smallint[], attnum)]
            )
    {% endset %}
    {% set strictness = dedup_merge._query(run, 'find the key index', select) | map('first') | list %}
    {{ return(dedup_merge._new_index(can_probe=strictness | length > 0, is_unique=true in strictness)) }}
{% endmacro %}


{#- `=` cannot find NULL, so each pattern of NULLs has a branch of its own, of which a row enters one.
    OFFSET keeps the planner from turning this back into a scan. -#}
{% macro postgres___probe_join_sql(match, rows, alias, outer) %}
        left join {{ dedup_merge._postgres_probes_sql(match, rows, outer) | trim }} as {{ alias }} on true
{% endmacro %}


{% macro postgres___matching_rows_sql(match, rows, keys, condition, order) %}
    {% set ending = dedup_merge._order_by(order) ~ ' limit 1' if order else 'offset 0' %}
        select probed.*
        from {{ keys }} as listed
        cross join {{ dedup_merge._postgres_probes_sql(match, rows, 'listed', condition, ending) | trim }} as probed
{% endmacro %}


{% macro _postgres_probes_sql(match, rows, outer, condition=none, ending='offset 0') %}
    {% set tests = {none: '{0} = {1}', 0: '{1} is not null and {0} = {1}', 1: '{1} is null and {0} is null'} %}
        lateral (
        {% for pattern in range(2 ** (match.nullable | length)) %}
            {% set conditions = [] %}
            {% for column in match.columns %}
                {% set bit = pattern // 2 ** match.nullable.index(column) % 2 if column in match.nullable else none %}
                {% set sides = ['probed.' ~ column.slot, outer ~ '.' ~ column.slot] %}
                {% do conditions.append(dedup_merge._fill(tests[bit], *sides)) %}
            {% endfor %}
            {{ 'union all' if not loop.first }}
            (select * from {{ rows }} as probed {{ dedup_merge._where(*conditions + [condition]) }} {{ ending }})
        {% endfor %}
        )
{% endmacro %}


{% macro postgres___index_side_table(run, table, names) %}
    {% do dedup_merge._execute(run, 'index', 'create index on ' ~ table ~ ' (' ~ names ~ ')') %}
{% endmacro %}


{% macro postgres___prepare_listing(run, table) %}
    {% do dedup_merge._send_with_next(run, 'analyze', 'analyze ' ~ table) %}
{% endmacro %}


{#- No index has the forms that stand for NULL, so the rows with one are found apart from the others.
    OFFSET keeps the user's filters out of the join, where one that is underrated would make it a nested loop. -#}
{% macro postgres___listed_rows_sql(match, table, listing) %}
    {% set rows_have_null = dedup_merge._each(match.nullable, 'dedup_row.{quoted} is not distinct from null') %}
    {% set groups_have_null = dedup_merge._each(match.nullable, '{slot} is not distinct from null') %}
        {% if match.nullable %}
        with dedup_with_null as materialized (select * from {{ listing }} where {{ groups_have_null | join(' or ') }})
        {% endif %}
        select * from (
        {{ dedup_merge.default___listed_rows_sql(dict(match, nullable=[]), table, listing) }}
        {% if match.nullable %}
        union all
        {{ dedup_merge.default___listed_rows_sql(match, table, 'dedup_with_null') }}
        where {{ rows_have_null | join(' or ') }}
        {% endif %}
        ) as dedup_rows
        offset 0
{% endmacro %}


{#- A partitioned table takes a unique index only with its partition columns; a plain one serves the lookups too. -#}
{% macro postgres___ensure_key_index(run, key) %}
    {% if dedup_merge.postgres___key_index(run, key).can_probe %}
        {{ return(none) }}
    {% elif not dedup_merge._postgres_owns_table(run) %}
        {% do dedup_merge._say(run.name, 'the key has no index, and only the owner of the table can add one.',
            ['Until then, every run scans the table.']) %}
        {{ return(none) }}
    {% endif %}
    {% do dedup_merge._announce(run, 'indexing the key') %}
    {% set names = dedup_merge._list(key, '{quoted}') %}
    {% set definition = 'index dedup_key_' ~ run.token ~ ' on ' ~ run.target ~ ' (' ~ names ~ ')' %}
    {% set creating %}
        begin
            set constraints all immediate;
            execute {{ dedup_merge._literal('create unique ' ~ definition) }} || case
                when current_setting('server_version_num')::integer >= 150000 then ' nulls not distinct' else ''
            end;
        exception when feature_not_supported then
            create {{ definition }};
        end
    {% endset %}
    {% do dedup_merge._execute(run, 'index the key', dedup_merge._postgres_block_sql(creating)) %}
{% endmacro %}


{% macro postgres___drop_key_index(run) %}
    {% do dedup_merge._postgres_drop_indexes(run, 'dedup_key_[0-9a-f]{24}') %}
{% endmacro %}


{#- An index cannot be built while a deferred constraint is pending. -#}
{% macro postgres___set_indexes_aside(run) %}
    {% set restoring = dedup_merge._postgres_drop_indexes(run, '(?s).*') %}
    {{ return(['set constraints all immediate'] + restoring if restoring else []) }}
{% endmacro %}


{#- Drops the indexes whose names fit a pattern, and returns the statements that make them again. Left alone: an index
    that a foreign key or a view rests on, and one with a role or a place that its definition does not carry. -#}
{% macro _postgres_drop_indexes(run, pattern) %}
    {% set select %}
        select
            relname as name,
            case
                when conname is null then format('drop index %s', indexrelid::regclass)
                else format('alter table %s drop constraint %I', indrelid::regclass, conname)
            end as dropping,
            case
                when conname is null then pg_get_indexdef(indexrelid)
                else format(
                    'alter table %s add constraint %I %s; comment on constraint %2$I on %1$s is %4$L',
                    indrelid::regclass, conname,
                    pg_get_constraintdef(pg_constraint.oid), obj_description(pg_constraint.oid, 'pg_constraint')
                )
            end || format(
                '; comment on index %s is %L', indexrelid::regclass, obj_description(indexrelid, 'pg_class')
            ) as creating
        from pg_index
        inner join pg_class on pg_index.indexrelid = pg_class.oid
        left join pg_constraint on pg_constraint.conindid = indexrelid and contype in ('p', 'u', 'x')
        where indrelid = {{ dedup_merge._postgres_oid(run.target) }}
            and pg_has_role(relowner, 'usage')
            and relkind = 'i' and not relispartition and reltablespace = 0
            and indisvalid and not indisreplident and not indisclustered
            and (conname is null or reloptions is null and not condeferrable)
            and not (indisprimary and exists (select 1 from pg_publication))
            and not exists (select 1 from pg_depend where refobjid in (indexrelid, pg_constraint.oid) and deptype = 'n')
        order by indexrelid
    {% endset %}
    {% set restoring = [] %}
    {% for row in dedup_merge._query(run, 'list indexes', select) if dedup_merge._fullmatch(pattern, row.name) %}
        {% do dedup_merge._execute(run, 'drop index', row.dropping) %}
        {% do restoring.append(row.creating) %}
    {% endfor %}
    {{ return(restoring) }}
{% endmacro %}
