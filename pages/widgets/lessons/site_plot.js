// A chart of the static site, in the page's own colours.
function draw({ data, parentElement }) {
  const root = parentElement.querySelector("#root")
  if (!root.querySelector(".chart")) {
    root.innerHTML = '<div class="chart" role="img"></div><p class="chart-reading" role="status"></p>'
  }
  const [chart, reading] = root.children
  const { color, fontFamily, backgroundColor } = getComputedStyle(document.body)
  const layout = {
    ...data.layout,
    font: { ...data.layout.font, color, family: fontFamily },
    paper_bgcolor: backgroundColor,
    plot_bgcolor: backgroundColor,
  }
  chart.ariaLabel = data.alt
  reading.textContent = data.reading
  Plotly.react(chart, data.data, layout, { ...data.config, displayModeBar: false, responsive: true })
  window.scheme ??= matchMedia("(prefers-color-scheme: dark)")
  window.scheme.onchange = () => draw({ data, parentElement })
}
