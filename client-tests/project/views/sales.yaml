version: 1.1
comment: Orders of a small shop
source: orders
dimensions:
  - {name: id, expr: id}
  - {name: day, expr: day, display_name: Order day}
  - {name: paid_at, expr: paid_at}
  - {name: country, expr: country, comment: Where the order went}
  - {name: Is Gift, expr: gift}
measures:
  - name: revenue
    expr: SUM(amount)
    display_name: Revenue
    comment: Before tax
    format: {type: currency, currency_code: EUR, decimal_places: {type: exact, places: 2}}
  - {name: orders, expr: COUNT(1), display_name: "no", comment: "2024-01-05"}
  - {name: average_order, expr: CAST(MEASURE(revenue) AS DOUBLE) / MEASURE(orders)}
  - name: "Gift %: share"
    expr: COUNT(1) FILTER (WHERE gift) / COUNT(1)
    comment: "It's \"quoted\",\nsql: größe 🎁"
    format: {type: percentage, decimal_places: {type: max, places: 1}}
materialization:
  materialized_views:
    - {name: daily, type: aggregated, dimensions: [day, country], measures: [revenue, orders]}
