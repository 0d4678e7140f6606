{#- The table's columns after this run. `offered` are the batch's, less the batch-only ones. `existing` are the
    table's. -#}


{% macro _fresh_columns(run, offered, contract) %}
    {% set columns = [] %}
    {% for wanted in contract or offered %}
        {% set source = dedup_merge._column_named(wanted.name, offered) if contract else wanted %}
        {% set column = dedup_merge._column_like(run, wanted, loop.index) %}
        {% do columns.append(dict(column, source=source, in_contract=contract | length > 0)) %}
    {% endfor %}
    {{ return(dedup_merge._with_added_columns(run, columns)) }}
{% endmacro %}


{% macro _changed_columns(run, existing, offered, contract) %}
    {#- Each stored column gets its `source`, by exact name first. -#}
    {% set unmatched = dedup_merge._without(offered, existing) %}
    {% set by_name = dict(zip(dedup_merge._names(offered), offered)) %}
    {% for column in existing %}
        {% do column.update(source=by_name.get(column.name) or dedup_merge._column_named(column.name, unmatched)) %}
        {% if column.source in unmatched %}
            {% do unmatched.remove(column.source) %}
        {% endif %}
    {% endfor %}
    {% set layout = dedup_merge._with_added_columns(run, existing) %}
    {% set lacking = dedup_merge._without(existing | rejectattr('source') | rejectattr('generated'), layout.added) %}
    {% if not unmatched and not lacking %}
        {{ return(layout) }}
    {% endif %}
    {{ return(dedup_merge._with_schema_change(run, layout, unmatched, lacking, contract)) }}
{% endmacro %}


{#- `unmatched` are the batch's columns that the table lacks, and `lacking` the table's that the batch lacks. -#}
{% macro _with_schema_change(run, layout, unmatched, lacking, contract) %}
    {% set mode = run.settings.on_schema_change %}
    {% set retired = lacking | selectattr('folded', 'in', dedup_merge._once_added(run.past.shape)) | list %}
    {% set findings = dedup_merge._judge_schema_change(run, unmatched, dedup_merge._without(lacking, retired)) %}

    {% set columns = layout.columns | list %}
    {% for source in unmatched if mode != 'ignore' %}
        {% set wanted = dedup_merge._column_named(source.name, contract) or source %}
        {% set column = dedup_merge._column_like(run, wanted, columns | length + 1) %}
        {% do columns.append(dict(column, source=source, is_new=true)) %}
    {% endfor %}
    {% if mode == 'sync_all_columns' %}
        {{ return(dict(layout, columns=dedup_merge._without(columns, lacking), dropped=lacking)) }}
    {% endif %}
    {{ return(dict(layout, columns=columns, retired=dedup_merge._names(retired), findings=findings)) }}
{% endmacro %}


{#- The names, in lower case, of the columns that the package has added to the table. -#}
{% macro _once_added(shape) %}
    {{ return((shape.retired + [shape.deleted_at, shape.changed_at]) | select | map('lower') | list) }}
{% endmacro %}


{#- Where a bare NULL has a type of its own, no later value would fit it. -#}
{% macro _column_like(run, like, position) %}
    {% set type, base = (run.dialect.integer, none) if like.type == run.dialect.null_type else (like.type, like.base) %}
    {{ return(dedup_merge._column(like.name, type, position, like.collation, base=base)) }}
{% endmacro %}


{#- Refuses the run, or returns its warnings. -#}
{% macro _judge_schema_change(run, new, lacking) %}
    {% set mode = run.settings.on_schema_change %}
    {% set evidence = (['Not in the batch: ' ~ dedup_merge._list(lacking, '{name}')] if lacking else [])
        + (['Not in the table: ' ~ dedup_merge._list(new, '{name}')] if new else []) %}
    {% if lacking and mode == 'ignore' or evidence and mode == 'fail' %}
        {% set problem = 'the columns of the batch and the table are out of sync, and on_schema_change is ' %}
        {% set hint = dedup_merge._rename_hint(dedup_merge._names(lacking), dedup_merge._names(new)) %}
        {% do dedup_merge._refuse(run, problem ~ mode ~ '.', evidence + hint + [
            'If the source did not mean to change, correct it: a title row above the header of a file has this effect.',
            'Otherwise set on_schema_change to append_new_columns, which keeps the stored values, '
                ~ 'or to sync_all_columns, which drops the columns that the batch lacks, and their values.'
        ]) %}
    {% endif %}
    {{ return([dedup_merge._new_finding(
        'the batch has new columns that are not stored, since on_schema_change is ignore: '
            ~ dedup_merge._list(new, '{name}') ~ '.',
        ['Set on_schema_change to append_new_columns to store them, '
            ~ 'or list them in dedup_batch_only_columns to go on dropping them.'],
        refuses=false
    )] if new and mode == 'ignore' else []) }}
{% endmacro %}
