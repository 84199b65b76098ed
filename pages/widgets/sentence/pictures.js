// Shows the engine's SVG, and lights whatever shares a word with the thing pointed at or focused.
const SMALLEST = 0.72 // below this scale a picture scrolls instead of shrinking
const SCROLLED = 0.85 // and is then drawn at this one
const LARGEST = 1.3
const LARGEST_DOWN = 1.1
const ROOM_SLACK = 0.15 // a picture that runs down is redrawn if its width changes by this share
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }

const wordsOf = (element) => (element.dataset.words ?? "").split(" ").filter(Boolean)

function light(root, target, counterparts) {
  const words = target ? wordsOf(target) : []
  for (const [side, frame] of [...root.children].entries()) {
    const isOther = counterparts && !frame.contains(target)
    const pairs = isOther && counterparts.filter((pair) => words.includes(String(pair[1 - side])))
    lightFrame(frame, target, isOther ? pairs.map((pair) => String(pair[side])) : words)
  }
}

function lightFrame(frame, target, words) {
  const isArc = target?.matches(".arc")
  const near = []
  for (const element of frame.querySelectorAll("[data-words]")) {
    const shares = wordsOf(element).some((word) => words.includes(word))
    const lit = element === target || (shares && !(isArc && element.matches(".arc")))
    element.classList.toggle("lit", lit)
    if (lit && element.matches(".arc")) near.push(...wordsOf(element))
  }
  for (const word of frame.querySelectorAll(".arcs .word")) {
    word.classList.toggle("near", near.includes(word.dataset.words) && !word.matches(".lit"))
  }
  frame.querySelector(".arcs")?.classList.toggle("pointing", near.length > 0)
}

// A menu in the place of an arc's label or a word's tag.
function ask(text, question, labels, onChoice) {
  if (!text) return
  const frame = text.closest(".frame")
  const menu = document.createElement("select")
  menu.setAttribute("aria-label", question)
  menu.append(...labels.map(([name, shown]) => new Option(shown, name, false, name === text.textContent)))
  const [box, origin] = [text.getBoundingClientRect(), frame.getBoundingClientRect()]
  menu.style.left = `${box.left + box.width / 2 - origin.left + frame.scrollLeft}px`
  menu.style.top = `${box.top + box.height / 2 - origin.top}px`
  menu.onblur = () => setTimeout(() => menu.remove())
  menu.onchange = () => {
    onChoice(menu.value)
    menu.blur()
  }
  frame.append(menu)
  menu.focus()
  menu.showPicker?.()
}

function mount(root, pictures) {
  // Frames are kept, so a long sentence stays where it was scrolled to when the layer changes.
  while (root.children.length > pictures.length) root.lastChild.remove()
  pictures.forEach((markup, index) => {
    const frame = root.children[index] ?? root.appendChild(document.createElement("div"))
    if (frame.markup === markup) return
    const partsOf = () => [...frame.querySelectorAll(".node, .word")]
    const focused = partsOf().indexOf(root.getRootNode().activeElement)
    frame.className = "frame"
    frame.innerHTML = frame.markup = markup
    const svg = frame.firstElementChild
    const width = Number(svg.getAttribute("width"))
    const largest = svg.matches(".down") ? LARGEST_DOWN : pictures.length > 1 ? 1.05 : LARGEST
    svg.style.maxWidth = `${width * largest}px`
    frame.style.flex = `${width} 1 ${width * SMALLEST}px`
    // A long sentence that runs from right to left opens at its first word.
    frame.dir = svg.querySelector('[direction="rtl"]') ? "rtl" : "ltr"
    svg.style.direction = "ltr"
    svg.setAttribute("role", "group") // an image would hide its focusable parts
    // One stop for Tab in each picture; the arrow keys move within it.
    partsOf().forEach((part, place) => {
      part.setAttribute("tabindex", place ? -1 : 0)
      part.setAttribute("aria-label", (part.querySelector("title, text") ?? part).textContent)
    })
    partsOf()[focused]?.focus({ preventScroll: true }) // an edit by keyboard goes on where it was
  })
}

function roomIn(root) {
  const { paddingLeft, paddingRight } = getComputedStyle(root)
  return Math.floor(root.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight))
}

// The server draws a sentence in one direction only, for the width that it takes the page to have.
function suits(data, room) {
  const isAsAssumed = Math.abs(room - data.room) <= ROOM_SLACK * room
  return data.fits.every((fit) => !fit || (fit.isDown === room < fit.leastRoom && (!fit.isDown || isAsAssumed)))
}

// A picture too wide to read when shrunk scrolls, unless the visitor asks to see it whole.
function scale(root, fit) {
  const isFitted = fit.getAttribute("aria-pressed") === "true"
  const room = roomIn(root)
  let hasWide = false
  for (const svg of root.querySelectorAll(".frame > svg")) {
    const [width, height] = ["width", "height"].map((side) => Number(svg.getAttribute(side)))
    const isWide = width * SMALLEST > room
    const least = !isWide ? SMALLEST : isFitted ? room / width : SCROLLED
    svg.style.minWidth = `${Math.floor(width * least)}px`
    svg.style.minHeight = `${height * least}px`
    hasWide ||= isWide
  }
  fit.hidden = !hasWide
}

// What a label stands for, above it. A tooltip would be slow, and fingers get none.
function explain(tip, target) {
  const part = target?.closest("[data-meaning]")
  tip.hidden = !part
  if (!part) return
  tip.textContent = part.dataset.meaning
  const label = (part.querySelector("text") ?? part).getBoundingClientRect()
  const origin = tip.parentElement.getBoundingClientRect()
  const left = label.left + label.width / 2 - origin.left - tip.offsetWidth / 2
  tip.style.left = `${Math.max(0, Math.min(left, origin.width - tip.offsetWidth))}px`
  tip.style.top = `${label.top - origin.top - tip.offsetHeight - 4}px`
}

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const [root, fit, tip] = ["#root", "#fit", "#tip"].map((id) => parentElement.querySelector(id))
  root.className = `pictures ${data.edits ? `editable edits-${data.edits}` : ""} ${data.counterparts ? "compared" : ""}`
  root.classList.toggle("staged", Boolean(data.stage))

  function show(pictures) {
    mount(root, pictures)
    explain(tip, null)
    scale(root, fit)
  }

  function askIfUnsuited() {
    const room = roomIn(root)
    if (!root.isConnected || room <= 0 || suits(data, room)) return
    const request = JSON.stringify([room, data.pictures])
    if (request === root.requested) return // The server has nothing better to send.
    root.requested = request
    setStateValue("room", room)
  }

  const head = parentElement.querySelector("#head")
  head.hidden = !data.stage
  if (data.stage) showLayers(head, root, data, show, (move) => setStateValue("move", move))
  else show(data.pictures)
  root.resizing?.disconnect()
  clearTimeout(root.resized)
  root.resizing = new ResizeObserver(() => {
    requestAnimationFrame(() => scale(root, fit))
    clearTimeout(root.resized)
    root.resized = setTimeout(askIfUnsuited, 120)
  })
  root.resizing.observe(root)
  fit.onclick = () => {
    fit.setAttribute("aria-pressed", fit.getAttribute("aria-pressed") !== "true")
    scale(root, fit)
  }

  const partAt = (event) => event.target.closest(".word, .node, .arc")
  const release = () => root.querySelector(".picked")?.classList.remove("picked")

  function choose(event) {
    const [part, picked] = [partAt(event), root.querySelector(".picked")]
    release()
    if (!data.edits || !part || part === picked) return
    if (data.edits === "tree") editTree(part, picked, event.target)
    else if (part.matches(".node")) part.classList.add("picked")
    else if (picked && part.matches(".word")) {
      const [node, word] = [Number(picked.dataset.node), Number(part.dataset.words)]
      setTriggerValue("edit", { node, word, add: event.shiftKey })
    }
  }

  function editTree(part, picked, target) {
    if (!root.firstChild.contains(part)) return
    const word = Number(wordsOf(part).at(-1)) // of an arc, its dependent
    if (part.matches(".above .arc:not(.root)")) {
      const question = `Label of ${part.querySelector("title").textContent}`
      ask(part.querySelector("text"), question, data.labels, (label) => setTriggerValue("edit", { word, label }))
    } else if (data.tags && !picked && target.matches(".tag")) {
      const question = `Tag of ${part.querySelector(".form").textContent}`
      ask(target, question, data.tags, (tag) => setTriggerValue("edit", { word, tag }))
    } else if (!part.matches(".word")) return
    else if (picked) setTriggerValue("edit", { word: Number(picked.dataset.words), head: word })
    else part.classList.add("picked")
  }

  function press(event) {
    if (event.key === "Escape") return release()
    const part = partAt(event)
    if (!part) return
    if (event.key in STEPS) {
      const parts = [...part.ownerSVGElement.querySelectorAll("[tabindex]")]
      parts[parts.indexOf(part) + STEPS[event.key]]?.focus()
    } else if (event.key === "Enter" || event.key === " ") choose(event)
    else return
    event.preventDefault()
  }

  root.listening?.abort()
  root.listening = new AbortController()
  const on = (name, act) => root.addEventListener(name, act, { signal: root.listening.signal })
  on("pointerover", (event) => light(root, event.target.closest(".word, .node, .arc, .tick"), data.counterparts))
  on("pointerover", (event) => explain(tip, event.target))
  on("pointerleave", (event) => event.pointerType === "mouse" && explain(tip, null))
  on("focusin", (event) => light(root, partAt(event), data.counterparts))
  on("pointerleave", (event) => event.pointerType === "mouse" && light(root, null))
  on("focusout", () => light(root, null))
  on("click", choose)
  on("keydown", press)
}
