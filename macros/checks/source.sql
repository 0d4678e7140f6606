{#- What matches_source compares a table with. -#}

{#- The source's winners as the model would pick them, as the table's `columns`, less delete markers and blank lines. -#}
{% macro _source_winners(tested, source, key, recency, columns) -%}
    {%- set options = tested.options %}
    {%- set typed = {'key': dedup_merge._each(key, '{quoted}'), 'recency': recency or options.get('recency'), 'columns': dedup_merge._each(columns, '{quoted}')} %}
    {%- set described = dedup_merge._describe_if_built(source) %}
    {%- set named = {} %}
    {%- for part, names in typed.items() %}
        {%- do named.update({part: dedup_merge._resolve_or_trust(tested.name, 'matches_source', names or none, described, source | string)}) %}
    {%- endfor %}
    {%- set sent = described or (named.columns + named.recency) | unique(attribute='slot') | list %}

    {%- for part in ['batch_only_columns', 'ignore_changes_in', 'merge_exclude_columns', 'extracted_at', 'absence_scope'] %}
        {%- do named.update({part: dedup_merge._those_present(dedup_merge._read_names(tested.name, part, options.get(part)), described)}) %}
    {%- endfor %}
    {%- set compared = dedup_merge._without(described, named.key + named.recency + named.batch_only_columns
        + named.ignore_changes_in + named.merge_exclude_columns + named.extracted_at) %}
    {#- A source that has been cleaned of its markers no longer has the columns that tell them. -#}
    {%- set has_markers = options.get('delete_when') and (not described or dedup_merge._mentioned(described, options.delete_when)) %}
    {%- set drops_blank_lines = tested.is_ours and options.on_null_key != 'allow'
        and dedup_merge._without(described, named.key + named.batch_only_columns) %}
    {%- set is_blank = dedup_merge._each(described, '{quoted} is not distinct from null') | join(' and ') if drops_blank_lines else 'false' %}
    {%- set candidates -%}
        (
            select * from (
                select
                    {{ dedup_merge._list(sent, 'dedup_row.{quoted} as {slot}') }},
                    case when {{ dedup_merge._user_sql('dedup_delete_when', render(options.delete_when)) if has_markers else 'false' }}
                        then true else false end as is_marker,
                    {% if named.extracted_at -%}
                    rank() over (
                        {{ dedup_merge._partition_by(named.absence_scope, '{quoted}') }}
                        order by {{ named.extracted_at[0].quoted }} desc nulls last
                    )
                    {%- else %}1{% endif %} as extract_age,
                    case when {{ tested.where }} then true else false end as is_wanted
                from (select * from {{ source }}) as dedup_row
                where not ({{ is_blank }})
            ) as dated
            where extract_age = 1
        )
    {%- endset %}
    {%- set precedence = dedup_merge._version_order(named.recency, options.get('winner'), 'candidate') + ['candidate.is_marker desc'] -%}
    (
        select
        {%- for column, mine in zip(columns, named.columns) %}
            {{ mine.slot if 'unknown' in [column.type, mine.type] or column.family == mine.family else 'cast(' ~ mine.slot ~ ' as ' ~ column.type ~ ')' }}
                as {{ column.slot }}{{ ',' if not loop.last }}
        {%- endfor %}
        from ({{ dedup_merge._ranked_sql(
            named.key, precedence, compared, dedup_merge._without(sent, named.key + named.recency + compared), candidates
        ) }}) as ranked
        where place = 1 and is_wanted and not is_marker
    )
{%- endmacro %}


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
{% macro _sums_differ_sql(column) %}
    {% set value = 'cast(' ~ column.slot ~ ' as double precision)' if column.family == 'float' else column.slot %}
    {% set source, table = 'coalesce(sum(case when in_source = 1 then ' ~ value ~ ' end), 0)', 'coalesce(sum(case when in_table = 1 then ' ~ value ~ ' end), 0)' %}
    {% set differ = source ~ ' is distinct from ' ~ table %}
    {% if column.family != 'float' %}
        {{ return(differ) }}
    {% endif %}
    {{ return('(' ~ differ ~ ' and not (abs(' ~ source ~ ' - ' ~ table ~ ') < 1e-11 * sum(abs(' ~ value ~ '))))') }}
{% endmacro %}
