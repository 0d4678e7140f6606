{#- The table's columns after this run. One that the batch sends has that batch column as its `source`. -#}

{% macro _plan_fresh_columns(run, offered, contract) %}
    {% set columns = [] %}
    {% for wanted in contract or offered %}
        {% set source = dedup_merge._counterpart(wanted, offered) if contract else wanted %}
        {% do columns.append(dict(dedup_merge._new_column(wanted, loop.index), source=source, in_contract=contract | length > 0)) %}
    {% endfor %}
    {% do run.update(columns=columns, dropped=[], retired=[]) %}
    {% do dedup_merge._plan_added_columns(run) %}
{% endmacro %}


{% macro _plan_changed_columns(run, offered, contract) %}
    {% do run.update(columns=dedup_merge._describe(run.target | string), dropped=[]) %}
    {% set unmatched = dedup_merge._without(offered, run.columns) %}
    {% set by_name = dict(zip(offered | map(attribute='name'), offered)) %}
    {% for column in run.columns %}
        {% set source = by_name.get(column.name) or dedup_merge._counterpart(column, unmatched) %}
        {% do column.update(source=source) %}
        {% if source in unmatched %}
            {% do unmatched.remove(source) %}
        {% endif %}
    {% endfor %}
    {% do dedup_merge._plan_added_columns(run) %}

    {% set mode = run.settings.on_schema_change %}
    {% set lacking = dedup_merge._without(run.columns | rejectattr('source') | rejectattr('generated'), run.added) %}
    {% set once_added = run.shape.get('retired', []) + [run.shape.get('deleted_at'), run.shape.get('changed_at')] %}
    {% set retired = lacking | selectattr('folded', 'in', once_added | select | map('lower') | list) | list %}
    {% do dedup_merge._judge_schema_change(run, unmatched, dedup_merge._without(lacking, retired)) %}

    {% for source in unmatched if mode != 'ignore' %}
        {% set wanted = dedup_merge._counterpart(source, contract) or source %}
        {% do run.columns.append(dict(dedup_merge._new_column(wanted, run.columns | length + 1), source=source, is_new=true)) %}
    {% endfor %}
    {% if mode == 'sync_all_columns' %}
        {% do run.update(columns=dedup_merge._without(run.columns, lacking), dropped=lacking, retired=[]) %}
    {% else %}
        {% do run.update(retired=retired | map(attribute='name') | list) %}
    {% endif %}
{% endmacro %}


{#- A bare NULL has a type of its own on DuckDB, which no later value would fit. -#}
{% macro _new_column(like, position) %}
    {% set type, base = ('INTEGER', none) if like.type == '"NULL"' else (like.type, like.base) %}
    {{ return(dedup_merge._column(like.name, type, position, like.collation, base=base)) }}
{% endmacro %}


{% macro _counterpart(column, columns) %}
    {% set matches = dedup_merge._columns_named(column.name, columns) if columns else [] %}
    {{ return(matches[0] if matches | length == 1 else none) }}
{% endmacro %}


{% macro _judge_schema_change(run, new, lacking) %}
    {% set mode = run.settings.on_schema_change %}
    {% set evidence = (['Not in the batch: ' ~ (lacking | join(', ', 'name'))] if lacking else [])
        + (['Not in the table: ' ~ (new | join(', ', 'name'))] if new else []) %}
    {% if lacking and mode == 'ignore' or evidence and mode == 'fail' %}
        {% do dedup_merge._refuse(run, [{
            'problem': 'the columns of the batch and the table are out of sync, and on_schema_change is ' ~ mode ~ '.',
            'details': evidence + [
                'If the source did not mean to change, correct it: a title row above the header of a file has this effect.',
                'Otherwise set on_schema_change to append_new_columns, which keeps the stored values, '
                    ~ 'or to sync_all_columns, which drops the columns that the batch lacks, and their values.'
            ]
        }]) %}
    {% elif new and mode == 'ignore' %}
        {% do run.warnings.append({
            'problem': 'the batch has new columns that are not stored, since on_schema_change is ignore: ' ~ (new | join(', ', 'name')) ~ '.',
            'details': ['Set on_schema_change to append_new_columns to store them, or list them in dedup_batch_only_columns to go on dropping them.']
        }) %}
    {% endif %}
{% endmacro %}
