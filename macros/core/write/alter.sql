{% macro _alter(run, table, change) %}
    {% do dedup_merge._execute(run, 'alter', 'alter table ' ~ table ~ ' ' ~ change) %}
{% endmacro %}


{% macro _add_columns(run, table, columns) %}
    {% for change in dedup_merge._each(columns, 'add column {quoted} {type}{collate}') %}
        {% do dedup_merge._alter(run, table, change) %}
    {% endfor %}
{% endmacro %}


{#- Whether a stored column is renamed, retyped or dropped. -#}
{% macro _alters_columns(layout) %}
    {% set columns = layout.columns %}
    {{ return(layout.dropped or columns | selectattr('old_quoted') | list or columns | selectattr('old_type') | list) }}
{% endmacro %}


{#- Makes real the schema change that the layout plans. Returns the findings that stopped it. -#}
{% macro default___alter_table(run, layout) %}
    {% set renamed = layout.columns | selectattr('old_quoted') %}
    {% set retyped = layout.columns | selectattr('old_type') | list %}
    {% for change in dedup_merge._each(renamed, 'rename column {old_quoted} to {quoted}') %}
        {% do dedup_merge._alter(run, run.target, change) %}
    {% endfor %}
    {% do dedup_merge._add_columns(run, run.target, layout.columns | selectattr('is_new')) %}
    {% if retyped %}
        {% do dedup_merge._seam('_retype_columns')(run, run.target, retyped) %}
    {% endif %}
    {% for column in layout.dropped %}
        {% do dedup_merge._alter(run, run.target, 'drop column ' ~ column.quoted) %}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}


{#- Takes each of a table's columns from its `old_type` to its `type`. -#}
{% macro default___retype_columns(run, table, columns) %}
    {% for column in columns %}
        {% set change = 'alter column {quoted} set data type {type}{collate} using '.format(**column) %}
        {% do dedup_merge._alter(run, table, change ~ dedup_merge._retyped_sql(column, column.quoted)) %}
    {% endfor %}
{% endmacro %}


{#- The same for a format that changes only its metadata, and so takes no expression. -#}
{% macro _widen_in_place(run, table, columns) %}
    {% for change in dedup_merge._each(columns, 'alter column {quoted} set data type {type}') %}
        {% do dedup_merge._alter(run, table, change) %}
    {% endfor %}
{% endmacro %}


{#- Returns why a stored column cannot take a wider type, in words, or none. -#}
{% macro default___widening_obstacle(run, column, type) %}
    {{ return(none) }}
{% endmacro %}


{#- Returns the same for any other type, where the run would otherwise be refused and a rewrite is worth its cost. -#}
{% macro default___retyping_obstacle(run, column, type) %}
    {{ return(dedup_merge._seam('_widening_obstacle')(run, column, type)) }}
{% endmacro %}


{#- Returns findings about what the engine's storage lacks, or changes in the batch's values without a word. -#}
{% macro default___storage_losses(run, staged, layout) %}
    {{ return([]) }}
{% endmacro %}
