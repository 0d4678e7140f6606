{#- Every feature, by the entry in its folder. Hooks run in this order: the rows of an erased key are never held. -#}
{% macro _features() %}
    {{ return([
        dedup_merge._change_log_feature(),
        dedup_merge._erase_feature(),
        dedup_merge._quarantine_feature(),
        dedup_merge._history_feature(),
        dedup_merge._grace_feature(),
        dedup_merge._checks_feature(),
        dedup_merge._watermark_feature(),
        dedup_merge._followers_feature(),
    ]) }}
{% endmacro %}
