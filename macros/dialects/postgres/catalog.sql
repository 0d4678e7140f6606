{% macro _regclass(relation) %}
    {{ return('to_regclass(' ~ dedup_merge._literal(relation) ~ ')') }}
{% endmacro %}


{#- The model's own table has the empty suffix. -#}
{% macro postgres___find_relations(run, stem) %}
    {% set finding %}
        select
            wanted.suffix,
            cast(relkind as text) as kind,
            pg_has_role(relowner, 'usage') as is_owned,
            relreplident = 'd' and not exists (select 1 from pg_index where indrelid = pg_class.oid and indisprimary)
                and (wanted.suffix <> '' or exists (select 1 from pg_publication)) as lacks_key,
            exists (
                select 1 from pg_index
                where indrelid = pg_class.oid and indisunique and cast(cast(indexrelid as regclass) as text) !~ 'dedup_key_[0-9a-f]{24}$'
            ) as has_unique_index
        from (
            values ('', {{ dedup_merge._regclass(run.target) }})
            {%- for suffix in dedup_merge._state_suffixes() -%}
            , ('{{ suffix }}', {{ dedup_merge._regclass(run.target.replace_path(identifier=stem ~ suffix)) }})
            {%- endfor %}
        ) as wanted (suffix, relation)
        inner join pg_class on pg_class.oid = wanted.relation
    {% endset %}
    {% set rows = dedup_merge._query(finding) %}
    {% set table = rows | rejectattr('suffix') | first %}
    {% do run.update(
        unkeyed=rows | selectattr('lacks_key') | selectattr('is_owned') | map(attribute='suffix') | list,
        has_unique_index=table and table.has_unique_index
    ) %}
    {{ return({
        'existing': {'v': 'view', 'm': 'materialized_view'}.get(table.kind, 'table') if table else none,
        'suffixes': rows | map(attribute='suffix') | select | list,
        'not_owned': rows | rejectattr('is_owned') | map(attribute='suffix') | list
    }) }}
{% endmacro %}


{% macro postgres___described_columns(table) %}
    {% set describing %}
        select
            attname,
            format_type(atttypid, atttypmod),
            case when attcollation not in (0, 100) then cast(cast(attcollation as regcollation) as text) end,
            case when attgenerated <> '' then 'stored' when attidentity <> '' then 'identity' end,
            case when atttypid >= 10000 then ({{ dedup_merge._postgres_base_type_sql() }}) end
        from pg_attribute
        where attrelid = {{ dedup_merge._regclass(table) }} and attnum > 0 and not attisdropped
        order by attnum
    {% endset %}
    {{ return(dedup_merge._query(describing)) }}
{% endmacro %}


{#- A column's type with its domains unwrapped, inside arrays too. -#}
{% macro _postgres_base_type_sql() -%}
    with recursive layers (type_id, modifier, brackets, depth) as (
        select atttypid, atttypmod, cast('' as text), 0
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
{%- endmacro %}


{% macro postgres___widening_obstacle(run, column, type) %}
    {% if not dedup_merge._postgres_owns_table(run) %}
        {{ return('this role does not own the table') }}
    {% endif %}
    {% set finding %}
        select distinct cast(cast(pg_rewrite.ev_class as regclass) as text)
        from pg_depend
        inner join pg_rewrite on pg_depend.classid = cast('pg_rewrite' as regclass) and pg_depend.objid = pg_rewrite.oid
        inner join pg_attribute on pg_depend.refobjid = pg_attribute.attrelid and pg_depend.refobjsubid = pg_attribute.attnum
        where pg_attribute.attrelid = {{ dedup_merge._regclass(run.target) }} and pg_attribute.attname = {{ dedup_merge._literal(column.name) }}
        order by 1
    {% endset %}
    {% set views = dedup_merge._query(finding) %}
    {{ return('the view ' ~ (views | join(', ', 0)) ~ ' depends on it' if views else none) }}
{% endmacro %}
