version: 1.1
combine: [sales, visits]
measures:
  - name: revenue_before
    expr: MEASURE(revenue)
    display_name: Last year
    shift: { dimension: day, by: -1 year }
    format: { type: currency, currency_code: EUR }
