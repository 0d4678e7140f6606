{#- Which column plays which part. -#}
{% macro _assign_roles(run, batch) %}
    {% set settings = run.settings %}
    {% set sent = run.columns | selectattr('source') | list %}
    {% set passing = [] %}
    {% for source in dedup_merge._without(batch, sent | map(attribute='source') | list) %}
        {% do passing.append(dict(source, slot='b' ~ source.slot, source=source)) %}
    {% endfor %}

    {% set named = {} %}
    {% for role in ['unique_key', 'recency', 'fill_nulls', 'unsent_values', 'absence_scope', 'ignore_changes_in', 'merge_update_columns', 'merge_exclude_columns'] %}
        {% set option = role if role == 'unique_key' or role.startswith('merge_') else 'dedup_' ~ role %}
        {% set choices = sent + passing + (run.columns | rejectattr('source') | list if role.startswith('merge_') else []) %}
        {% set columns = dedup_merge._resolve_columns(run.name, option, settings[role], choices) if settings[role] else [] %}
        {% if role in ['unique_key', 'recency', 'fill_nulls', 'unsent_values'] or role == 'absence_scope' and settings.on_absence != 'ignore' %}
            {% for column in columns if column in passing %}
                {% do dedup_merge._fail(run.name, option ~ " names '" ~ column.name ~ "', which is not stored in the table.",
                    ['Take it out of dedup_batch_only_columns or, if it is new, set on_schema_change to append_new_columns.']) %}
            {% endfor %}
        {% endif %}
        {% do named.update({role: columns}) %}
    {% endfor %}

    {% set extracted_at = dedup_merge._resolve_columns(run.name, 'dedup_extracted_at', [settings.extracted_at], sent + passing)
        if settings.extracted_at else [] %}
    {% set updatable = [] %}
    {% for column in sent if column not in named.unique_key and not column.generated and (column in named.recency
        or column not in named.merge_exclude_columns and (not named.merge_update_columns or column in named.merge_update_columns)) %}
        {% do updatable.append(column) %}
    {% endfor %}

    {% do run.update(
        sent=sent,
        passing=passing,
        key=named.unique_key,
        recency=named.recency,
        filled=named.fill_nulls + named.unsent_values,
        unsent=named.unsent_values,
        scope=named.absence_scope,
        extracted_at=extracted_at[0] if extracted_at else none,
        updatable=updatable,
        compared=dedup_merge._without(updatable, named.ignore_changes_in + extracted_at),
        groups=dedup_merge._resolve_columns(run.name, 'dedup_reconcile_by', settings.reconcile_by, run.columns, 'the table')
            if settings.reconcile_by else [],
        insert_columns=dedup_merge._insertable(sent) + run.added,
        update_columns=updatable + run.added
    ) %}
    {% do dedup_merge._assign_placeholders(run, named.fill_nulls) %}
    {% do dedup_merge._check_roles(run, extracted_at) %}
{% endmacro %}


{% macro _assign_placeholders(run, filled) %}
    {% for typed, placeholder in run.settings.unsent_values.items() %}
        {% for column in dedup_merge._resolve_columns(run.name, 'dedup_unsent_values', [typed], run.unsent) %}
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


{% macro _check_roles(run, extracted_at) %}
    {% if run.key | length > 32 %}
        {% do dedup_merge._fail(run.name, 'unique_key has ' ~ (run.key | length) ~ ' columns; the limit is 32.',
            ['Key the model on one column made with dedup_merge.hash_columns().']) %}
    {% elif extracted_at | length > 1 %}
        {% do dedup_merge._bad_value(run.name, 'dedup_extracted_at', run.settings.extracted_at, 'one column name') %}
    {% elif not run.is_fresh and not run.key | rejectattr('is_new') | list %}
        {% do dedup_merge._fail(run.name, 'no column of unique_key is in the table yet, so all stored rows would have one key.',
            [dedup_merge._full_refresh_hint('Run')]) %}
    {% endif %}
    {% for column in run.filled if column in run.key + run.recency %}
        {% set option = 'dedup_unsent_values' if column.unsent_flag else 'dedup_fill_nulls' %}
        {% do dedup_merge._fail(run.name, option ~ " names '" ~ column.name ~ "', which is part of the key or the version.",
            ['Those cannot be filled. Take it out of ' ~ option ~ '.']) %}
    {% endfor %}
    {% for option, columns in [['unique_key', run.key], ['dedup_recency', run.recency], ['dedup_extracted_at', extracted_at],
        ['dedup_absence_scope', run.scope], ['dedup_reconcile_by', run.groups]] %}
        {% set orders = option in ['dedup_recency', 'dedup_extracted_at'] %}
        {% for column in columns %}
            {% if column.type in run.dialect.incomparable_types or orders and column.family == 'nested' %}
                {% do dedup_merge._fail(run.name, option ~ " names '" ~ column.name ~ "', whose type " ~ column.type ~ ' cannot be '
                    ~ ('ordered.' if orders else 'compared.'), ['Cast it, or take the part that matters into a column of its own.']) %}
            {% elif orders and column.family == 'text' %}
                {% do run.warnings.append({
                    'problem': option ~ " names '" ~ column.name ~ "', which sorts as text: '9' comes after '10'.",
                    'details': ['Cast it to a number or a timestamp in the model.']
                }) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% if run.settings.change_log_runs %}
        {% for column in run.columns if column.folded in dedup_merge._change_log_names() %}
            {% do dedup_merge._fail(run.name, "the change log keeps the name '" ~ column.name ~ "' for a column of its own.",
                ['Rename the column in the model, or unset dedup_change_log_runs, which drops the changes kept so far.']) %}
        {% endfor %}
    {% endif %}
{% endmacro %}


{#- Expiry is judged on winners and on stored rows, so it sees only columns on which the two agree. -#}
{% macro _expiry_columns(run) %}
    {{ return(run.key + dedup_merge._without(run.compared, run.filled)) }}
{% endmacro %}
