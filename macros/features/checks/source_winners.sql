{#- What matches_source compares a table with: the source's winners as the model would pick them, as the table's
    `columns`, less delete markers and blank lines. -#}
{% macro _source_winners(tested, source, key, recency, columns) %}
    {#- What the source generates is an ordinary value to the model. -#}
    {% set described = [] %}
    {% for column in dedup_merge._describe_if_built(tested.run, source) %}
        {% do described.append(dict(column, generated=none)) %}
    {% endfor %}
    {% set named = dedup_merge._named_in_source(tested, source, described, {
        'unique_key': dedup_merge._each(key, '{quoted}'),
        'recency': recency or tested.options.recency or none,
        'wanted': dedup_merge._each(columns, '{quoted}')
    }) %}
    {% set offered = described or (named.wanted + named.recency) | unique(attribute='slot') | list %}
    {% set sent = dedup_merge._without(offered, named.batch_only_columns) %}
    {% set layout = dedup_merge._new_layout(sent=sent, unstored=named.batch_only_columns) %}
    {% set layout = dedup_merge._with_named_roles(layout, named) %}
    {% set run = dict(tested.run, settings=tested.options) %}
    {% set may_be_blank = tested.is_ours and described and not tested.options.get('follow') %}
    {% set is_blank = may_be_blank and dedup_merge._is_blank_sql(run, layout) %}
    {% set rows = dedup_merge._source_rows(tested, source, described, layout) %}
    {% set batch = dedup_merge._subset('lines', rows, is_blank and 'not ' ~ is_blank) %}
    {% set carried = layout.unstored + [dedup_merge._new_column(name='', slot='is_wanted', type='boolean')] %}
    {% set winning = dedup_merge._winners_sql(run, dict(layout, unstored=carried, carried=carried), batch) %}
    {% set select %}
        select
            {% for column, mine in zip(columns, named.wanted) %}
            {% set is_alike = 'unknown' in [column.type, mine.type] or column.family == mine.family %}
            {% set value = mine.slot if is_alike else dedup_merge._cast(mine.slot, column.type) %}
            {{ value }} as {{ column.slot }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ dedup_merge._cte('winning', winning) }}
        where is_wanted and not is_marker
    {% endset %}
    {{ return(dedup_merge._cte('winners', select)) }}
{% endmacro %}


{#- The source's columns by role. It must have the `required` ones. The others may be made by the model. -#}
{% macro _named_in_source(tested, source, described, required) %}
    {% set named = {'fill_nulls': [], 'unsent_values': [], 'merge_update_columns': []} %}
    {% for role, names in required.items() %}
        {% set resolved = dedup_merge._resolve_or_trust(tested.name, 'matches_source', names, described, source ~ '') %}
        {% do named.update({role: resolved}) %}
    {% endfor %}
    {% for role in [
        'batch_only_columns', 'ignore_changes_in', 'merge_exclude_columns', 'extracted_at', 'absence_scope'
    ] %}
        {% set present = [] %}
        {% for typed in dedup_merge._read_names(tested.name, role, tested.options[role]) %}
            {% for name in [typed] + dedup_merge._split_names(typed) %}
                {% do present.extend(dedup_merge._columns_named(name, described)) %}
            {% endfor %}
        {% endfor %}
        {% do named.update({role: present | unique(attribute='slot') | list}) %}
    {% endfor %}
    {{ return(named) }}
{% endmacro %}


{#- The rows of the newest extract, as a batch. A test is one statement, and may not know the source's columns, so all
    that reads them by name is here. A source that has been cleaned of its markers lacks the columns that tell them. -#}
{% macro _source_rows(tested, source, described, layout) %}
    {% set delete_when = tested.options.delete_when %}
    {% set has_markers = delete_when and (not described or dedup_merge._mentioned(described, delete_when)) %}
    {% set is_marker = dedup_merge._user_sql('dedup_delete_when', render(delete_when)) if has_markers else 'false' %}
    {% set select %}
        select
            {{ dedup_merge._list(layout.sent + layout.unstored, 'dedup_row.{quoted} as {slot}') }},
            case when {{ is_marker }} then true else false end as is_marker,
            {% if layout.extracted_at %}
            rank() over (
                {{ dedup_merge._partition_by(layout.scope, '{quoted}') }}
                order by {{ layout.extracted_at.quoted }} desc nulls last
            ) as extract_age,
            {% endif %}
            {{ 'case when ' ~ tested.where ~ ' then true else false end' if tested.where else 'true' }} as is_wanted
        from {{ dedup_merge._cte('source', 'select * from ' ~ dedup_merge._verbatim(source)) }} as dedup_row
    {% endset %}
    {% set dated = dedup_merge._cte('dated', select) %}
    {{ return(dedup_merge._subset('newest', dated, layout.extracted_at and 'extract_age = 1')) }}
{% endmacro %}


{#- The `rows`, which have these `columns`, less the keys in which the table differs from its source on purpose. -#}
{% macro _without_withheld_keys(tested, rows, columns) %}
    {% set key = dedup_merge._tested_key(tested, 'matches_source', none) if tested.is_ours and tested.columns else [] %}
    {% if not key or dedup_merge._without(key, columns) %}
        {{ return(rows) }}
    {% endif %}
    {% set run = dedup_merge._read_whole_state(dedup_merge._run_over(tested.relation, tested.options, 'test')) %}
    {{ return(dedup_merge._without_barred_keys(run, dedup_merge._new_layout(key=key), rows, 'without_keys')) }}
{% endmacro %}


{#- A sum of floats depends on the order of its terms, so it is allowed its rounding error. -#}
{% macro _sums_differ_sql(dialect, column) %}
    {% set value = dedup_merge._cast(column.slot, dialect.double) if column.family == 'float' else column.slot %}
    {% set total = 'coalesce(sum(case when {0} = 1 then {1} end), 0)' %}
    {% set source, table = dedup_merge._fill(total, 'in_source', value), dedup_merge._fill(total, 'in_table', value) %}
    {% set differ = source ~ ' is distinct from ' ~ table %}
    {% set is_rounding = 'abs(' ~ source ~ ' - ' ~ table ~ ') < 1e-11 * sum(abs(' ~ value ~ '))' %}
    {{ return('(' ~ differ ~ ' and not (' ~ is_rounding ~ '))' if column.family == 'float' else differ) }}
{% endmacro %}
