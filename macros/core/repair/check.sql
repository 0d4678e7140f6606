{% macro _check_repair(run, layout, repair) %}
    {% set examples = dedup_merge._example_keys(run, layout.key, repair.rows, 'place = 1') %}
    {% set findings = dedup_merge._check_repair_brake(run, repair, examples) %}
    {% if repair.ties %}
        {% set winning = dedup_merge._subset('winners', repair.rows, 'place = 1') %}
        {% do findings.append(dedup_merge._tie_finding(run, layout, repair.ties, winning, 'the stored table')) %}
    {% endif %}
    {% if run.settings.on_null_key != 'allow' and repair.differing %}
        {% set is_lost = 'value_place > 1 and ' ~ dedup_merge._is_keyless_sql(layout) %}
        {% set lost = dedup_merge._count(run, 'keyless rows', repair.rows, is_lost) %}
        {% do findings.extend(dedup_merge._null_key_findings(run, layout, lost, 'the stored table')) %}
    {% endif %}
    {% set problem = 'the table holds several rows for ' ~ dedup_merge._counted(repair.kept, 'key') ~ '. The repair '
        ~ 'keeps the winner of each and removes ' ~ dedup_merge._counted(repair.removed, 'duplicate row') ~ '.' %}
    {% set kept = "Those that differ from their winner are kept in dedup_merge.repaired(ref('" ~ run.name ~ "'))." %}
    {% set details = [examples, kept] if repair.differing else [examples] %}
    {{ return(findings + [dedup_merge._new_finding(problem, details, refuses=false)]) }}
{% endmacro %}


{#- Removing an exact copy loses nothing, so copies count on neither side. -#}
{% macro _check_repair_brake(run, repair, examples) %}
    {% set lost, rows = repair.removed - repair.copies, repair.stored_rows - repair.copies %}
    {% if not dedup_merge._brakes(lost, rows) %}
        {{ return([]) }}
    {% endif %}
    {% set problem = 'a repair to one row per key would remove ' ~ lost ~ " of the table's " ~ rows
        ~ ' different rows (' ~ dedup_merge._percent(lost / rows) ~ ').' %}
    {% set effect = 'That removes them, and keeps them in dedup_merge.repaired() until a purge. '
        ~ 'It is right only if they are old versions.' %}
    {{ return([dedup_merge._new_finding(problem, [
        examples,
        'unique_key may name a partition and not a row, as it can under delete+insert. Then list the columns that '
            ~ 'identify a row, and replace partitions with dedup_on_absence: delete and dedup_absence_scope.'
    ], guard='repair', effect=effect)]) }}
{% endmacro %}
