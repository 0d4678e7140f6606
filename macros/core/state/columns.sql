{#- The model's columns as its state holds them. State is never narrowed. -#}


{#- In a table without a prefix every name is ours and unquoted, so its letter case is the engine's choice. -#}
{% macro _state_columns(run, suffix) %}
    {% set is_ours = not run.state_tables[suffix].prefix %}
    {% set columns = [] %}
    {% for column in dedup_merge._describe(run, dedup_merge._state(run, suffix)) %}
        {% do columns.append(dict(column, name=column.folded) if is_ours else column) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{#- Those of these columns that each state table in use has, under their names there. -#}
{% macro _copies_in_state(run, layout, columns) %}
    {% set slots = columns | map(attribute='slot') | list %}
    {% set copies = {} %}
    {% for suffix, state_table in run.state_tables.items()
        if state_table.copies and dedup_merge._has_state(run, layout, suffix) %}
        {% do copies.update({suffix: state_table.copies(layout) | selectattr('slot', 'in', slots) | list}) %}
    {% endfor %}
    {{ return(dict(copies.items() | selectattr(1))) }}
{% endmacro %}


{#- Select items that read these columns by slot from a state table, which has the `held` ones. -#}
{% macro _kept_values_sql(columns, held) %}
    {% set items = [] %}
    {% for column in columns | unique(attribute='slot') %}
        {% set value = dedup_merge._kept_value_sql(column, dedup_merge._column_named(column.name, held)) %}
        {% do items.append(value ~ column.collate ~ ' as ' ~ column.slot) %}
    {% endfor %}
    {{ return(dedup_merge._lines(items)) }}
{% endmacro %}


{#- A number or time that is finer than its column is left as it is. -#}
{% macro _kept_value_sql(column, kept) %}
    {% if not kept or kept.type == column.type %}
        {{ return(kept.quoted if kept else dedup_merge._cast('null', column.type)) }}
    {% endif %}
    {% set kinds = [['integer', 'decimal', 'float'], ['date', 'timestamp', 'timestamptz']] %}
    {% set are_alike = kept.family in kinds[0] and column.family in kinds[0]
        or kept.family in kinds[1] and column.family in kinds[1] %}
    {% set is_finer = are_alike and not dedup_merge._keeps_every_value(column.type, kept.type) %}
    {{ return(kept.quoted if is_finer else dedup_merge._retyped_sql(dict(column, old_type=kept.type), kept.quoted)) }}
{% endmacro %}


{#- Makes a state table able to take these columns' values. -#}
{% macro _fit_state(run, suffix, columns) %}
    {% set table, held = dedup_merge._state(run, suffix), dedup_merge._state_columns(run, suffix) %}
    {% set by_name = dict(zip(dedup_merge._names(held), held)) %}
    {% set retyped = [] %}
    {% for column in columns if column.name in by_name and by_name[column.name].type != column.type %}
        {% set kept = by_name[column.name] %}
        {% if column.follows_data or not dedup_merge._keeps_every_value(kept.type, column.type) %}
            {% do dedup_merge._assert_values_fit(run, table, kept, column) %}
            {% set held_only_null = not dedup_merge._has_values(run, table, kept) %}
            {% do retyped.append(dict(column, old_type=kept.type, held_only_null=held_only_null)) %}
        {% endif %}
    {% endfor %}
    {% do dedup_merge._add_columns(run, table, dedup_merge._without(columns, held)) %}
    {% if retyped %}
        {% do dedup_merge._seam('_retype_columns')(run, table, retyped) %}
    {% endif %}
{% endmacro %}


{#- A column follows its data only once its values are found to fit in all of its places. -#}
{% macro _assert_values_fit(run, table, kept, column) %}
    {% if not column.follows_data and not dedup_merge._values_fit(run, table, kept, column.type) %}
        {% set holding = table.identifier ~ ' holds ' ~ kept.type ~ ' values in ' ~ kept.name %}
        {% do dedup_merge._fail(run.name, holding ~ " that the model's " ~ column.type ~ ' would change.',
            ['Give the column its former type again.', dedup_merge._full_refresh_hint()]) %}
    {% endif %}
{% endmacro %}
