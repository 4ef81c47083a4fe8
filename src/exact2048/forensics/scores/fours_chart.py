from exact2048.forensics.scores.charts import fours_chart as fours_chart
