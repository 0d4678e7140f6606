{% macro new_since(column, lookback=0, datepart='day', whole_scopes=false) %}
    {% if not execute or not this or this is string %}
        {{ return('true') }}
    {% endif %}
    {% set options = dedup_merge._read_options(model) %}
    {% set lookback = dedup_merge._read_number(model.name, "new_since's lookback", lookback, 0) %}
    {% set datepart = dedup_merge._read_choice(model.name, "new_since's datepart", modules.re.sub('(?i)s\\s*$', '', datepart | string),
        ['second', 'minute', 'hour', 'day', 'week', 'month', 'year']) %}
    {% do dedup_merge._reject_watermark(options, dedup_merge._read_boolean(model.name, "new_since's whole_scopes", whole_scopes)) %}
    {% set typed = dedup_merge._read_name(model.name, "new_since's column", column) %}
    {% if not dedup_merge.is_incremental() %}
        {{ return('true') }}
    {% endif %}

    {% set columns = dedup_merge._describe(this.render()) %}
    {% set qualified = none if dedup_merge._columns_named(typed, columns) else modules.re.fullmatch('\\s*((?:\\w+|"[^"]+")\\.)(.+)', typed) %}
    {% set stored = dedup_merge._resolve_columns(model.name, 'new_since', [qualified.group(2) if qualified else typed], columns, 'the table')[0] %}
    {% set sent = (qualified.group(1) if qualified else '') ~ stored.quoted %}
    {% set mark = '(select ' ~ dedup_merge._watermark_sql(stored, lookback, datepart) ~ ' from ' ~ this.render() ~ ' as dedup_stored)' %}
    {{ return('coalesce(' ~ sent ~ ' >= ' ~ mark ~ ', true)') }}
{% endmacro %}


{% macro _reject_watermark(options, whole_scopes) %}
    {% set is_scoped = options.absence_scope or options.absence_where %}
    {% if options.on_absence != 'ignore' and not (is_scoped and whole_scopes) %}
        {% do dedup_merge._fail(options.name, 'new_since contradicts dedup_on_absence ' ~ options.on_absence ~ ': every row behind the watermark would be absent.',
            ['If the filter keeps all rows of each scope together, pass whole_scopes=true.' if is_scoped
                else 'Read the whole source, or set dedup_absence_scope and pass whole_scopes=true.']) %}
    {% elif options.chunk_size %}
        {% do dedup_merge._fail(options.name, 'new_since contradicts dedup_chunk_size: a run that stops half-way would leave rows behind the watermark.',
            ['Keep one of them.']) %}
    {% endif %}
{% endmacro %}


{#- A time is capped at the run's, so that one row dated in the future does not hide the rest. -#}
{% macro _watermark_sql(column, lookback, datepart) %}
    {% set newest = 'max(dedup_stored.' ~ column.quoted ~ ')' %}
    {% if column.family in ['date', 'timestamp', 'timestamptz'] %}
        {% set now = 'cast(' ~ dedup_merge._time_literal(run_started_at, dedup_merge._tested_dialect(model.name)) ~ ' as ' ~ column.type ~ ')' %}
        {% set steps = dedup_merge._read_number(model.name, "new_since's lookback on a time", lookback, 0, none, true) %}
        {% set interval = "interval '" ~ (steps * 7 if datepart == 'week' else steps) ~ "' " ~ ('day' if datepart == 'week' else datepart) %}
        {% set capped = 'case when ' ~ newest ~ ' > ' ~ now ~ ' then ' ~ now ~ ' else ' ~ newest ~ ' end' %}
        {{ return(('cast(' ~ capped ~ ' as timestamp)' if column.family == 'date' else capped) ~ ' - ' ~ interval if steps else capped) }}
    {% elif lookback and column.family not in ['integer', 'decimal', 'float'] %}
        {% do dedup_merge._fail(model.name, "new_since cannot look back on '" ~ column.name ~ "', which is " ~ column.type ~ '.',
            ['Cast it to a number or a time in the model, or leave out the lookback.']) %}
    {% endif %}
    {{ return(newest ~ ' - ' ~ lookback if lookback else newest) }}
{% endmacro %}
