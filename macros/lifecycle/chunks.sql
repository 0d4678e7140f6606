{#- Commits the change set so many keys at a time, removals first. -#}
{% macro _write_in_chunks(run) %}
    {% set size = run.settings.chunk_size %}
    {% set ordered = dedup_merge._seam('_in_turns')(run, run.changes, run.actions, 'chunk_turn') %}
    {% set numbering %}
        select changes.*, row_number() over (
            order by {{ 'chunk_turn, ' if ordered }}case action when 'deleted' then 1 when 'tombstoned' then 2 when 'inserted' then 4 else 3 end
        ) as turn
        from {{ ordered or run.changes }} as changes
        where {{ dedup_merge._leads_to('any') }} or remembers
    {% endset %}
    {% set numbered = dedup_merge._scratch(run, 'numbered', numbering) %}
    {% if run.dialect.probes_indexes %}
        {% do dedup_merge._execute('create index on ' ~ numbered ~ ' (turn)') %}
    {% endif %}

    {% set keys = dedup_merge._count(numbered) %}
    {% for chunk in range((keys + size - 1) // size) %}
        {% set last = [(chunk + 1) * size, keys] | min %}
        {% set changes = '(select * from ' ~ numbered ~ ' where turn between ' ~ (chunk * size + 1) ~ ' and ' ~ last ~ ')' %}
        {#- Table first: a marker that is remembered but not applied would be stale when the run is repeated. -#}
        {% do dedup_merge._write(run, changes, dedup_merge._count_actions(changes)) %}
        {% if run.remembers and dedup_merge._count('(select 1 as marker from ' ~ changes ~ ' as changes where remembers)') %}
            {% do dedup_merge._remember_deletes(run, changes) %}
        {% endif %}
        {% do dedup_merge._seam('_commit_chunk')(run) %}
        {% do run.update(has_committed=true) %}
        {% do dedup_merge._say(run.name, 'chunk ' ~ loop.index ~ ' of ' ~ loop.length ~ ' committed (' ~ last ~ ' of ' ~ keys ~ ' keys)') %}
    {% endfor %}
{% endmacro %}
