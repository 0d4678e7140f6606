{#- The watermarks of `new_since`. Each is a subquery, read when the model runs; where it is NULL, every row is new. -#}

{#- A time that lay in the future at the last run says nothing about how far that run had read. -#}
{% macro _stored_watermark_sql(column, lookback, datepart) %}
    {% set value = 'dedup_stored.' ~ column.quoted %}
    {% set is_time = dedup_merge._type_family(column.base) in ['date', 'timestamp', 'timestamptz'] %}
    {% set last_read = dedup_merge._last_read_sql() %}
    {% set condition = value ~ ' <= cast(' ~ last_read ~ ' as ' ~ column.base ~ ')' if is_time else last_read ~ ' is not null' %}
    {{ return('(select ' ~ dedup_merge._newest_sql(column, value, lookback, datepart) ~ ' from ' ~ this.render() ~ ' as dedup_stored where ' ~ condition ~ ')') }}
{% endmacro %}


{#- The extracts that are remembered must be those of this column, as the last run's shape tells. -#}
{% macro _since_last_extract_sql(alias, name, columns, lookback, datepart) %}
    {% set extracts = dedup_merge._state_of_this('extracts') %}
    {% if not extracts or not dedup_merge._state_of_this('runs') %}
        {{ return('true') }}
    {% endif %}
    {% set sent = (dedup_merge._columns_named(name, columns) or dedup_merge._resolve_or_trust(model.name, 'new_since', name, [], ''))[0] %}
    {% set dated = dedup_merge._counterpart({'name': 'extracted_at'}, dedup_merge._describe(extracts | string)) %}
    {% set log = dedup_merge._state_relation(this, 'runs') %}
    {% set mark -%}
        (
            select {{ dedup_merge._newest_sql(dict(dated, name=sent.name), 'dedup_applied.extracted_at', lookback, datepart) }}
            from {{ extracts }} as dedup_applied
            where {{ dedup_merge._last_read_sql() }} is not null
                and dedup_applied.run_number <= (select max(run_number) from {{ log }} where {{ dedup_merge._stands() }})
                and (
                    select strpos(lower(shape), {{ dedup_merge._literal('"extracts": ' ~ tojson([sent.name | trim]) | lower) }}) > 0
                    from {{ log }} where {{ dedup_merge._stands() }} order by run_number desc limit 1
                )
        )
    {%- endset %}
    {{ return(dedup_merge._extract_watermark_label() ~ ' coalesce(' ~ alias ~ sent.quoted ~ ' >= ' ~ mark ~ ', true)') }}
{% endmacro %}


{#- By this the run knows that its SELECT leaves out old extracts. -#}
{% macro _extract_watermark_label() %}
    {{ return('/* dedup_merge: from the last applied extract */') }}
{% endmacro %}


{% macro _state_of_this(suffix) %}
    {% set table = dedup_merge._state_relation(this, suffix) %}
    {% set is_built = model.config.materialized == 'dedup_merge' and adapter.get_relation(table.database, table.schema, table.identifier) %}
    {{ return(table if is_built else none) }}
{% endmacro %}


{#- When the source was last read in full: the time of the last applied run, or now if there is none.
    NULL after a run under --sample has written rows, since it left out older ones. -#}
{% macro _last_read_sql() -%}
    {%- set now = dedup_merge._time_literal(run_started_at, dedup_merge._tested_dialect(model.name)) %}
    {%- set log = dedup_merge._state_of_this('runs') %}
    {%- if not log %}
        {{ return(now) }}
    {%- endif -%}
    (
        select case when max(case when is_partial and changed then run_number else 0 end) > max(case when is_partial then 0 else run_number end)
            then null else coalesce(max(case when not is_partial then run_at end), {{ now }}) end
        from {{ log }}
        where {{ dedup_merge._stands() }}
    )
{%- endmacro %}


{% macro _newest_sql(column, value, lookback, datepart) %}
    {% set newest = 'max(' ~ value ~ ')' %}
    {% set family = dedup_merge._type_family(column.base) %}
    {% if family in ['date', 'timestamp', 'timestamptz'] %}
        {% set steps = dedup_merge._read_number(model.name, "new_since's lookback on a time", lookback, 0, none, true) %}
        {% set interval = "interval '" ~ (steps * 7 if datepart == 'week' else steps) ~ "' " ~ ('day' if datepart == 'week' else datepart) %}
        {{ return(('cast(' ~ newest ~ ' as timestamp)' if family == 'date' else newest) ~ ' - ' ~ interval if steps else newest) }}
    {% elif lookback and family not in ['integer', 'decimal', 'float'] %}
        {% do dedup_merge._fail(model.name, "new_since cannot look back on '" ~ column.name ~ "', which is " ~ column.type ~ '.',
            ['Cast it to a number or a time in the model, or leave out the lookback.']) %}
    {% elif family == 'text' %}
        {% do dedup_merge._warn(model.name, "new_since names '" ~ column.name ~ "', which sorts as text: '10' is behind a watermark of '9'.",
            ['Cast it to a number or a timestamp in the model.']) %}
    {% endif %}
    {{ return(newest ~ ' - ' ~ lookback if lookback else newest) }}
{% endmacro %}
