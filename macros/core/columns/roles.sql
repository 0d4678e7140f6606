{#- Returns the layout with the part that each column plays. `sources` are all of the batch's columns. -#}
{% macro _with_roles(run, layout, sources) %}
    {% set sent = layout.columns | selectattr('source') | list %}
    {% set unstored = [] %}
    {% for source in dedup_merge._without(sources, sent | map(attribute='source')) %}
        {% do unstored.append(dict(source, slot='b' ~ source.slot, source=source)) %}
    {% endfor %}
    {% set named = dedup_merge._named_columns(run, layout.columns, sent, unstored) %}
    {% if named.unsent_values %}
        {% do dedup_merge._assign_placeholders(run, named.unsent_values, named.fill_nulls) %}
    {% endif %}
    {% set located = layout.columns + run.dialect.locator %}
    {% set layout = dedup_merge._with_named_roles(dict(layout, located=located, sent=sent, unstored=unstored), named) %}
    {% if layout.key | length > 32 or not run.is_fresh and not layout.key | rejectattr('is_new') | list %}
        {% do dedup_merge._reject_unfit_key(run, layout.key) %}
    {% endif %}
    {% do dedup_merge._reject_unfillable(run, layout) if layout.filled %}
    {% if run.dialect.incomparable or (sent + unstored) | selectattr('family', 'equalto', 'nested') | list %}
        {% do dedup_merge._reject_incomparable(run, {
            'unique_key': layout.key,
            'dedup_recency': layout.recency,
            'dedup_extracted_at': named.extracted_at,
            'dedup_absence_scope': layout.scope
        }) %}
    {% endif %}
    {{ return(layout) }}
{% endmacro %}


{#- `named` has the columns that each option names. -#}
{% macro _with_named_roles(layout, named) %}
    {% set updatable = [] %}
    {% for column in layout.sent if column not in named.unique_key and not column.generated %}
        {% set is_listed = not named.merge_update_columns or column in named.merge_update_columns %}
        {% if column in named.recency or is_listed and column not in named.merge_exclude_columns %}
            {% do updatable.append(column) %}
        {% endif %}
    {% endfor %}
    {{ return(dict(
        layout,
        key=named.unique_key,
        recency=named.recency,
        filled=named.fill_nulls + named.unsent_values,
        unsent=named.unsent_values,
        scope=named.absence_scope,
        extracted_at=named.extracted_at[0] if named.extracted_at else none,
        updatable=updatable,
        compared=dedup_merge._without(updatable, named.ignore_changes_in + named.extracted_at)
    )) }}
{% endmacro %}


{#- The columns that each option names. -#}
{% macro _named_columns(run, columns, sent, unstored) %}
    {% set of_batch = sent + unstored %}
    {% set of_both = of_batch + columns | rejectattr('source') | list %}
    {% set named = {} %}
    {% for option, choices, must_be_stored in [
        ['unique_key', of_batch, true],
        ['dedup_recency', of_batch, true],
        ['dedup_fill_nulls', of_batch, true],
        ['dedup_unsent_values', of_batch, true],
        ['dedup_absence_scope', of_batch, run.settings.removes_absent],
        ['dedup_ignore_changes_in', of_batch, false],
        ['merge_update_columns', of_both, false],
        ['merge_exclude_columns', of_both, false],
        ['dedup_extracted_at', of_batch, false]
    ] %}
        {% set role = option.removeprefix('dedup_') %}
        {% set typed = run.settings[role] %}
        {% set resolved = dedup_merge._resolve_columns(run.name, option, typed, choices) if typed else [] %}
        {% do dedup_merge._reject_unstored(run, option, resolved, unstored) if must_be_stored and unstored %}
        {% do named.update({role: resolved}) %}
    {% endfor %}
    {{ return(named) }}
{% endmacro %}


{% macro _reject_unstored(run, option, columns, unstored) %}
    {% for column in columns if column in unstored %}
        {% set problem = option ~ " names '" ~ column.name ~ "', which is not stored in the table." %}
        {% do dedup_merge._fail(run.name, problem, ['Take it out of dedup_batch_only_columns or, if it is new, '
            ~ 'set on_schema_change to append_new_columns.']) %}
    {% endfor %}
{% endmacro %}


{% macro _assign_placeholders(run, unsent, filled) %}
    {% for typed, placeholder in run.settings.unsent_values.items() %}
        {% for column in dedup_merge._resolve_columns(run.name, 'dedup_unsent_values', [typed], unsent) %}
            {% set naming = "dedup_unsent_values names '" ~ column.name ~ "', " %}
            {% if column in filled %}
                {% do dedup_merge._fail(run.name, naming ~ 'and so does dedup_fill_nulls.',
                    ['NULL is a real value under the first and "not sent" under the second. Keep one.']) %}
            {% elif column.unsent_flag %}
                {% do dedup_merge._fail(run.name, naming ~ 'and does so twice.', ['Keep one.']) %}
            {% elif 'text' not in [column.family, column.source.family] %}
                {% do dedup_merge._assert_value_of(run, placeholder, column.source, naming ~ 'which') %}
            {% endif %}
            {% do column.update(placeholder=placeholder, unsent_flag='unsent_' ~ column.slot) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{#- One that is too long, or else all new. -#}
{% macro _reject_unfit_key(run, key) %}
    {% if key | length > 32 %}
        {% do dedup_merge._fail(run.name, 'unique_key has ' ~ (key | length) ~ ' columns; the limit is 32.',
            ['Key the model on one column made with dedup_merge.hash_columns().']) %}
    {% endif %}
    {% set problem = 'no column of unique_key is in the table yet, so all stored rows would have one key.' %}
    {% set hint = dedup_merge._rename_hint(run.past.shape.key, dedup_merge._names(key)) %}
    {% do dedup_merge._fail(run.name, problem, hint + [dedup_merge._full_refresh_hint('Run')]) %}
{% endmacro %}


{% macro _reject_unfillable(run, layout) %}
    {% for column in layout.filled if column in layout.key + layout.recency %}
        {% set option = 'dedup_unsent_values' if column.unsent_flag else 'dedup_fill_nulls' %}
        {% set problem = option ~ " names '" ~ column.name ~ "', which is part of the key or the version." %}
        {% do dedup_merge._fail(run.name, problem, ['Those cannot be filled. Take it out of ' ~ option ~ '.']) %}
    {% endfor %}
{% endmacro %}


{% macro _reject_incomparable(run, columns_by_option) %}
    {% for option, columns in columns_by_option.items() %}
        {% set orders = option in ['dedup_recency', 'dedup_extracted_at'] %}
        {% for column in columns if column.type in run.dialect.incomparable or orders and column.family == 'nested' %}
            {% set fault = 'whose type ' ~ column.type ~ ' cannot be ' ~ ('ordered.' if orders else 'compared.') %}
            {% do dedup_merge._fail(run.name, option ~ " names '" ~ column.name ~ "', " ~ fault,
                ['Cast it, or take the part that matters into a column of its own.']) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{#- A state table that holds these columns has those of these `names` beside them. -#}
{% macro _reject_reserved_names(run, owner, columns, names, remedy='Rename the column in the model.') %}
    {% for column in columns if column.folded in names %}
        {% set problem = owner ~ " keeps the name '" ~ column.name ~ "' for a column of its own." %}
        {% do dedup_merge._fail(run.name, problem, [remedy]) %}
    {% endfor %}
{% endmacro %}
