{#- The join is faster in parts that fit the processor's cache than in one large hash table, so it gets no more than
    the default work_mem. The parts wait in temporary files, which a role may have a limit on. -#}
{% macro postgres___drop_unchanged(run, layout, stored, candidates) %}
    {% set saving = "select set_config('dedup_merge.work_mem', current_setting('work_mem'), true)" %}
    {% set lowering %}
        select set_config('work_mem', '4MB', true)
        where pg_size_bytes(current_setting('work_mem')) > pg_size_bytes('4MB')
            and current_setting('temp_file_limit') = '-1'
    {% endset %}
    {% set restoring = "select set_config('work_mem', current_setting('dedup_merge.work_mem'), true)" %}
    {% do dedup_merge._send_with_next(run, 'planner settings', saving) %}
    {% do dedup_merge._send_with_next(run, 'planner settings', dedup_merge._readable(lowering)) %}
    {% set sifted = dedup_merge._scratch(run, 'sifted', dedup_merge._sift_sql(layout, stored, candidates)) %}
    {% do dedup_merge._send_with_next(run, 'planner settings', restoring) %}
    {{ return(dedup_merge._sifted_candidates(run, layout, stored, candidates, sifted)) }}
{% endmacro %}
