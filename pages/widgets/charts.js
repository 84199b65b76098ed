// The row under a chart. The browser draws the SVG and the PNG, always in dark ink on white.
const LEAST_WIDTH = 720
const PNG_SCALE = 3
const MARGIN = 12

export default function ({ data, parentElement }) {
  const find = (selector) => parentElement.closest(".stVerticalBlock").querySelector(selector)
  const row = parentElement.querySelector(".save-chart") ?? newRow(parentElement)
  const [svg, png, csv] = row.querySelectorAll("button")
  const save = async (format) => {
    const status = row.querySelector("span")
    try {
      await window.Plotly.downloadImage(...onPaper(find(".js-plotly-plot"), format, data))
      status.textContent = "Save as"
    } catch {
      status.textContent = "Not saved. Wait for the chart, and try again:"
    }
  }
  svg.onclick = () => save("svg")
  png.onclick = () => save("png")
  csv.onclick = () => find(".stDownloadButton button").click()
}

function newRow(parent) {
  const row = parent.appendChild(document.createElement("div"))
  row.className = "save-chart"
  row.innerHTML =
    '<span role="status">Save as</span>' +
    ["SVG", "PNG", "CSV"]
      .map((name) => `<button type="button" aria-label="Save the chart as ${name}">${name}</button>`)
      .join("")
  return row
}

// It keeps the visitor's zoom and hidden series, and leaves the page's theme behind.
function onPaper(chart, format, { name, template, keepsShape }) {
  const { font, paper_bgcolor, plot_bgcolor } = template.layout
  const margin = Object.fromEntries(
    [..."lrtb"].map((side) => [side, Math.max(chart.layout.margin?.[side] ?? 0, MARGIN)]),
  )
  const layout = {
    ...chart.layout,
    template,
    margin,
    font: { ...chart.layout.font, ...font },
    paper_bgcolor,
    plot_bgcolor,
  }
  const height = chart.offsetHeight
  const width = Math.max(chart.offsetWidth, keepsShape ? height : LEAST_WIDTH)
  const scale = format === "png" ? PNG_SCALE : 1
  const figure = { data: chart.data, layout, config: { typesetMath: false } }
  return [figure, { format, width, height, scale, filename: name }]
}
