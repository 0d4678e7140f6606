{#- What each winner does, and its row afterwards. `sent_` columns keep the winner's own version and scope
    where the row keeps the stored ones. -#}
{% macro _decisions_sql(run) -%}
    {%- set removes = '(winner.is_marker or expired.found is not null)' if run.expire_when else 'winner.is_marker' %}
    {%- set remembers = run.recency and run.settings.delete_when %}
    {%- set own = dedup_merge._kept_as_sent(run) %}
    select
        action,
        cause,
        is_tied,
        true as is_winner,
        {{ "cause = 'marker' and action <> 'stale' and not is_remembered" if remembers else 'false' }} as remembers
        {%- for column in run.columns + run.dialect.locator -%}
        , {{ dedup_merge._added_value_sql(run, column) ~ ' as ' if column in run.added }}{{ column.slot }}
        {%- endfor %}
        {%- for column in own %}, sent_{{ column.slot }}{% endfor %}
    from (
        select
            cast({{ dedup_merge._action_sql(run, removes) }} as varchar) as action,
            cast(case when winner.is_marker then 'marker' when {{ removes }} then 'expiry' else '' end as varchar) as cause,
            {%- if remembers %}
            {{ dedup_merge._is_remembered(run, 'winner') }} as is_remembered,
            {%- endif %}
            winner.is_tied
            {%- for column in own %}, winner.{{ column.slot }} as sent_{{ column.slot }}{% endfor %},
            {{ dedup_merge._values_after(run, removes) | join(',\n            ') }}
        from {{ run.winners }} as winner
        {{- dedup_merge._history_joins(run, 'winner') }}
        {%- if run.expire_when %}
        left join {{ dedup_merge._expired_keys(run, run.winners, 'not is_marker') }} as expired
            on {{ dedup_merge._same_key(run.key, 'winner', 'expired', run.null_columns) }}
        {%- endif %}
    ) as decided
{%- endmacro %}


{% macro _kept_as_sent(run) %}
    {% set columns = (run.recency if run.settings.delete_when else []) + (run.scope if run.judges_absence else []) %}
    {{ return(columns | unique(attribute='slot') | list) }}
{% endmacro %}


{#- The first line that fits decides. -#}
{% macro _action_sql(run, removes) -%}
    case
    {%- if run.is_fresh %}
        when {{ removes }} then 'unchanged'
        else 'inserted'
    {%- else %}
        when {{ dedup_merge._is_stale(run, 'winner') }} then 'stale'
        when {{ removes }} and stored.found is not null and {{ dedup_merge._is_live(run, 'stored') }}
            then '{{ 'tombstoned' if run.deleted_at and run.settings.remove_as == 'tombstone' else 'deleted' }}'
        when {{ removes }} then 'unchanged'
        when stored.found is null then 'inserted'
        when not ({{ dedup_merge._is_live(run, 'stored') }}) then 'restored'
        when {{ dedup_merge._winner_differs(run) }} then 'updated'
        {%- if dedup_merge._without(run.recency, run.compared) %}
        when {{ dedup_merge._is_newer(run, 'winner', 'stored') }} then 'advanced'
        {%- endif %}
        else 'unchanged'
    {%- endif %}
    end
{%- endmacro %}


{#- A value that was not sent falls back on the live stored row, unless a marker deletes that row first. -#}
{% macro _filled_values(run) %}
    {% set values = {} %}
    {% for column in run.filled %}
        {% do values.update({column.slot: 'case when {1} then winner.{0} when not winner.follows_marker and {2} then stored.{0} end'.format(
            column.slot, dedup_merge._was_sent_sql(column, 'winner'), dedup_merge._is_live(run, 'stored')
        )}) %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}


{% macro _winner_differs(run) %}
    {{ return(dedup_merge._differs(run.compared, 'winner', 'stored', dedup_merge._filled_values(run))) }}
{% endmacro %}


{#- Each value is chosen here, beside the action: a select list with both sides of every column
    would halve the widest table that PostgreSQL allows. -#}
{% macro _values_after(run, removes) %}
    {% set filled = dedup_merge._filled_values(run) if run.filled else {} %}
    {% set can_advance = dedup_merge._without(run.recency, run.compared) %}
    {% set can_tombstone = run.deleted_at and (run.settings.delete_when or run.expire_when) %}
    {% set updatable = dedup_merge._names(run.updatable) %}
    {% set values = [] %}
    {% for column in run.columns + run.dialect.locator %}
        {% set sent, stored = filled.get(column.slot, 'winner.' ~ column.slot), 'stored.' ~ column.slot %}
        {% if run.is_fresh %}
            {% set value = 'winner.' ~ column.slot if column.source else 'cast(null as ' ~ column.type ~ ')' %}
        {% elif not column.source %}
            {% set value = stored %}
        {% elif column.name not in updatable %}
            {% set value = 'case when stored.found is null then ' ~ sent ~ ' else ' ~ stored ~ ' end' %}
        {% else %}
            {% set keeps = [removes] if can_tombstone else [] %}
            {% if can_advance and column not in run.compared and column not in run.recency %}
                {% do keeps.append('stored.found is not null and ' ~ dedup_merge._is_live(run, 'stored') ~ ' and not ' ~ dedup_merge._winner_differs(run)) %}
            {% endif %}
            {% set value = 'case when ' ~ (keeps | join(' or ')) ~ ' then ' ~ stored ~ ' else ' ~ sent ~ ' end' if keeps else sent %}
        {% endif %}
        {% do values.append(value ~ ' as ' ~ column.slot) %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}


{% macro _added_value_sql(run, column) %}
    {% set now = dedup_merge._now_sql(run, column) %}
    {% if column == run.deleted_at %}
        {{ return("case when action = 'tombstoned' then " ~ now ~ ' end') }}
    {% endif %}
    {{ return("case when action = 'advanced' then " ~ column.slot ~ ' else ' ~ now ~ ' end') }}
{% endmacro %}


{% macro _now_sql(run, column) %}
    {{ return('cast(' ~ run.now ~ ' as ' ~ column.type ~ ')') }}
{% endmacro %}
