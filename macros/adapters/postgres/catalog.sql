{% macro _postgres_oid(relation) %}
    {{ return('to_regclass(' ~ dedup_merge._literal(relation) ~ ')') }}
{% endmacro %}


{% macro _postgres_schema_oid(relation) %}
    {% set schema = relation.include(database=false, identifier=false) %}
    {{ return('to_regnamespace(' ~ dedup_merge._literal(schema) ~ ')') }}
{% endmacro %}


{#- State is sought by name, since `to_regclass` fails on a schema that the role may not use. -#}
{% macro postgres___find_relations(run, suffixes) %}
    {% set apart = dedup_merge._side_table(run.target, '', 'own_schema') %}
    {% set stem = dedup_merge._literal(apart.include(database=false, schema=false)) %}
    {% set table, own_schema = dedup_merge._postgres_oid(run.target), dedup_merge._postgres_schema_oid(apart) %}
    {% set select %}
        select
            wanted.suffix,
            relnamespace = {{ own_schema }} as is_apart,
            relkind::text as kind,
            pg_has_role(relowner, 'usage') as is_owned,
            has_schema_privilege(relnamespace, 'usage') and has_table_privilege(pg_class.oid, 'select') as is_readable,
            row_security_active(pg_class.oid) as is_filtered,
            relreplident = 'd'
                and not exists (select 1 from pg_index where indrelid = pg_class.oid and indisprimary)
                and (wanted.suffix <> '' or exists (select 1 from pg_publication)) as lacks_key,
            (
                select string_agg(distinct case
                    when indexrelid::regclass::text ~ 'dedup_key_[0-9a-f]{24}$' then 'own'
                    when indisunique then 'unique'
                end, ' ')
                from pg_index
                where indrelid = pg_class.oid
            ) as indexes
        from (
            select '', {{ table }}::oid
            union all
            select substr(relname, {{ apart.identifier | length + 1 }}), oid
            from pg_class
            where relnamespace in ({{ dedup_merge._postgres_schema_oid(run.target) }}, {{ own_schema }})
                and relname = any(array(
                    select ((parse_ident({{ stem }}))[1] || suffix)::name
                    from unnest(array['{{ suffixes | join("', '") }}']) as suffix
                ))
        ) as wanted (suffix, relation)
        inner join pg_class on pg_class.oid = wanted.relation
    {% endset %}
    {% set rows = dedup_merge._query(run, 'find tables', select) %}
    {% set table = rows | rejectattr('suffix') | first %}
    {% set indexes = table and table.indexes or '' %}
    {{ return(dedup_merge._new_found(
        kind={'v': 'view', 'm': 'materialized_view'}.get(table.kind, 'table') if table else none,
        suffixes=rows | map(attribute='suffix') | select | list,
        apart=rows | selectattr('is_apart') | map(attribute='suffix') | list,
        not_owned=rows | rejectattr('is_owned') | map(attribute='suffix') | list,
        unreadable=rows | rejectattr('is_readable') | map(attribute='suffix') | list,
        unkeyed=rows | selectattr('lacks_key') | selectattr('is_owned') | map(attribute='suffix') | list,
        filtered=rows | selectattr('is_filtered') | map(attribute='suffix') | list,
        has_index='unique' in indexes,
        has_own_index='own' in indexes
    )) }}
{% endmacro %}


{#- A base type is the column's type with its domains unwrapped, inside arrays too. -#}
{% macro postgres___described_columns(run, tables) %}
    {% set oids = [] %}
    {% for table in tables %}
        {% do oids.append(dedup_merge._postgres_oid(table)) %}
    {% endfor %}
    {% set select %}
        select
            attname,
            format_type(atttypid, atttypmod) as type_name,
            case when attcollation not in (0, 100) then attcollation::regcollation::text end as collation_name,
            case when attgenerated <> '' then 'stored' when attidentity <> '' then 'identity' end as generation,
            case when atttypid >= 10000 then (
                with recursive layers (type_id, modifier, brackets, depth) as (
                    select atttypid, atttypmod, ''::text, 0
                    union all
                    select
                        case when typtype = 'd' then typbasetype else typelem end,
                        case when typtype = 'd' then typtypmod else modifier end,
                        brackets || case when typtype = 'd' then '' else '[]' end,
                        depth + 1
                    from layers
                    inner join pg_type on layers.type_id = pg_type.oid
                    where typtype = 'd' or typcategory = 'A'
                )
                select format_type(type_id, modifier) || brackets from layers order by depth desc limit 1
            ) end as base_type,
            array_position(array[{{ oids | join(', ') }}], attrelid::regclass) as table_number
        from pg_attribute
        where attrelid in ({{ oids | join(', ') }}) and attnum > 0 and not attisdropped
        order by attnum
    {% endset %}
    {% set rows = dedup_merge._query(run, 'describe', select) %}
    {% set described = [] %}
    {% for table in tables %}
        {% do described.append(rows | selectattr(5, 'equalto', loop.index) | list) %}
    {% endfor %}
    {{ return(described) }}
{% endmacro %}


{% macro postgres___widening_obstacle(run, column, type) %}
    {% if not dedup_merge._postgres_owns_table(run) %}
        {{ return('this role does not own the table') }}
    {% endif %}
    {% set tables = [dedup_merge._postgres_oid(run.target)] %}
    {% for suffix in dedup_merge._state_that(run, 'option') %}
        {% do tables.append(dedup_merge._postgres_oid(dedup_merge._state(run, suffix))) %}
    {% endfor %}
    {% set select %}
        select distinct pg_rewrite.ev_class::regclass::text
        from pg_depend
        inner join pg_rewrite on pg_depend.classid = 'pg_rewrite'::regclass and pg_depend.objid = pg_rewrite.oid
        inner join pg_attribute
            on pg_depend.refobjid = pg_attribute.attrelid and pg_depend.refobjsubid = pg_attribute.attnum
        where pg_attribute.attrelid in ({{ tables | join(', ') }})
            and pg_attribute.attname = {{ dedup_merge._literal(column.name) }}
        order by 1
    {% endset %}
    {% set views = dedup_merge._query(run, 'find views', select) %}
    {{ return('the view ' ~ (views | map(attribute=0) | join(', ')) ~ ' depends on it' if views else none) }}
{% endmacro %}


{#- ANALYZE replaces this figure with an estimate, and a crash with 0. Either only leads to a count. -#}
{% macro postgres___tally_sql(table) %}
    {% set oid = dedup_merge._postgres_oid(table) %}
    {% set parts = 'select ' ~ oid ~ ' as relid union select relid from pg_partition_tree(' ~ oid ~ ')' %}
    {{ return('(select sum(pg_stat_get_live_tuples(relid)) from (' ~ parts ~ ') as parts)') }}
{% endmacro %}
