{#- The part of `inspect` that suggests a recency. -#}

{% macro _recency_candidates(columns) %}
    {% set families = ['date', 'timestamp', 'timestamptz', 'integer', 'decimal', 'float'] %}
    {{ return(columns | selectattr('family', 'in', families) | list) }}
{% endmacro %}


{#- An amount may leave no ties, yet as a recency it would make each lower amount stale. So would the time of one kind
    of change, such as password_changed_at. The name must say nothing more than that the column grows with each change
    or, failing that, with each load. Among those the fewest ties decide. -#}
{% macro _likely_recency(candidates, census) %}
    {% set filler = '(?:[^a-z]|at|on|date|time|stamp|ts|dt|utc|last|row|record|source|system|sys|number|no'
        ~ '|cdc|ab|airbyte|fivetran|sdc|etl)*' %}
    {% for words, needs_time in [
        ['updated?|modified|changed|edited|modstamp', true],
        ['version|revision|lsn|scn', false],
        ['load(?:ed)?|synced|extracted|ingested|emitted', true]
    ] %}
        {% set named = [] %}
        {% for column in candidates if modules.re.fullmatch(filler ~ '(?:' ~ words ~ ')' ~ filler, column.folded)
            and (dedup_merge._is_time(column.type) or not needs_time) %}
            {% do named.append((census.ties.get(column.slot, 0), column)) %}
        {% endfor %}
        {% if named %}
            {{ return((named | min(attribute=0))[1]) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _recency_advice(census, recency) %}
    {% set ties = census.ties.get(recency.slot, 0) if recency else census.differing %}
    {% set tied = dedup_merge._counted_figure(ties, 'key') %}
    {% if recency %}
        {% set lines = [recency.name ~ ' is the recency by its name. Check that it grows with each change to a row.'] %}
        {% set on_ties = 'It leaves ' ~ tied ~ ' tied, which a run warns of. Add a column to it or to the key.' %}
    {% else %}
        {% set lines = ["No column's name says that it is a recency. Without one, the later batch wins."] %}
        {% set on_ties = 'That leaves ' ~ tied ~ ' tied, which refuses a run. Name one, or add a column to the key.' %}
    {% endif %}
    {% do lines.extend([on_ties] if ties else []) %}
    {% if dedup_merge._looks_like_a_partition(census) %}
        {% do lines.append('Many rows share a key. Unless they are old versions, the key names a partition.') %}
    {% endif %}
    {{ return(lines) }}
{% endmacro %}
