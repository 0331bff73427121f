"""One module per view, each returning a Vega-Lite spec."""
