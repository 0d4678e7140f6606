{#- `new_since` filters a model's source by what the table already has. A run knows it by the marks in its SQL. -#}
{% macro _watermark_feature() %}
    {{ return(dedup_merge._new_feature(
        marks=['new_since on ', 'watermark of '],
        stage=dedup_merge._with_watermarks_read,
        layout=dedup_merge._check_watermarks
    )) }}
{% endmacro %}
