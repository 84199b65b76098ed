"""Plain data to Plotly figures and SVG."""
