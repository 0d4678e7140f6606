{#- A foreign key to the table survives a full refresh if the new rows satisfy it. Otherwise it is lost,
    which is harmless only if this dbt run rebuilds its table. -#}
{% macro duckdb___plan_replacement(run) %}
    {% set incoming = [] %}
    {% for key in dedup_merge._duckdb_foreign_keys(run) if key.parent | lower == run.target.identifier | lower %}
        {% do incoming.append(key) %}
    {% endfor %}
    {% do run.update(incoming_keys=incoming, lost_keys=[]) %}
    {% set held = dedup_merge._describe(run.target | string) if run.incoming_keys else [] %}
    {% set rebuilt_as = ['table'] + (['incremental', 'dedup_merge'] if flags.FULL_REFRESH else []) %}
    {% for key in run.incoming_keys %}
        {% set obstacle = dedup_merge._duckdb_key_obstacle(run, key, held) %}
        {% if obstacle %}
            {% do run.lost_keys.append(key) %}
        {% endif %}
        {% if obstacle and not dedup_merge._is_rebuilt(run.target.schema, key.child, rebuilt_as) %}
            {% do (run.warnings if run.settings.force else run.findings).append({
                'problem': 'the full refresh breaks ' ~ key.definition ~ ' of ' ~ key.child ~ ', since ' ~ obstacle ~ '.',
                'details': ['That table keeps its rows and loses the foreign key.' if run.settings.force else
                    'Rebuild both tables (' ~ run.name ~ '+), or run once with ' ~ dedup_merge._force_hint(run) ~ ', which drops the foreign key.']
            }) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _duckdb_key_obstacle(run, key, held) %}
    {% set parent, child = [], [] %}
    {% for name, own_name in zip(fromjson(key.parent_columns), fromjson(key.child_columns)) %}
        {% set column = dedup_merge._counterpart({'name': name}, run.columns) %}
        {% if not column or column.type != dedup_merge._counterpart({'name': name}, held).type %}
            {{ return(name ~ ' changes its type or goes') }}
        {% endif %}
        {% do parent.append(column) %}
        {% do child.append(dict(column, quoted=dedup_merge._quote(own_name))) %}
    {% endfor %}
    {% set table = api.Relation.create(run.target.database, run.target.schema, key.child) %}
    {% set referring = dedup_merge._in_slots(child, table, dedup_merge._each(child, '{quoted} is not null') | join(' and ')) %}
    {% set orphans = dedup_merge._count(dedup_merge._rows_without_keys(parent, referring, dedup_merge._keys_of(parent, dedup_merge._planned_rows(run)), [])) %}
    {{ return(dedup_merge._counted(orphans, 'row') ~ ' there would refer to nothing' if orphans else none) }}
{% endmacro %}


{% macro duckdb___replace_table(run) %}
    {% if not run.incoming_keys %}
        {{ return(dedup_merge.default___replace_table(run)) }}
    {% endif %}
    {% set constraints = dedup_merge._duckdb_referred_constraints(run) %}
    {% set restoring = dedup_merge._duckdb_set_aside(run, dedup_merge._duckdb_descendants(run), run.lost_keys) %}
    {% do dedup_merge._drop_existing(run) %}
    {% if run.settings.has_contract %}
        {% do dedup_merge._create_table(run, run.target) %}
    {% else %}
        {% set definitions = dedup_merge._each(run.columns, '{quoted} {type}{collate}') + constraints %}
        {% do dedup_merge._execute('create table ' ~ run.target ~ ' (' ~ (definitions | join(', ')) ~ ')') %}
        {% do dedup_merge._execute('insert into ' ~ run.target ~ '\n' ~ dedup_merge._fresh_rows_sql(run)) %}
    {% endif %}
    {% do dedup_merge._execute(restoring) %}
{% endmacro %}


{#- The table's keys on which the surviving foreign keys rest. -#}
{% macro _duckdb_referred_constraints(run) %}
    {% set referred = run.incoming_keys | reject('in', run.lost_keys) | map(attribute='parent_columns') | map('lower') | list %}
    {% set constraints = [] %}
    {% for definition, columns in dedup_merge._query(
        'select constraint_text, to_json(constraint_column_names) from duckdb_constraints() where '
        ~ dedup_merge._duckdb_is_table(run.target) ~ " and constraint_type in ('PRIMARY KEY', 'UNIQUE')"
    ) if columns | lower in referred %}
        {% do constraints.append(definition) %}
    {% endfor %}
    {{ return(constraints) }}
{% endmacro %}
