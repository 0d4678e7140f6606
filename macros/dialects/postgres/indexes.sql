{#- The B-trees that find a key: those that start with all of its columns, and unique ones on some of them.
    One `is_strict` if no two rows can have a key, as two can with a NULL, another collation or an inheriting table. -#}
{% macro _postgres_key_indexes(run) %}
    {% if run.key_indexes is undefined %}
        {% set table = dedup_merge._regclass(run.target) %}
        {% set finding %}
            with key_columns as (
                select array_agg(attnum) as numbers from pg_attribute
                where attrelid = {{ table }}
                    and attname in ({% for column in run.key %}{{ dedup_merge._literal(column.name) }}{{ ', ' if not loop.last }}{% endfor %})
            )
            select
                indisunique and (cast(indkey as smallint[]))[0:indnkeyatts - 1] <@ numbers
                and not (select relhassubclass and relkind = 'r' from pg_class where oid = {{ table }})
                and not exists (
                    select 1 from pg_attribute
                    where attrelid = {{ table }} and attnum = any(numbers) and (
                        attcollation not in (0, indcollation[array_position(cast(indkey as smallint[]), attnum)])
                        or not attnotnull and strpos(pg_get_indexdef(indexrelid), ' NULLS NOT DISTINCT') = 0
                    )
                ) as is_strict
            from key_columns, pg_index
            inner join pg_class on pg_index.indexrelid = pg_class.oid
            inner join pg_am on pg_class.relam = pg_am.oid
            where indrelid = {{ table }} and amname = 'btree' and indisvalid and indpred is null
                and (
                    indnkeyatts >= {{ run.key | length }} and (cast(indkey as smallint[]))[0:{{ run.key | length - 1 }}] @> numbers
                    or indisunique and (cast(indkey as smallint[]))[0:indnkeyatts - 1] <@ numbers
                )
        {% endset %}
        {% do run.update(key_indexes=dedup_merge._query(finding) | list) %}
    {% endif %}
    {{ return(run.key_indexes) }}
{% endmacro %}


{% macro postgres___has_key_index(run) %}
    {{ return(dedup_merge._postgres_key_indexes(run) | length > 0) }}
{% endmacro %}


{% macro postgres___is_known_unique(run) %}
    {{ return(dedup_merge._postgres_key_indexes(run) | selectattr('is_strict') | list | length > 0) }}
{% endmacro %}


{#- A partitioned table takes a unique index only with its partition columns; a plain one serves the lookups as well. -#}
{% macro postgres___ensure_key_index(run) %}
    {% if not run.probes %}
        {% do run.pop('key_indexes', none) %}
    {% endif %}
    {% if dedup_merge.postgres___has_key_index(run) %}
        {{ return(none) }}
    {% elif not dedup_merge._postgres_owns_table(run) %}
        {% do dedup_merge._say(run.name, 'the key has no index, and only the owner of the table can add one.',
            ['Until then, every run scans the table.']) %}
    {% else %}
        {% do dedup_merge._announce(run, 'indexing the key') %}
        {% set index = 'index dedup_key_' ~ run.token ~ ' on ' ~ run.target ~ ' (' ~ dedup_merge._list(run.key, '{quoted}') ~ ')' %}
        {% set creating %}
            begin
                set constraints all immediate;
                execute {{ dedup_merge._literal('create unique ' ~ index) }}
                    || case when cast(current_setting('server_version_num') as integer) >= 150000 then ' nulls not distinct' else '' end;
            exception when feature_not_supported then
                create {{ index }};
            end
        {% endset %}
        {% do dedup_merge._execute('do ' ~ dedup_merge._dollar_quoted(creating)) %}
    {% endif %}
{% endmacro %}


{% macro postgres___drop_key_index(run) %}
    {% do dedup_merge._postgres_drop_indexes(run, '^dedup_key_[0-9a-f]{24}$') %}
{% endmacro %}


{% macro _postgres_drop_indexes(run, name_pattern) %}
    {% for index in dedup_merge.postgres___droppable_indexes(run) if modules.re.match(name_pattern, index.name) %}
        {% do dedup_merge._execute(index.drop) %}
    {% endfor %}
{% endmacro %}


{#- A `drop` and a `create` statement for each index. Left alone: an index that a foreign key or a view rests on, and one with a role or a place that its definition does not carry. -#}
{% macro postgres___droppable_indexes(run) %}
    {% set finding %}
        select
            relname as name,
            case when conname is null then format('drop index %s', cast(indexrelid as regclass))
                else format('alter table %s drop constraint %I', cast(indrelid as regclass), conname) end as drop,
            case when conname is null then pg_get_indexdef(indexrelid)
                else format('alter table %s add constraint %I %s; comment on constraint %2$I on %1$s is %4$L', cast(indrelid as regclass), conname,
                    pg_get_constraintdef(pg_constraint.oid), obj_description(pg_constraint.oid, 'pg_constraint')) end
                || format('; comment on index %s is %L', cast(indexrelid as regclass), obj_description(indexrelid, 'pg_class')) as create
        from pg_index
        inner join pg_class on pg_index.indexrelid = pg_class.oid
        left join pg_constraint on pg_constraint.conindid = indexrelid and contype in ('p', 'u', 'x')
        where indrelid = {{ dedup_merge._regclass(run.target) }}
            and pg_has_role(relowner, 'usage')
            and relkind = 'i' and not relispartition and reltablespace = 0 and indisvalid and not indisreplident and not indisclustered
            and (conname is null or reloptions is null and not condeferrable)
            and not (indisprimary and exists (select 1 from pg_publication))
            and not exists (select 1 from pg_depend where refobjid in (indexrelid, pg_constraint.oid) and deptype = 'n')
        order by indexrelid
    {% endset %}
    {% set indexes = [] %}
    {% for row in dedup_merge._query(finding) %}
        {% do indexes.append(row.dict()) %}
    {% endfor %}
    {{ return(indexes) }}
{% endmacro %}
