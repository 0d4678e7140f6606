{% macro new_since(column, lookback=0, datepart='day', whole_scopes=false) %}
    {% if not execute or not this or this is string %}
        {{ return('true') }}
    {% endif %}
    {% do dedup_merge._tested_dialect(model.name) %}
    {% set options = dedup_merge._read_options(model) %}
    {% set lookback = dedup_merge._read_number(model.name, "new_since's lookback", lookback, 0) %}
    {% set datepart = dedup_merge._read_choice(model.name, "new_since's datepart", modules.re.sub('(?i)s\\s*$', '', datepart | string),
        ['second', 'minute', 'hour', 'day', 'week', 'month', 'year']) %}
    {% set whole_scopes = dedup_merge._read_boolean(model.name, "new_since's whole_scopes", whole_scopes) %}
    {% set typed = dedup_merge._read_name(model.name, "new_since's column", column) %}
    {% set columns = dedup_merge._describe(this.render()) if dedup_merge.is_incremental() else [] %}
    {% set qualified = none if dedup_merge._columns_named(typed, columns) else modules.re.fullmatch('\\s*((?:\\w+|"[^"]+")\\.)(.+)', typed) %}
    {% set alias, name = qualified.groups() if qualified else ('', typed) %}

    {% set follows_extracts = not options.absence_scope and options.extracted_at
        and dedup_merge._unquoted(options.extracted_at) | trim | lower == dedup_merge._unquoted(name) | trim | lower %}
    {% do dedup_merge._reject_watermark(options, whole_scopes, follows_extracts) %}
    {% if not columns or dedup_merge._wants_reread() %}
        {{ return('true') }}
    {% elif follows_extracts %}
        {{ return(dedup_merge._since_last_extract_sql(alias, name, columns, lookback, datepart)) }}
    {% endif %}
    {% set stored = dedup_merge._resolve_columns(model.name, 'new_since', [name], columns, 'the table')[0] %}
    {{ return('coalesce(' ~ alias ~ stored.quoted ~ ' >= ' ~ dedup_merge._stored_watermark_sql(stored, lookback, datepart) ~ ', true)') }}
{% endmacro %}


{% macro _reject_watermark(options, whole_scopes, follows_extracts) %}
    {% set is_scoped = options.absence_scope or options.absence_where %}
    {% if options.on_absence != 'ignore' and not follows_extracts and not (is_scoped and whole_scopes) %}
        {% do dedup_merge._fail(options.name, 'new_since contradicts dedup_on_absence ' ~ options.on_absence ~ ': every row behind the watermark would be absent.', [
            'If the filter keeps all rows of each scope together, pass whole_scopes=true.' if is_scoped
                else 'Read the whole source, filter by the dedup_extracted_at column, or set dedup_absence_scope and pass whole_scopes=true.',
            'With whole_scopes=true, the rows that the filter cuts off from a scope are removed.'
        ]) %}
    {% elif options.chunk_size %}
        {% do dedup_merge._fail(options.name, 'new_since contradicts dedup_chunk_size: a run that stops half-way would leave rows behind the watermark.',
            ['Keep one of them.']) %}
    {% endif %}
{% endmacro %}


{#- A mistyped name must not pass for a backfill that was made. -#}
{% macro _wants_reread() %}
    {% for typed in dedup_merge._names_in_var('dedup_reread', var('dedup_reread', none)) if not dedup_merge._models_called(typed) %}
        {% do dedup_merge._fail(model.name, "the var dedup_reread names '" ~ typed ~ "', which is not a model.",
            dedup_merge._suggest(typed, dedup_merge._names(dedup_merge._models()))) %}
    {% endfor %}
    {{ return(dedup_merge._is_named_by_var('dedup_reread')) }}
{% endmacro %}
