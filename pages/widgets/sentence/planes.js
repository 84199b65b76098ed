// The geometry view: glides the engine's points from one layer's places to another's.
const [GLIDE, BEAT] = [550, 950] // milliseconds
const LEAST_SCALE = 0.85 // below this the panels wrap, or scroll

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
}

const wordsOf = (element) => element.dataset.words.split(" ")

function mountPanel(row, { svg, frames }) {
  const figure = add(row, "figure")
  const caption = add(figure, "figcaption")
  const [title, note] = [add(caption, "strong"), add(caption, "span")]
  const drawing = add(figure, "div", { innerHTML: svg }).firstElementChild
  const width = Number(drawing.getAttribute("width"))
  drawing.style.minWidth = `${width * LEAST_SCALE}px`
  row.style.setProperty("--least", drawing.style.minWidth)
  drawing.style.maxWidth = `${width * 1.5}px`
  const [points, links] = [".point", ".link"].map((kind) => drawing.querySelectorAll(kind))
  let shown = frames[0].places

  // Names the frame, and gives the function that draws a share of the way to it.
  return function headFor(index) {
    const [start, frame] = [shown, frames[index] ?? frames[0]]
    title.textContent = frame.title
    note.textContent = frame.note
    return (share) => {
      const between = (from, to) => from + share * (to - from)
      shown = frame.places.map((row, word) => row.map((to, i) => between(start[word][i], to)))
      shown.forEach(([x, y, labelX, labelY, endX, endY], word) => {
        const [, leader, dot, label] = points[word].children
        set(leader, { x1: x, y1: y, x2: endX, y2: endY })
        set(dot, { cx: x, cy: y })
        set(label, { x: labelX, y: labelY })
      })
      for (const link of links) {
        const [[x1, y1], [x2, y2]] = wordsOf(link).map((word) => shown[word])
        set(link, { x1, y1, x2, y2 })
      }
    }
  }
}

function mount(root, { layers, panels, readings }) {
  root.replaceChildren()
  const row = add(root, "div", { className: "panels" })
  const movers = panels.map((panel) => mountPanel(row, panel))
  const foot = add(root, "div", { className: "foot" })
  const player = add(foot, "div", { className: "player", hidden: layers.length < 2 })
  const button = add(player, "button", { textContent: "Play the layers" })
  const slider = add(player, "input", { type: "range", max: layers.length - 1 })
  const readout = add(player, "span")
  slider.setAttribute("aria-label", "Layer of the geometry view")
  saveRow(foot, "planes", ["SVG", "PNG", "CSV"], (format) => root.save(format, slider.valueAsNumber))
  const reading = add(root, "p", { className: "reading", role: "status", hidden: !readings.length })
  let [animation, placed] = [null, false]

  const stopAt = playable(button, slider, BEAT, (index) => {
    set(slider, { "aria-valuetext": (readout.textContent = `Layer ${layers[index]}`) })
    reading.textContent = readings[index] ?? ""
    const glides = placed && !matchMedia("(prefers-reduced-motion: reduce)").matches
    const [steps, start] = [movers.map((headFor) => headFor(index)), performance.now()]
    function step() {
      const time = glides ? Math.min((performance.now() - start) / GLIDE, 1) : 1
      for (const draw of steps) draw(time * time * (3 - 2 * time))
      if (time < 1) animation = requestAnimationFrame(step)
    }
    cancelAnimationFrame(animation)
    step()
    placed = true
  })
  row.onpointerover = row.onpointerleave = (event) => {
    const word = event.target.closest(".point")?.dataset.words
    for (const part of row.querySelectorAll("[data-words]")) {
      part.classList.toggle("lit", wordsOf(part).includes(word))
    }
  }
  return stopAt
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("#root")
  root.save = (format, frame) => setTriggerValue("save", { format, frame })
  const content = JSON.stringify(data.panels)
  // A rerun that changes neither the sentence nor the layer leaves a running play alone.
  if (root.content === content && root.layer === data.layer) return
  if (root.content !== content) root.stopAt = mount(root, data)
  Object.assign(root, { className: "planes", content, layer: data.layer })
  root.stopAt(data.layers.indexOf(data.layer))
}
