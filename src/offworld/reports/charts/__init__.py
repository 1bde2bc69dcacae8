"""Charts of results. Nothing here imports matplotlib until a chart is drawn."""
