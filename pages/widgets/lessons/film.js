// A slider over frames that the engine has drawn. Pictures and strips are its escaped SVG.
const SMALLEST = 0.72 // below this scale a picture scrolls instead of shrinking
const PLAY_TIME = 9000 // milliseconds from the first frame to the last
const LONGEST_BEAT = 1400

const sizeOf = (svg, side) => Number(svg.getAttribute(side))
const wordsOf = (part) => part.dataset.words.split(" ").map(Number)
const nameOf = (words) => [...words].sort().join()

function light(svg, isLit) {
  for (const part of svg.querySelectorAll("[data-words]")) {
    part.classList.toggle("lit", isLit(wordsOf(part), part))
  }
  svg.classList.toggle("stressing", Boolean(svg.querySelector(".arc.lit")))
}

function mountPicture(scene, { svg: markup, lit }) {
  const svg = add(scene, "div", { className: "picture", innerHTML: markup }).firstElementChild
  const names = lit.map(nameOf)
  const rest = () => light(svg, (words) => names.includes(nameOf(words)))
  svg.onpointerleave = rest
  svg.onpointerover = (event) => {
    const word = event.target.closest(".word")
    if (word) light(svg, (words) => words.includes(wordsOf(word)[0]))
    else rest()
  }
  rest()
  return svg
}

// All frames lie on top of one another at one scale, so nothing jumps as the slider moves.
function mountScenes(stage, { frames, stacked }) {
  const scenes = frames.map(() => add(stage, "div", { className: stacked ? "scene stacked" : "scene" }))
  const drawn = frames.map(({ pictures }, i) => pictures.map((each) => mountPicture(scenes[i], each)))
  const largest = (side) => drawn[0].map((_, i) => Math.max(...drawn.map((svgs) => sizeOf(svgs[i], side))))
  const extent = (side, adds) => largest(side).reduce((a, b) => (adds ? a + b : Math.max(a, b)))
  stage.style.setProperty("--width", extent("width", !stacked))
  stage.style.setProperty("--height", extent("height", stacked))
  stage.style.setProperty("--smallest", `${SMALLEST}px`)
  const heights = largest("height")
  for (const svgs of drawn) {
    svgs.forEach((svg, i) => {
      svg.style.width = `calc(var(--unit) * ${sizeOf(svg, "width")})`
      svg.parentElement.style.minHeight = `calc(var(--unit) * ${heights[i]})`
    })
  }
  return scenes
}

// On a phone, the word that a frame is about may lie beyond the edge of its picture.
function reveal(word) {
  if (!word) return
  const picture = word.closest(".picture")
  const [own, room] = [word, picture].map((each) => each.getBoundingClientRect())
  picture.scrollLeft += own.x + own.width / 2 - (room.x + room.width / 2)
}

function mount(root, film) {
  const { frames } = film
  const last = frames.length - 1
  root.replaceChildren()
  const player = add(root, "div", { className: "player" })
  const button = add(player, "button", { textContent: "Play" })
  const track = add(player, "div", { className: "track" })
  const strip = add(track, "div", { className: "strip-place" })
  const slider = add(track, "input", { type: "range", max: last, ariaLabel: film.slider })
  const label = add(player, "strong")
  const stage = add(root, "div", { className: "stage" })
  const scenes = mountScenes(stage, film)
  const meaning = add(stage, "span", { className: "meaning" })
  stage.onpointerover = ({ target }) => (meaning.textContent = target.closest("[data-meaning]")?.dataset.meaning ?? "")
  const foot = add(root, "div", { className: "foot" })
  const reading = add(foot, "p", { className: "reading", role: "status" })
  saveRow(foot, "picture", ["SVG", "PNG"], (format) => root.save(format, root.position))

  const stopAt = playable(button, slider, Math.min(PLAY_TIME / last, LONGEST_BEAT), (index) => {
    root.position = index
    meaning.textContent = ""
    slider.ariaValueText = label.textContent = frames[index].label
    reading.textContent = frames[index].reading
    strip.innerHTML = frames[index].strip ?? ""
    scenes.forEach((scene, i) => scene.classList.toggle("shown", i === index))
    reveal(scenes[index].querySelector(".word.marked"))
  })
  strip.onclick = (event) => {
    const bar = event.target.closest(".bar")
    if (bar) stopAt([...strip.querySelectorAll(".bar")].indexOf(bar))
  }
  // Another sentence in the same step opens at the same layer.
  stopAt(Math.min(root.position ?? film.start, last))
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("#root")
  root.save = (format, frame) => setTriggerValue("save", { format, frame })
  const content = JSON.stringify(data)
  if (root.content !== content) mount(root, data)
  root.content = content
}
