// Steps through one sentence or a pair. The pictures are the engine's escaped SVG.
const BEAT = 1100 // milliseconds
const SMALLEST = 0.8 // a sentence that would have to shrink further runs down the page
const BESIDE = 264 // pixels beside a sentence, for what is expected next
const NARROW = 704 // in less than this, what is expected stands under the sentences
const STEP_IN_ADDRESS = /^#word-(\d+)$/

const sizeOf = (svg, side) => Number(svg.getAttribute(side))

// The step stands after the # of the address, which the browser keeps from the server.
function keepInAddress(hash) {
  if (hash || STEP_IN_ADDRESS.test(location.hash)) {
    history.replaceState(history.state, "", location.pathname + location.search + hash)
  }
}

function light(picture, target) {
  const word = target?.closest(".word")?.dataset.words
  for (const arc of picture.querySelectorAll(".arc")) {
    arc.classList.toggle("lit", arc.dataset.words.split(" ").includes(word))
  }
  picture.firstElementChild.classList.toggle("stressing", Boolean(picture.querySelector(".arc.lit")))
}

// Words that run down the page may leave the screen. A click on a button must not scroll it away.
function reveal(stage) {
  stage.querySelector(".arcs.down .current")?.scrollIntoView({ block: "nearest" })
}

function mountRow(stage, name) {
  const row = add(stage, "div", { className: "row" })
  const picture = add(row, "div", { className: "picture" })
  picture.dataset.name = name
  const expected = add(row, "div", { className: "next" })
  expected.dataset.name = name
  const line = add(row, "p")
  if (name) add(line, "strong", { textContent: name })
  const change = add(line, "span", { className: "change", role: "status" })
  picture.onpointerover = ({ target }) => light(picture, target)
  picture.onpointerleave = () => light(picture, null)
  return { picture, expected, change }
}

function mount(root, { frames, names, pieces, width }, start) {
  const last = frames.length - 1
  root.replaceChildren()
  const player = add(root, "div", { className: "player" })
  const play = add(player, "button", { className: "play", textContent: "Play" })
  const previous = add(player, "button", { textContent: "←", ariaLabel: "Previous word" })
  const next = add(player, "button", { textContent: "→", ariaLabel: "Next word" })
  const slider = add(player, "input", { type: "range", max: last, ariaLabel: "Word" })
  const label = add(player, "strong")
  const stage = add(root, "div", { className: "stage", tabIndex: 0, role: "group" })
  stage.ariaLabel = "The sentence word by word. The arrow keys step through it."
  const rows = names.map((name) => mountRow(stage, name))
  const foot = add(root, "div", { className: "foot" })
  const key = add(foot, "p", { className: "key" })
  saveRow(foot, "picture", ["SVG", "PNG"], (format) => root.save(format, slider.valueAsNumber))

  function runsDown() {
    const room = root.clientWidth - (root.clientWidth > NARROW ? BESIDE : 12)
    return width * SMALLEST > room
  }

  function show(index) {
    const isDown = stage.classList.toggle("down", runsDown())
    slider.ariaValueText = `Word ${index + 1} of ${frames.length}: ${frames[index].label}`
    label.textContent = frames[index].label
    previous.ariaDisabled = index === 0
    next.ariaDisabled = index === last
    frames[index].rows.forEach((drawn, i) => {
      const { picture, expected, change } = rows[i]
      picture.innerHTML = isDown ? drawn.down.map((number) => pieces[number]).join("") : drawn.picture
      picture.style.setProperty("--own-width", sizeOf(picture.firstElementChild, "width"))
      expected.innerHTML = drawn.expected
      change.textContent = drawn.change
    })
    const svgs = rows.map(({ picture }) => picture.firstElementChild)
    stage.style.setProperty("--width", sizeOf(svgs[0], "width"))
    stage.style.setProperty("--height", svgs.reduce((sum, svg) => sum + sizeOf(svg, "height"), 0))
    stage.style.setProperty("--rows", rows.length)
    if (play.textContent === "Pause") reveal(stage)
    keepInAddress(index === root.opening ? "" : `#word-${index + 1}`)
  }

  const stopAt = playable(play, slider, BEAT, show)
  const goTo = (index) => stopAt(Math.max(0, Math.min(index, last)))
  previous.onclick = () => goTo(slider.valueAsNumber - 1)
  next.onclick = () => goTo(slider.valueAsNumber + 1)
  stage.onclick = ({ target }) => {
    const word = target.closest("[data-column]")
    if (word) goTo(Number(word.dataset.column))
  }
  root.onkeydown = (event) => {
    const now = slider.valueAsNumber
    const wanted = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: last }[event.key]
    if (wanted === undefined || event.altKey || event.metaKey || event.ctrlKey) return
    event.preventDefault()
    goTo(wanted)
    reveal(stage)
  }
  goTo(start)
  root.resizing?.disconnect()
  root.resizing = new ResizeObserver(() => requestAnimationFrame(() => {
    if (root.isConnected && runsDown() !== stage.matches(".down")) show(slider.valueAsNumber)
  }))
  root.resizing.observe(root)

  add(key, "span", { className: "bar", textContent: "a word's surprise, in bits" })
  if (frames.at(-1).rows[0].picture.includes('class="arc ')) {
    add(key, "span", { className: "edge", textContent: "the probe's tree so far" })
    add(key, "span", { className: "edge moved", textContent: "just re-attached" })
    add(key, "span", { className: "edge former", textContent: "taken back" })
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("#root")
  root.save = (format, frame) => setTriggerValue("save", { format, frame })
  const content = JSON.stringify(data)
  if (root.content === content) return
  const linked = root.content ? null : location.hash.match(STEP_IN_ADDRESS)
  root.content = content
  root.opening = data.start
  mount(root, data, linked ? linked[1] - 1 : data.start)
}
