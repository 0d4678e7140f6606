sources:
  - name: raw # The dataset_name of the dlt pipeline.
    tables:
      - name: customers
      - name: _dlt_loads
