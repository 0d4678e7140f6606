{#- The part of `inspect` that suggests a recency. -#}


{#- An amount may leave no ties, yet as a recency it would make each lower amount stale. So would the time of one kind
    of change, such as password_changed_at. The name must say nothing more than that the column grows with each change
    or with each load. Among those the fewest ties decide, and then that order. -#}
{% macro _likely_recency(orderable, census) %}
    {% set named = dedup_merge._named_for(orderable, 'updated?|modified|changed|edited|modstamp')
        + dedup_merge._named_for(orderable, 'version|revision|lsn|scn', are_times=false) %}
    {{ return(dedup_merge._with_fewest_ties(named + dedup_merge._load_times(orderable), census)) }}
{% endmacro %}


{% macro _load_times(orderable) %}
    {{ return(dedup_merge._named_for(orderable, 'load(?:ed)?|sync(?:ed)?|extract(?:ed|ion)?|ingested|emitted|imported'
        ~ '|scraped?|crawl(?:ed)?|fetch(?:ed)?|polled|retrieved|collected|captured|observed|snapshot|file')) }}
{% endmacro %}


{% macro _named_for(columns, words, are_times=true) %}
    {% set filler = '(?:[^a-z]|at|on|date|day|time|stamp|ts|dt|utc|last|row|record|source|system|sys|number|no'
        ~ '|cdc|ab|airbyte|fivetran|sdc|etl)*' %}
    {% set named = [] %}
    {% for column in columns if (not are_times or column.family in ['date', 'timestamp', 'timestamptz'])
        and dedup_merge._fullmatch(filler ~ '(?:' ~ words ~ ')' ~ filler, column.folded) %}
        {% do named.append(column) %}
    {% endfor %}
    {{ return(named) }}
{% endmacro %}


{% macro _with_fewest_ties(columns, census) %}
    {% set scored = [] %}
    {% for column in columns %}
        {% do scored.append((census.ties.get(column.slot, 0), column)) %}
    {% endfor %}
    {{ return((scored | sort(attribute='0') | first)[1] if scored else none) }}
{% endmacro %}


{#- Only the user knows whether a load is the whole source. If it is not, reading the newest alone would lose rows. -#}
{% macro _extract_advice(census, orderable) %}
    {% set dated = census.repeated and dedup_merge._with_fewest_ties(dedup_merge._load_times(orderable), census) %}
    {{ return([
        'If each ' ~ dated.name ~ ' is a whole copy of the source, take these options in place of a recency:',
        '  meta=' ~ {'dedup_extracted_at': dated.name, 'dedup_on_absence': 'delete'}
    ] if dated else []) }}
{% endmacro %}


{% macro _recency_advice(census, recency) %}
    {% set ties = census.ties.get(recency.slot, 0) if recency else census.differing %}
    {% set tied = dedup_merge._counted_figure(ties, 'key') %}
    {% if recency %}
        {% set lines = [recency.name ~ ' is the recency by its name. Check that it grows with each change to a row.'] %}
        {% set on_ties = 'It leaves ' ~ tied ~ ' tied, which refuses a run. Add a column to it or to the key.' %}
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
