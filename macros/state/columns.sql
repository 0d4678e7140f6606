{#- The model's columns as its state holds them. State is never narrowed. -#}

{% macro _state_columns(run, suffix) %}
    {{ return(dedup_merge._describe(dedup_merge._state_relation(run.target, suffix) | string)) }}
{% endmacro %}


{#- Those of the model's columns that each state table in use has, under their names there. -#}
{% macro _copies_in_state(run, columns) %}
    {% set slots = columns | map(attribute='slot') | list %}
    {% set copies = {} %}
    {% for suffix, kept in {
        'changes': run.columns,
        'deletes': dedup_merge._delete_columns(run),
        'extracts': dedup_merge._extract_columns(run) if run.extracted_at else [],
        'groups': dedup_merge._numbered('group', run.groups)
    }.items() if suffix in run.state and suffix not in run.outdated and kept | selectattr('slot', 'in', slots) | list %}
        {% do copies.update({suffix: kept | selectattr('slot', 'in', slots) | list}) %}
    {% endfor %}
    {{ return(copies) }}
{% endmacro %}


{#- Select items that read a state table by slot. A number or time that is finer than its column is left as it is. -#}
{% macro _kept_values_sql(run, suffix, columns) %}
    {% set held = dedup_merge._state_columns(run, suffix) %}
    {% set kinds = {'integer': 'number', 'decimal': 'number', 'float': 'number', 'date': 'time', 'timestamp': 'time', 'timestamptz': 'time'} %}
    {% set items = [] %}
    {% for column in columns | unique(attribute='slot') %}
        {% set kept = dedup_merge._counterpart(column, held) %}
        {% set stays = kinds.get(kept.family, 'other') == kinds.get(column.family) and not dedup_merge._keeps_every_value(column.type, kept.type) %}
        {% set value = column.quoted if stays else dedup_merge._retyped_sql(dict(column, old_type=kept.type), column.quoted) %}
        {% do items.append(value ~ column.collate ~ ' as ' ~ column.slot) %}
    {% endfor %}
    {{ return(items | join(', ')) }}
{% endmacro %}


{#- Makes a state table able to take these columns' values. -#}
{% macro _fit_state(run, suffix, columns) %}
    {% set table = dedup_merge._state_relation(run.target, suffix) %}
    {% set held = dedup_merge._state_columns(run, suffix) %}
    {% set by_name = dict(zip(dedup_merge._names(held), held)) %}
    {% set retyped = [] %}
    {% for column in columns if column.name in by_name and by_name[column.name].type != column.type
        and (column.follows_data or not dedup_merge._keeps_every_value(by_name[column.name].type, column.type)) %}
        {% set kept = by_name[column.name] %}
        {% if not dedup_merge._values_fit(run, table, kept, column.type) %}
            {% do dedup_merge._fail(run.name,
                table.identifier ~ ' holds ' ~ kept.type ~ ' values in ' ~ kept.name ~ " that the model's " ~ column.type ~ ' would change.',
                ['Give the column its former type again.', dedup_merge._full_refresh_hint()]) %}
        {% endif %}
        {% do retyped.append(dict(column, old_type=kept.type, held_only_null=not dedup_merge._has_values(table, kept))) %}
    {% endfor %}
    {% do dedup_merge._add_columns(table, dedup_merge._without(columns, held)) %}
    {% if retyped %}
        {% do dedup_merge._seam('_retype_columns')(run, table, retyped) %}
    {% endif %}
{% endmacro %}
