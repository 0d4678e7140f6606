{#- A part of `classify`, for a model with filled columns. -#}


{#- The rows of the extracts that the run skips. They give a value that the newest extract does not send. -#}
{% macro _skipped_rows(run, layout, batch) %}
    {% set rows = dedup_merge._rows_of_extracts(run, layout, batch, 'age > 1 and not is_behind') %}
    {% set dated = dict(layout, carried=layout.carried + [layout.extracted_at]) %}
    {{ return(dedup_merge._cte('marked', dedup_merge._marked_sql(run, dated, rows)) if run.settings.delete_when
        else rows) }}
{% endmacro %}


{#- The keys that may gain a value or a sender although they look unchanged, or none. -#}
{% macro _keys_to_fill(run, layout, candidates, has_senders) %}
    {% set selects = [] %}
    {% for rows in [candidates.skipped, has_senders and dedup_merge._resending_rows(run, layout, candidates)] if rows %}
        {% do selects.append('select ' ~ dedup_merge._list(layout.key) ~ ' from ' ~ rows) %}
    {% endfor %}
    {% set rows = dedup_merge._cte('to_fill', selects | join(' union all ')) %}
    {{ return(dedup_merge._keys_of('resent', layout.key, rows) if selects else none) }}
{% endmacro %}


{#- For those `winning` keys among `rows` that have anything to fill, returns a table of the senders and the filled
    values as `rows`, and the `lapses`. -#}
{% macro _fills(run, plan, rows, winning) %}
    {% set layout, candidates = plan.layout, plan.candidates %}
    {% set gaps = dedup_merge._scratch(run, 'gaps', dedup_merge._gaps_sql(run, layout, candidates, winning)) %}
    {% set lapses = candidates.skipped and dedup_merge._lapses(run, plan, gaps) %}
    {% set select = dedup_merge._fills_sql(run, layout, dict(candidates, lapses=lapses), rows, gaps) %}
    {{ return({'rows': dedup_merge._scratch(run, 'fills', select), 'lapses': lapses}) }}
{% endmacro %}


{#- A table of the lapses of the keys in `gaps`, or none if there can be none. A stale winner's key has none. -#}
{% macro _lapses(run, plan, gaps) %}
    {% set layout, removes_absent = plan.layout, run.settings.removes_absent and not run.settings.is_partial %}
    {% if not removes_absent and not run.expire_when %}
        {{ return(none) }}
    {% endif %}
    {% set keys = dedup_merge._keys_of('open_keys', layout.key, gaps, 'lacks_value and not is_stale', distinct=false) %}
    {% set options = dedup_merge._scope_options(run) + (['dedup_expire_when'] if run.expire_when else []) %}
    {% set spans = dedup_merge._scratch(run, 'spans', dedup_merge._spans_sql(run, plan, keys), options) %}
    {% set missed = removes_absent and dedup_merge._through_features(
        run, 'filter_misses', dedup_merge._missed_spans(run, layout, spans, plan.candidates.skipped), plan
    ) %}
    {% do dedup_merge._assert_misses_are_judged(run, layout, missed) if missed and run.settings.absence_where %}
    {{ return(dedup_merge._scratch(run, 'lapses', dedup_merge._lapses_sql(run, layout, spans, missed))) }}
{% endmacro %}


{#- Returns the change set with what late rows give to stored ones, and with the senders to remember.
    It comes after the scopes and the removals, to which such a winner is as stale as any. -#}
{% macro _with_late_values(run, plan, fills, changes) %}
    {% set layout, candidates = plan.layout, plan.candidates %}
    {% if run.expire_when %}
        {% set is_expired = "cause = 'expiry' and action <> 'stale'" %}
        {% set expired = dedup_merge._keys_of('expired_keys', layout.key, changes.rows, is_expired, distinct=false) %}
        {% set fills = dedup_merge._rows_without_keys('unexpired', candidates.match, fills, expired) %}
    {% endif %}
    {% set senders = dedup_merge._changed_senders(layout, candidates, fills) %}
    {% set gaining = dedup_merge._subset('gaining', fills, 'gains') %}
    {% set counting %}
        select
            (select count(*) from {{ senders }}) as senders,
            (select count(*) from {{ gaining }}) as gains
    {% endset %}
    {% set counted = dedup_merge._figures(run, 'count late values', counting) %}
    {% set changes = dict(changes, senders=senders if counted.senders else none) %}
    {% if not counted.gains %}
        {{ return(changes) }}
    {% endif %}
    {% set gained = dedup_merge._cte('gained', dedup_merge._gained_rows_sql(layout, candidates, fills)) %}
    {% set select = dedup_merge._with_updates_sql(run, layout, changes, gained, {'action': 'updated', 'cause': ''}) %}
    {% set rows = dedup_merge._scratch(run, 'late_values', select) %}
    {{ return(dict(changes, rows=rows, gains=counted.gains, gaining=gaining)) }}
{% endmacro %}
