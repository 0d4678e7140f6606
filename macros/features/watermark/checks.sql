{% macro _reject_watermark(options, whole_scopes, follows_extracts) %}
    {% set is_scoped = options.absence_scope or options.absence_where %}
    {% if options.get('follow') %}
        {% do dedup_merge._fail(options.name,
            'new_since contradicts dedup_follow: the rows of a touched group behind the watermark would be lost.',
            ['Filter by dedup_merge.touched() alone.']) %}
    {% elif options.on_absence != 'ignore' and not follows_extracts and not (is_scoped and whole_scopes) %}
        {% set problem = 'new_since contradicts dedup_on_absence ' ~ options.on_absence %}
        {% do dedup_merge._fail(options.name, problem ~ ': every row behind the watermark would be absent.', [
            'If the filter keeps all rows of each scope together, pass whole_scopes=true.' if is_scoped
            else 'Read the whole source, filter by the dedup_extracted_at column, '
                ~ 'or set dedup_absence_scope and pass whole_scopes=true.',
            'With whole_scopes=true, the rows that the filter cuts off from a scope are removed.'
        ]) %}
    {% elif options.chunk_size %}
        {% do dedup_merge._fail(options.name,
            'new_since contradicts dedup_chunk_size: a run that stops half-way would leave rows behind the watermark.',
            ['Keep one of them.']) %}
    {% endif %}
{% endmacro %}


{% macro _reject_unfit_watermark(run, column, has_lookback) %}
    {% set naming = "new_since names '" ~ column.name ~ "', which " %}
    {% if dedup_merge._is_text(column.base) %}
        {% do dedup_merge._fail(run.name, naming ~ "is text: '10' would be behind a watermark of '9'.", [
            'Cast it to a number or a timestamp in a CTE ahead of the filter.',
            'The stored column takes that type if it is in dedup_recency or dedup_extracted_at, and all of its values '
                ~ 'can be cast. Otherwise give the cast a new name, and make a full refresh.'
        ]) %}
    {% elif not has_lookback and dedup_merge._type_family(column.base) in ['integer', 'decimal', 'float'] %}
        {% do dedup_merge._fail(run.name, naming ~ 'is a number, and so needs a lookback.', [
            "Say how far behind the newest value a row can arrive: new_since('" ~ column.name ~ "', lookback=1000)",
            'Pass lookback=0 only if no row ever arrives late.'
        ]) %}
    {% endif %}
{% endmacro %}


{#- A filter that keeps every row, and names its column, whose type may not be known until the table is laid out.
    The name is in no comment, since the call itself may be in one. -#}
{% macro _keeps_all_sql(name, has_lookback) %}
    {% set plain = modules.re.sub('\\W', '_', dedup_merge._folded(name)) %}
    {{ return("('new_since on " ~ plain ~ (', with a lookback' if has_lookback) ~ "' is not null)") }}
{% endmacro %}


{% macro _check_watermarks(run, layout) %}
    {% for column in layout.sent + layout.unstored %}
        {% for has_lookback in [false, true] if dedup_merge._keeps_all_sql(column.name, has_lookback) in sql %}
            {% do dedup_merge._reject_unfit_watermark(run, column, has_lookback) %}
        {% endfor %}
    {% endfor %}
    {{ return(layout) }}
{% endmacro %}
