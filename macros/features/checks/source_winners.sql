{#- What matches_source compares a table with: the source's winners as the model would pick them, as the table's
    `columns`, less delete markers and blank lines. -#}
{% macro _source_winners(tested, source, key, recency, columns) %}
    {% set options, described = tested.options, dedup_merge._describe_if_built(tested.run, source) %}
    {% set named = {} %}
    {% for part, names in {
        'key': dedup_merge._each(key, '{quoted}'),
        'recency': recency or options.get('recency') or none,
        'columns': dedup_merge._each(columns, '{quoted}')
    }.items() %}
        {% set resolved = dedup_merge._resolve_or_trust(tested.name, 'matches_source', names, described, source ~ '') %}
        {% do named.update({part: resolved}) %}
    {% endfor %}
    {% set uncompared = ['batch_only_columns', 'ignore_changes_in', 'merge_exclude_columns', 'extracted_at'] %}
    {% for part in uncompared + ['absence_scope'] %}
        {% set names = dedup_merge._read_names(tested.name, part, options.get(part)) %}
        {% do named.update({part: dedup_merge._those_present(names, described)}) %}
    {% endfor %}

    {% set sent = described or (named.columns + named.recency) | unique(attribute='slot') | list %}
    {% set compared = dedup_merge._without(described, named.key + named.recency + named.batch_only_columns
        + named.ignore_changes_in + named.merge_exclude_columns + named.extracted_at) %}
    {% set others = dedup_merge._without(sent, named.key + named.recency + compared) %}
    {% set by_version = dedup_merge._version_order(named.recency, options.get('winner')) %}
    {% set precedence = by_version + ['candidate.is_marker desc'] %}
    {% set candidates = dedup_merge._source_rows(tested, source, sent, described, named) %}
    {% set ranking = dedup_merge._ranked_sql(named.key, precedence, compared, others, candidates) %}
    {% set select %}
        select
            {% for column, mine in zip(columns, named.columns) %}
            {% set is_alike = 'unknown' in [column.type, mine.type] or column.family == mine.family %}
            {% set value = mine.slot if is_alike else dedup_merge._cast(mine.slot, column.type) %}
            {{ value }} as {{ column.slot }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ dedup_merge._cte('ranked', ranking) }}
        where place = 1 and is_wanted and not is_marker
    {% endset %}
    {{ return(dedup_merge._cte('winners', select)) }}
{% endmacro %}


{#- The rows of the newest extract. A source that has been cleaned of its markers lacks the columns that tell them. -#}
{% macro _source_rows(tested, source, sent, described, named) %}
    {% set delete_when = tested.options.get('delete_when') %}
    {% set has_markers = delete_when and (not described or dedup_merge._mentioned(described, delete_when)) %}
    {% set is_marker = dedup_merge._user_sql('dedup_delete_when', render(delete_when)) if has_markers else 'false' %}
    {% set drops_blank_lines = tested.is_ours and tested.options.on_null_key != 'allow' and not tested.options.get('follow')
        and dedup_merge._without(described, named.key + named.batch_only_columns) %}
    {% set select %}
        select
            {{ dedup_merge._list(sent, 'dedup_row.{quoted} as {slot}') }},
            case when {{ is_marker }} then true else false end as is_marker,
            {% if named.extracted_at %}
            rank() over (
                {{ dedup_merge._partition_by(named.absence_scope, '{quoted}') }}
                order by {{ named.extracted_at[0].quoted }} desc nulls last
            ) as extract_age,
            {% else %}
            1 as extract_age,
            {% endif %}
            {{ 'case when ' ~ tested.where ~ ' then true else false end' if tested.where else 'true' }} as is_wanted
        from {{ dedup_merge._cte('source', 'select * from ' ~ dedup_merge._verbatim(source)) }} as dedup_row
        {% if drops_blank_lines %}
        where not ({{ dedup_merge._all(dedup_merge._each(described, '{quoted} is not distinct from null')) }})
        {% endif %}
    {% endset %}
    {{ return(dedup_merge._subset('newest', dedup_merge._cte('dated', select), 'extract_age = 1')) }}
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


{% macro _those_present(typed_names, columns) %}
    {% set present = [] %}
    {% for typed in typed_names %}
        {% for name in [typed] + dedup_merge._split_names(typed) %}
            {% do present.extend(dedup_merge._columns_named(name, columns)) %}
        {% endfor %}
    {% endfor %}
    {{ return(present | unique(attribute='slot') | list) }}
{% endmacro %}


{#- A sum of floats depends on the order of its terms, so it is allowed its rounding error. -#}
{% macro _sums_differ_sql(dialect, column) %}
    {% set value = dedup_merge._cast(column.slot, dialect.double) if column.family == 'float' else column.slot %}
    {% set total = 'coalesce(sum(case when {} = 1 then {} end), 0)' %}
    {% set source, table = total.format('in_source', value), total.format('in_table', value) %}
    {% set differ = source ~ ' is distinct from ' ~ table %}
    {% set is_rounding = 'abs(' ~ source ~ ' - ' ~ table ~ ') < 1e-11 * sum(abs(' ~ value ~ '))' %}
    {{ return('(' ~ differ ~ ' and not (' ~ is_rounding ~ '))' if column.family == 'float' else differ) }}
{% endmacro %}
