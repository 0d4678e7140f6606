{#- Trino has no locks, so a run announces itself with a view or table, its claim, and then looks for others.
    It waits for an older run that is alive, and gives way to a newer one. From a run that has fallen silent it
    takes the claim and the scratch tables; every write reads one of those, so that run can write no more. -#}
{% macro trino___begin(run) %}
    {% if run.is_dry %}
        {{ return(none) }}
    {% endif %}
    {% set views_enabled = run.settings.config.get('views_enabled', true) %}
    {% set has_views = dedup_merge._read_boolean(run.name, 'views_enabled', views_enabled) %}
    {% set kind, purpose = ('view', 'claim') if has_views else ('table', 'claim_table') %}
    {% set claim = dedup_merge._scratch_name(run, purpose) %}
    {% do dedup_merge._execute(run, 'claim', 'create ' ~ kind ~ ' ' ~ claim ~ ' as select true as is_claimed') %}
    {% do run.session.release.append('drop ' ~ kind ~ ' if exists ' ~ claim) %}

    {% set names = dedup_merge._trino_neighbours(run) %}
    {% for token in dedup_merge._trino_rivals(run, names) %}
        {% do dedup_merge._trino_outwait(run, token) %}
        {% do dedup_merge._trino_evict(run, token) %}
    {% else %}
        {% do run.session.update(neighbours=names) %}
    {% endfor %}
    {{ return('(select is_claimed from ' ~ claim ~ ')') }}
{% endmacro %}


{#- What other runs of this model have in the schema, by their tokens. -#}
{% macro _trino_rivals(run, names) %}
    {% set pattern = modules.re.escape(dedup_merge._side_name(run.target, 'tmp_') | lower) ~ '([0-9a-f]{24})_(\\w+)' %}
    {% set rivals = {} %}
    {% for name in names %}
        {% set parts = dedup_merge._fullmatch(pattern, name) %}
        {% if parts and parts.group(1) != run.token %}
            {% do rivals.setdefault(parts.group(1), []).append(parts.group(2)) %}
        {% endif %}
    {% endfor %}
    {{ return(rivals) }}
{% endmacro %}


{#- The claim goes first. -#}
{% macro _trino_evict(run, token) %}
    {% set leftovers = dedup_merge._trino_rivals(run, dedup_merge._trino_neighbours(run)).get(token, []) %}
    {% set claims = ['claim', 'claim_table'] %}
    {% for purpose in leftovers | select('in', claims) | list + leftovers | reject('in', claims) | list %}
        {% set kind = 'view' if purpose in ['claim', 'batch'] else 'table' %}
        {% set leftover = dedup_merge._side_table(run.target, 'tmp_' ~ token ~ '_' ~ purpose) %}
        {% do dedup_merge._execute(run, 'drop a leftover', 'drop ' ~ kind ~ ' if exists ' ~ leftover) %}
    {% endfor %}
    {% if leftovers %}
        {#- It may have sent a statement just before its claim went. -#}
        {% do dedup_merge._trino_outwait(run, token, quiet_seconds=0) %}
    {% endif %}
{% endmacro %}


{#- A run is alive while statements with its token keep coming. This query has the rival's token in two
    pieces and its own in one, so that it counts as a sign of life for the run that waits. -#}
{% macro _trino_outwait(run, token, quiet_seconds=3) %}
    {% set looking %}
        select count(*) as tmp_{{ run.token }}
        from system.runtime.queries
        where strpos(query, 'tmp_' || '{{ token }}') > 0
            and (
                state not in ('FINISHED', 'FAILED')
                or "end" > current_timestamp - interval '{{ quiet_seconds }}' second
            )
    {% endset %}
    {% for attempt in range(100000) %}
        {% if not dedup_merge._query(run, 'wait for another run', looking)[0][0] %}
            {{ return(none) }}
        {% elif token > run.token or dedup_merge._seconds_running(run) > 60 or loop.last %}
            {% do dedup_merge.trino___end(run) %}
            {% do dedup_merge._fail(run.name, 'another run of this model is in progress. Nothing was written.',
                ['Run again when it has finished.']) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro trino___roll_back(run) %}
    {% do dedup_merge.trino___end_planning(run) %}
{% endmacro %}


{% macro trino___commit_chunk(run) %}
    {% do dedup_merge._note_table_version(run) %}
{% endmacro %}


{% macro trino___end(run) %}
    {% do dedup_merge._execute(run, 'release the claim', run.session.release) %}
{% endmacro %}
