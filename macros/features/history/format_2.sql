{#- A history of format 2 had no ordinals. Its events were ordered by their `life`, and within one by the recency.
    A correction replaced its version, and the first version of a life had the time when it `returned_at`. -#}

{% macro _has_format_2(run) %}
    {{ return('history' in run.session.state
        and dedup_merge._column_named('_dedup_life', dedup_merge._state_columns(run, 'history'))) }}
{% endmacro %}


{#- Returns the history with those events read in today's form. Each keeps its run, so that can still be undone. -#}
{% macro _read_format_2(run, history, shape) %}
    {% set layout = dedup_merge._new_layout(**dedup_merge._logged_roles(run, shape, history.columns)) %}
    {% set closes = dedup_merge._closes_life_sql() %}
    {% set by_version = ['(' ~ closes ~ ')'] + dedup_merge._each(layout.recency, 'events.{slot} asc nulls first') %}
    {% set order = (['events.life'] + (by_version if layout.recency else [])) | join(', ') %}
    {% set placing %}
        select events.*, dense_rank() over ({{ dedup_merge._by_key(layout, order) }}) as place
        from {{ history.stored_events }} as events
    {% endset %}
    {% set same_place = dedup_merge._partition_by(layout.key, 'events.{slot}') ~ ', place' %}
    {% set correcting %}
        select
            events.*,
            min(run_number) over ({{ same_place }}) as added_in,
            max(case when kind = 'marker' then run_number end) over ({{ same_place }}) as marked_in,
            row_number() over ({{ same_place }} order by kind = 'marker' desc, run_number desc) as age
        from {{ dedup_merge._cte('placed', placing) }} as events
    {% endset %}
    {% set dating %}
        select
            events.*,
            returned_at is not null and coalesce(
                happened_at <= max(case when life > 0 and age = 1 then happened_at end) over (
                    {{ dedup_merge._by_key(layout, 'events.life asc nulls first') }}
                    range between unbounded preceding and 1 preceding
                ),
                false
            ) as is_return
        from {{ dedup_merge._cte('corrected', correcting) }} as events
        where age = 1 or coalesce(run_number < marked_in, true)
    {% endset %}
    {% set run_at = dedup_merge._cast('run_at', history.time_type) %}
    {% set now = dedup_merge._moment_sql(run, dedup_merge._time_literal(run.started, run.dialect), history.time_type) %}
    {% set is_future = 'life > 0 and happened_at > ' ~ now %}
    {% set time = 'case when ' ~ is_future ~ ' then ' ~ run_at ~ ' else happened_at end' %}
    {% set select %}
        select
            {{ dedup_merge._event_items(run, history, dedup_merge._each(history.columns, '{slot}'), {
                'kind': 'kind',
                'ordinal': 'case when life < 0 then life else ' ~ dedup_merge._spaced_sql('place') ~ ' end',
                'happened_at': time,
                'is_supplied': 'life > 0 and (is_return or ' ~ closes ~ ' or ' ~ time ~ ' = ' ~ run_at ~ ')',
                'seen_at': 'case when is_return then least(returned_at, ' ~ run_at ~ ') else ' ~ time ~ ' end',
                'added_in': 'added_in',
                'run_number': 'run_number'
            }) }},
            run_at
        from {{ dedup_merge._cte('dated', dating) }} as events
    {% endset %}
    {% set migrated = dedup_merge._cte('migrated', select) %}
    {{ return(dict(history, stored_events=migrated, migrated=migrated, has_key_types=false)) }}
{% endmacro %}


{#- For a run or an operation, which reads the events several times and then replaces their table. -#}
{% macro _with_format_2_copied(run, history) %}
    {% if not history.migrated %}
        {{ return(history) }}
    {% elif 'history' in run.found.not_owned %}
        {% do dedup_merge._give_up(run, 'its history must be upgraded to format 3. Nothing was written.',
            ['Run the model once as the owner of ' ~ dedup_merge._state(run, 'history') ~ '.']) %}
    {% endif %}
    {% set copy = dedup_merge._scratch(run, 'migrated', 'select * from ' ~ history.migrated) %}
    {{ return(dict(history, stored_events=copy, migrated=copy)) }}
{% endmacro %}


{#- Gives the table today's columns, and these `events` for its rows. -#}
{% macro _upgrade_history(run, history, events) %}
    {% set fields = dedup_merge._event_fields() + ['run_at'] %}
    {% set columns = dedup_merge._without_domains(history.columns) %}
    {% set renamed = {'life': 'ordinal', 'returned_at': 'seen_at'} %}
    {% do dedup_merge._rewrite_state(run, 'history', columns, events, dict(zip(fields, fields)), renamed) %}
    {% do dedup_merge._say(run.name, 'upgraded the history to format 3.', ['Build the views that read it again.']) %}
{% endmacro %}


{#- The extracts that such a history shows to have had: it took those of a stack without noting them. -#}
{% macro _extracts_of_format_2(run, layout) %}
    {% set existing, dated = dedup_merge._state_columns(run, 'history'), layout.extracted_at %}
    {% if layout.valid_from != dated or layout.scope | select('in', layout.unstored) | list %}
        {{ return(none) }}
    {% endif %}
    {% set time = dedup_merge._column_named('_dedup_happened_at', existing) %}
    {% set columns = dedup_merge._without(layout.scope, [dated]) + [dict(dated, name=time.name)] %}
    {% set select %}
        select distinct {{ dedup_merge._kept_values_sql(columns, existing) }}
        from {{ dedup_merge._state(run, 'history') }}
        where {{ '_dedup_life' if dedup_merge._has_format_2(run) else '_dedup_ordinal' }} > 0
            and _dedup_happened_at < {{ dedup_merge._cast('_dedup_run_at', time.type) }}
            {{ "and _dedup_kind = 'version'" if layout.scope }}
    {% endset %}
    {{ return(dedup_merge._cte('dates_of_events', select)) }}
{% endmacro %}
