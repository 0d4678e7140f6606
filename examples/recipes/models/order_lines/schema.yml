models:
  - name: orders
    config:
      contract: {enforced: true}
    columns:
      - name: order_id
        data_type: integer
        constraints:
          - {type: primary_key, warn_unsupported: false}
      - {name: buyer, data_type: text}

  - name: order_lines
    config:
      contract: {enforced: true}
    columns:
      - name: order_id
        data_type: integer
        constraints:
          - {type: foreign_key, to: ref('orders'), to_columns: [order_id], warn_unsupported: false}
      - {name: line_number, data_type: integer}
      - {name: revision, data_type: integer}
      - {name: quantity, data_type: integer}
