{#- The two columns that the package adds: the changed-at time and the tombstone. -#}

{% macro _added_names(settings) %}
    {% set names = {} %}
    {% for role in ['changed_at', 'deleted_at'] if settings[role ~ '_column'] %}
        {% do names.update({role: dedup_merge._unquoted(settings[role ~ '_column'])}) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{% macro _reject_added_name_clashes(run, batch) %}
    {% set names = dedup_merge._added_names(run.settings) %}
    {% for role, name in names.items() if dedup_merge._columns_named(name, batch) %}
        {% do dedup_merge._fail(run.name, "the batch has a column '" ~ name ~ "', which dedup_" ~ role ~ '_column adds to the table.',
            ['Rename the column in the model, or give dedup_' ~ role ~ '_column another name.']) %}
    {% endfor %}
    {% if names.values() | unique | list | length < names | length %}
        {% do dedup_merge._fail(run.name, "dedup_changed_at_column and dedup_deleted_at_column are both '" ~ names.deleted_at ~ "'.",
            ['Give each its own name.']) %}
    {% endif %}
{% endmacro %}


{% macro _plan_added_columns(run) %}
    {% do run.update(added=[], changed_at=none, deleted_at=none) %}
    {% for role, name in dedup_merge._added_names(run.settings).items() %}
        {% set column = dedup_merge._counterpart({'name': name}, run.columns) or dedup_merge._plan_added_column(run, role, name) %}
        {% if column.family not in ['timestamptz', 'timestamp'] %}
            {% do dedup_merge._fail(run.name, 'dedup_' ~ role ~ "_column names '" ~ column.name ~ "', which is " ~ column.type ~ ' in the table.',
                ['It must be a timestamp with time zone. Change its type, or choose another name.']) %}
        {% endif %}
        {% do run.update({role: column}) %}
        {% do run.added.append(column) %}
    {% endfor %}
{% endmacro %}


{#- A tombstone column under a new name is the old one renamed: its tombstones must not come alive. -#}
{% macro _plan_added_column(run, role, name) %}
    {% set former = dedup_merge._former_tombstone_column(run, run.columns) if role == 'deleted_at' and not run.is_fresh else none %}
    {% if former %}
        {% do former.update(old_quoted=former.quoted, name=name, folded=name | lower, quoted=dedup_merge._quote(name)) %}
        {{ return(former) }}
    {% endif %}
    {% set column = dedup_merge._column(name, run.dialect.timestamptz, run.columns | length + 1) %}
    {% do column.update(is_new=true, source=none) %}
    {% do run.columns.append(column) %}
    {{ return(column) }}
{% endmacro %}


{% macro _former_tombstone_column(run, columns) %}
    {{ return(dedup_merge._counterpart({'name': run.shape.deleted_at}, columns) if run.shape.get('deleted_at') else none) }}
{% endmacro %}
