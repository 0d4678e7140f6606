{#- A run that drops a column and adds another may be a rename, after which no undo brings the values back.
    It is refused if the data say so and values would be lost. Otherwise it is what sync_all_columns asks for. -#}
{% macro _check_exchanged_columns(run, plan) %}
    {% set layout = plan.layout %}
    {% set gone = layout.dropped | rejectattr('folded', 'in', dedup_merge._once_added(run.past.shape)) | list %}
    {% set new = layout.sent | selectattr('is_new') | list %}
    {% if not (gone and new) %}
        {{ return([]) }}
    {% endif %}
    {% set findings = [] %}
    {% for old, column, alike, lost in dedup_merge._renamed_by_their_values(run, plan, gone, new) %}
        {% set losing = dedup_merge._counted(lost, 'row') %}
        {% do findings.append(dedup_merge._new_finding(
            'the new column ' ~ column.name ~ ' looks like ' ~ old.name ~ ' renamed, which the run would drop.',
            ['It has the same value in ' ~ dedup_merge._counted(alike, 'row') ~ '.']
                + dedup_merge._rename_hint([old.name], [column.name]),
            guard='settings',
            effect='That drops ' ~ old.name ~ ', and leaves ' ~ losing ~ ' without its value.'
        )) %}
    {% endfor %}
    {{ return(findings or [dedup_merge._new_finding(
        'sync_all_columns drops ' ~ dedup_merge._list(gone, '{name}')
            ~ ' and adds ' ~ dedup_merge._list(new, '{name}') ~ '.',
        dedup_merge._rename_hint(dedup_merge._names(gone), dedup_merge._names(new)),
        refuses=false
    )]) }}
{% endmacro %}


{#- The pairs of a dropped and a new column that agree in at least half of the rows which would have had both, while
    other rows would lose their value. Each comes with the number of rows that are alike, and that lose. -#}
{% macro _renamed_by_their_values(run, plan, gone, new) %}
    {% set layout, pairs = plan.layout, [] %}
    {% for old in gone %}
        {% for column in new if column.family == old.family %}
            {% do pairs.append((old, column)) %}
        {% endfor %}
    {% endfor %}
    {% if not pairs %}
        {{ return([]) }}
    {% endif %}
    {#- A SELECT has room for only so many counts. -#}
    {% set pairs = pairs[:200] %}
    {% set before = dedup_merge._table_rows(run, layout.key + gone, pending=true) %}
    {% set after = dedup_merge._planned_rows(layout, plan.changes, plan.stored.rows) %}
    {% set counts = [] %}
    {% for old, column in pairs %}
        {% set was = dedup_merge._lasting_text_sql(run.dialect, old, 'stored.' ~ old.slot) %}
        {% set now = dedup_merge._lasting_text_sql(run.dialect, column, 'planned.' ~ column.slot) %}
        {% set is_lost = 'stored.' ~ old.slot ~ ' is not null and planned.' ~ column.slot ~ ' is null' %}
        {% for name, condition in {'alike': was ~ ' = ' ~ now, 'unlike': was ~ ' <> ' ~ now, 'lost': is_lost}.items() %}
            {% do counts.append('count(case when %s then 1 end) as %s_%d' % (condition, name, counts | length // 3)) %}
        {% endfor %}
    {% endfor %}
    {% set select %}
        select
            {{ dedup_merge._lines(counts) }}
        from {{ after }} as planned
        {{ dedup_merge._lookup_join(dedup_merge._new_match(layout.key), before, 'stored', 'planned') }}
    {% endset %}
    {% set counted, renamed = dedup_merge._figures(run, 'compare columns', select), [] %}
    {% for old, column in pairs %}
        {% set alike, lost = counted['alike_' ~ loop.index0], counted['lost_' ~ loop.index0] %}
        {% if alike and lost and alike >= counted['unlike_' ~ loop.index0] %}
            {% do renamed.append((old, column, alike, lost)) %}
        {% endif %}
    {% endfor %}
    {{ return(renamed) }}
{% endmacro %}
