{#- The live rows among which absence is judged. Scope narrows this and nothing else. -#}
{% macro _rows_in_scope(run, rows) %}
    {% set columns = run.columns + run.dialect.locator %}
    {% if run.settings.absence_where %}
        {% set live = dedup_merge._rows_where(
            rows, columns, columns, dedup_merge._user_sql('dedup_absence_where', run.settings.absence_where), dedup_merge._is_live(run)
        ) %}
    {% else %}
        {% set live = '(select * from ' ~ rows ~ ' as stored where ' ~ dedup_merge._is_live(run) ~ ')' %}
    {% endif %}
    {% if not run.scope %}
        {{ return(live) }}
    {% endif %}
    {% do dedup_merge._find_scopes(run) %}
    {{ return(dedup_merge._rows_with_keys(run.scope, live, run.scopes, run.null_scope_columns)) }}
{% endmacro %}


{#- The value combinations that the winners bring. Where they hold no NULL the join is a plain `=`,
    by which an engine can skip partitions. -#}
{% macro _find_scopes(run) %}
    {% if not run.scopes %}
        {% set scopes = dedup_merge._scratch(run, 'scopes', 'select distinct ' ~ dedup_merge._list(run.scope, 'sent_{slot} as {slot}')
            ~ ' from ' ~ run.changes ~ " where is_winner and action <> 'stale' and cause <> 'marker'") %}
        {% set counted = dedup_merge._query('select count(*) as row_count, ' ~ dedup_merge._value_counts_sql(run.scope) ~ ' from ' ~ scopes)[0] %}
        {% do dedup_merge._seam('_expect_scopes')(run) %}
        {% do run.update(scopes=scopes, null_scope_columns=dedup_merge._columns_with_nulls(run.scope, counted)) %}
    {% endif %}
{% endmacro %}


{% macro _expired_keys(run, rows, condition) %}
    {{ return(dedup_merge._rows_where(
        rows, dedup_merge._expiry_columns(run), run.key, dedup_merge._user_sql('dedup_expire_when', run.expire_when), condition
    )) }}
{% endmacro %}


{% macro _expired_rows(run) %}
    {% set columns = run.columns + run.dialect.locator %}
    {#- A name in a subquery must mean what it meant for the winners, so the other columns go by their slots. -#}
    {% set visible = dedup_merge._expiry_columns(run) %}
    {% for column in dedup_merge._without(columns, visible) %}
        {% do visible.append(dict(column, quoted='dedup_hidden_' ~ column.slot)) %}
    {% endfor %}
    {{ return(dedup_merge._rows_where(
        run.stored, visible, visible, dedup_merge._user_sql('dedup_expire_when', run.expire_when), dedup_merge._is_live(run)
    )) }}
{% endmacro %}


{#- Rows of the change set that remove these stored rows. -#}
{% macro _removals_sql(run, rows, policy, cause) -%}
    select '{{ 'tombstoned' if policy == 'tombstone' else 'deleted' }}', '{{ cause }}', false, false, false
    {%- for column in run.columns + run.dialect.locator -%}
        , {{ dedup_merge._now_sql(run, column) if column in run.added and policy == 'tombstone' else column.slot }}
    {%- endfor %}
    from {{ rows }} as removed
{%- endmacro %}
