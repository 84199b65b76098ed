// The row under a chart. The server makes the formats that `data.fromServer` lists. The browser
// draws the others, always in dark ink on white.
const LEAST_WIDTH = 720
const PNG_SCALE = 3
const MARGIN = 12
const TITLED_MARGIN = 68 // left to itself, Plotly sets an axis title against the very edge
const SOURCE = { size: 11, line: 15, letter: 6, gap: 10 } // pixels

export default function ({ data, parentElement, setTriggerValue }) {
  const frame = parentElement.host.closest('[class*="st-key-chart-frame-"]')
  const root = parentElement.querySelector("#root")
  if (!root.firstChild) saveRow(root, "chart", data.formats, (format) => root.save(format))
  root.save = async (format) => {
    if (data.fromServer.includes(format)) return setTriggerValue("format", format)
    const status = root.querySelector("span")
    try {
      const chart = frame.querySelector(".js-plotly-plot")
      await window.Plotly.downloadImage(...onPaper(chart, format, data))
      status.textContent = "Save as"
    } catch {
      status.textContent = "Not saved. Wait for the chart, and try again:"
    }
  }
}

// A page may show a few lines in large type, and give the whole figure as `toSave`. Either way,
// the visitor's zoom is kept, and so are the series that they hid by the legend.
function figureOf(chart, toSave) {
  if (!toSave) return { data: chart.data, layout: chart.layout, height: chart.offsetHeight }
  const { data, layout } = JSON.parse(toSave)
  const hidden = chart.data.filter((trace) => trace.visible === "legendonly")
  const groupOf = (trace) => trace.legendgroup ?? trace.name
  for (const trace of data) {
    if (hidden.map(groupOf).includes(groupOf(trace))) trace.visible = "legendonly"
  }
  if (chart.layout.dragmode) { // It is off until the visitor takes a tool from the toolbar.
    for (const axis of ["xaxis", "yaxis"]) {
      Object.assign(layout[axis], { range: chart.layout[axis].range, autorange: false })
    }
  }
  return { data, layout, height: layout.height }
}

// It leaves the page's theme behind.
function onPaper(chart, format, { name, template, keepsShape, source, toSave }) {
  const drawn = figureOf(chart, toSave)
  const { font, paper_bgcolor, plot_bgcolor } = template.layout
  const axes = { l: drawn.layout.yaxis, b: drawn.layout.xaxis }
  const margin = { ...drawn.layout.margin }
  for (const side of "lrtb") {
    margin[side] = Math.max(margin[side] ?? 0, axes[side]?.title?.text ? TITLED_MARGIN : MARGIN)
  }
  const layout = {
    ...drawn.layout,
    template,
    margin,
    font: { ...drawn.layout.font, ...font },
    paper_bgcolor,
    plot_bgcolor,
  }
  let height = drawn.height + 2 * MARGIN
  const width = Math.max(chart.offsetWidth, keepsShape ? height : LEAST_WIDTH)
  if (source) {
    const letters = Math.floor((width - 2 * MARGIN) / SOURCE.letter)
    const lines = source.match(new RegExp(`\\S.{0,${letters - 1}}(?= |$)|\\S+`, "g"))
    // When Plotly makes room for a title, it lifts it by all of its lines but one.
    const lift = (lines.length - 1) * SOURCE.line
    const room = lines.length * SOURCE.line + SOURCE.gap + lift
    // As a title that stands above the legend, for which Plotly makes room.
    layout.title = {
      text: lines.join("<br>"),
      font: { size: SOURCE.size, weight: "normal" },
      xref: "container", x: MARGIN / width, xanchor: "left",
      yref: "container", y: 1, yanchor: "top", automargin: true,
      pad: { t: MARGIN + SOURCE.size + lift },
    }
    height += room
  }
  const scale = format === "png" ? PNG_SCALE : 1
  const figure = { data: drawn.data, layout, config: { typesetMath: false } }
  return [figure, { format, width, height, scale, filename: name }]
}
