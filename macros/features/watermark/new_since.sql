{% macro new_since(column, lookback=none, datepart='day', whole_scopes=false) %}
    {% if not execute or not this or this is string %}
        {{ return('true') }}
    {% endif %}
    {% set run = dedup_merge._run_over(this, dedup_merge._read_options(model), 'compile') %}
    {% set dateparts = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] %}
    {% set singular = modules.re.sub('(?i)s\\s*$', '', datepart | string) %}
    {% set datepart = dedup_merge._read_choice(run.name, "new_since's datepart", singular, dateparts) %}
    {% set lookback = none if lookback is none
        else dedup_merge._read_number(run.name, "new_since's lookback", lookback, 0) %}
    {% set whole_scopes = dedup_merge._read_boolean(run.name, "new_since's whole_scopes", whole_scopes) %}
    {% set typed = dedup_merge._read_name(run.name, "new_since's column", column) %}
    {% set columns = dedup_merge._describe(run, this.render()) if dedup_merge.is_incremental() else [] %}
    {% set qualified = dedup_merge._fullmatch('\\s*((?:\\w+|"[^"]+"|`[^`]+`)\\.)(.+)', typed) %}
    {% set is_qualified = qualified and not dedup_merge._columns_named(typed, columns) %}
    {% set alias, name = qualified.groups() if is_qualified else ('', typed) %}

    {% set dated = run.settings.extracted_at %}
    {% set dates_extracts = dated and dedup_merge._folded(dated) == dedup_merge._folded(name) %}
    {% set follows_extracts = dates_extracts and not run.settings.absence_scope %}
    {% do dedup_merge._reject_watermark(run.settings, whole_scopes, follows_extracts) %}
    {% set reach = [lookback or 0 if dates_extracts else lookback, datepart] %}
    {% set keeps_all = dedup_merge._keeps_all_sql(name, reach[0] is not none) %}
    {% if not columns or dedup_merge._wants_reread() %}
        {{ return(keeps_all) }}
    {% elif model.config.materialized == 'dedup_merge' %}
        {% do dedup_merge._find_watermark_state(run) %}
    {% endif %}
    {% if follows_extracts %}
        {{ return(dedup_merge._since_last_extract_sql(run, alias, name, columns, reach) or keeps_all) }}
    {% endif %}
    {% set existing = dedup_merge._resolve_columns(run.name, 'new_since', [name], columns, 'the table')[0] %}
    {% if dedup_merge._is_text(existing.base) and model.config.materialized == 'dedup_merge' %}
        {#- This may be the run that gives the column the type to which the model now casts it. -#}
        {{ return(keeps_all) }}
    {% endif %}
    {% set mark = dedup_merge._stored_watermark_sql(run, existing, reach) %}
    {{ return(dedup_merge._is_new_sql(alias ~ existing.quoted, mark)) }}
{% endmacro %}


{#- None if no date is remembered, or only as text. The column may be in the batch only. -#}
{% macro _since_last_extract_sql(run, alias, name, columns, reach) %}
    {% set has_state = 'extracts' in run.session.state and 'runs' in run.session.state %}
    {% set remembered = dedup_merge._state_columns(run, 'extracts') if has_state else [] %}
    {% set existing = dedup_merge._column_named('extracted_at', remembered) %}
    {% if not existing or dedup_merge._is_text(existing.base) %}
        {{ return(none) }}
    {% endif %}
    {% set known = dedup_merge._columns_named(name, columns) %}
    {% set column = (known or dedup_merge._resolve_or_trust(run.name, 'new_since', name, [], ''))[0] %}
    {% set mark = dedup_merge._extract_watermark_sql(run, dict(existing, name=column.name), reach, remembered) %}
    {% set is_new = dedup_merge._is_new_sql(alias ~ column.quoted, mark) %}
    {{ return(dedup_merge._extract_watermark_label() ~ ' ' ~ is_new) }}
{% endmacro %}
