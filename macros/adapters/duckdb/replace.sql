{#- A foreign key to the table survives a full refresh if the new rows satisfy it. Otherwise it is lost,
    which is harmless only if this dbt run rebuilds its table. -#}
{% macro duckdb___plan_replacement(run, layout, changes) %}
    {% set incoming, lost, findings = [], [], [] %}
    {% for key in dedup_merge._duckdb_foreign_keys(run) if key.parent | lower == run.target.identifier | lower %}
        {% do incoming.append(key) %}
    {% endfor %}
    {% set existing = dedup_merge._describe(run, run.target) if incoming else [] %}
    {% set rebuilt_as = ['table'] + (['incremental', 'dedup_merge'] if flags.FULL_REFRESH else []) %}
    {% for key in incoming %}
        {% set obstacle = dedup_merge._duckdb_key_obstacle(run, layout, changes, key, existing) %}
        {% if obstacle %}
            {% do lost.append(key) %}
        {% endif %}
        {% if obstacle and not dedup_merge._is_rebuilt(run.target.schema, key.child, rebuilt_as) %}
            {% do findings.append(dedup_merge._new_finding(
                'the full refresh breaks ' ~ key.definition ~ ' of ' ~ key.child ~ ', since ' ~ obstacle ~ '.',
                ['Rebuild both tables, as ' ~ run.name ~ '+ does.'],
                guard='dependents',
                effect='That table keeps its rows and loses the foreign key.'
            )) %}
        {% endif %}
    {% endfor %}
    {{ return(dedup_merge._new_replacement(dependents=incoming, lost=lost, findings=findings)) }}
{% endmacro %}


{% macro _duckdb_key_obstacle(run, layout, changes, key, existing) %}
    {% set parent, child = [], [] %}
    {% for name, own_name in zip(fromjson(key.parent_columns), fromjson(key.child_columns)) %}
        {% set column = dedup_merge._column_named(name, layout.columns) %}
        {% if not column or column.type != dedup_merge._column_named(name, existing).type %}
            {{ return(name ~ ' changes its type or goes') }}
        {% endif %}
        {% do parent.append(column) %}
        {% do child.append(dict(column, quoted=dedup_merge._quote(own_name))) %}
    {% endfor %}
    {% set table = api.Relation.create(run.target.database, run.target.schema, key.child) %}
    {% set refers = dedup_merge._all(dedup_merge._each(child, '{quoted} is not null')) %}
    {% set referring = dedup_merge._in_slots('referring', child, table, refers) %}
    {% set keys = dedup_merge._keys_of('parent_keys', parent, dedup_merge._planned_rows(layout, changes)) %}
    {% set orphans = dedup_merge._rows_without_keys('orphans', dedup_merge._new_match(parent, []), referring, keys) %}
    {% set count = dedup_merge._count(run, 'orphans', orphans) %}
    {{ return(dedup_merge._counted(count, 'row') ~ ' there would refer to nothing' if count else none) }}
{% endmacro %}


{% macro duckdb___replace_table(run, layout, changes, replacement) %}
    {% if not replacement.dependents %}
        {{ return(dedup_merge.default___replace_table(run, layout, changes, replacement)) }}
    {% endif %}
    {% set constraints = dedup_merge._duckdb_referred_constraints(run, replacement) %}
    {% set descendants, findings = dedup_merge._duckdb_descendants(run) %}
    {% if findings %}
        {{ return(findings) }}
    {% endif %}
    {% set restoring = dedup_merge._duckdb_set_aside(run, descendants, replacement.lost) %}
    {% set select = dedup_merge._fresh_rows_sql(layout, changes) %}
    {% do dedup_merge._drop_existing(run) %}
    {% if run.settings.has_contract %}
        {% do dedup_merge._create_table(run, layout, run.target, select) %}
    {% else %}
        {% set definitions = dedup_merge._each(layout.columns, '{quoted} {type}{collate}') + constraints %}
        {% set create = 'create table ' ~ run.target ~ ' (' ~ definitions | join(', ') ~ ')' %}
        {% do dedup_merge._execute(run, 'create', create) %}
        {% do dedup_merge._execute(run, 'fill', 'insert into ' ~ run.target ~ '\n' ~ select) %}
    {% endif %}
    {% do dedup_merge._execute(run, 'restore', restoring) %}
    {{ return([]) }}
{% endmacro %}


{#- The table's keys on which the surviving foreign keys rest. -#}
{% macro _duckdb_referred_constraints(run, replacement) %}
    {% set surviving = replacement.dependents | reject('in', replacement.lost) %}
    {% set referred = surviving | map(attribute='parent_columns') | map('lower') | list %}
    {% set items = 'constraint_text, to_json(constraint_column_names)' %}
    {% set is_key = "constraint_type in ('PRIMARY KEY', 'UNIQUE')" %}
    {% set constraints = [] %}
    {% for definition, columns in dedup_merge._duckdb_look_up(run, items, 'constraints', run.target, is_key)
        if columns | lower in referred %}
        {% do constraints.append(definition) %}
    {% endfor %}
    {{ return(constraints) }}
{% endmacro %}
