{#- What a drop of the table would take with it or cut off: its `kind`, a `description`, and a view's schema and name.
    `doomed` follows pg_depend as DROP CASCADE does. An object that is part of a doomed one is not listed,
    except those that say who sees the table's rows and where they lie. -#}
{% macro _postgres_dependents(run) %}
    {% set table = dedup_merge._postgres_oid(run.target) %}
    {% set select %}
        with recursive links as (
            select refclassid, refobjid, refobjsubid, classid, objid, objsubid from pg_depend
            union all
            select classid, objid, objsubid, refclassid, refobjid, refobjsubid from pg_depend where deptype = 'i'
        ),
        doomed (classid, objid, objsubid) as (
            select 'pg_class'::regclass::oid, {{ table }}::oid, 0
            union
            select links.classid, links.objid, links.objsubid
            from doomed
            inner join links on doomed.classid = links.refclassid and doomed.objid = links.refobjid
                and doomed.objsubid in (0, links.refobjsubid)
        ),
        parts as (
            select pg_depend.classid, pg_depend.objid
            from doomed
            inner join pg_depend on doomed.classid = pg_depend.refclassid and doomed.objid = pg_depend.refobjid
                and doomed.objsubid in (0, pg_depend.refobjsubid)
            where deptype in ('a', 'i')
            union all
            select 'pg_class'::regclass, {{ table }}
        ),
        dependents (kind, relation, description) as (
            select
                case
                    when relkind in ('v', 'm') and objsubid = 0 then 'view'
                    when relkind in ('r', 'f') and objsubid = 0 then 'child'
                    when confdeltype not in ('a', 'r') then 'cascading'
                    else 'other'
                end,
                pg_class.oid,
                case when contype = 'f' then 'the foreign key ' || conname || ' of ' || conrelid::regclass
                    else 'the ' || pg_describe_object(classid, objid, objsubid) end
            from doomed
            left join pg_class on classid = 'pg_class'::regclass and objid = pg_class.oid
            left join pg_constraint on classid = 'pg_constraint'::regclass
                and objid = pg_constraint.oid and contype = 'f'
            where (classid, objid) not in (select classid, objid from parts)
            union all
            select 'outgoing', null, 'the foreign key ' || conname || ' of ' || conrelid::regclass
            from pg_constraint where contype = 'f' and conrelid = {{ table }}
            union all
            select 'other', null, 'its place in ' || inhparent::regclass from pg_inherits where inhrelid = {{ table }}
            union all
            select 'other', null, 'the policy ' || polname from pg_policy where polrelid = {{ table }}
            union all
            select 'other', null, 'its row security' from pg_class where oid = {{ table }} and relrowsecurity
            union all
            select 'other', null, 'its partitions' from pg_class where oid = {{ table }} and relkind = 'p'
            union all
            select 'other', null, 'its grants on columns'
            where
                {{ dedup_merge._postgres_has_column_grants_sql(table) }}
        )
        select kind, description, nspname as schema_name, relname as relation_name
        from dependents
        left join pg_class on dependents.relation = pg_class.oid
        left join pg_namespace on pg_class.relnamespace = pg_namespace.oid
        order by description
    {% endset %}
    {{ return(dedup_merge._query(run, 'find dependents', select) | list) }}
{% endmacro %}
