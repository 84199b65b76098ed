// The row over the Sentence page's picture: the answer, and the layer control.
// The browser shows any layer that it was sent, and tells the server once the visitor rests on one.
const REST = 350 // milliseconds
const HEAD = `<p class="answer"><strong></strong> <span></span></p>
<p class="note"></p>
<div class="layers">
  <div class="name"><strong></strong><button type="button" aria-expanded="false"></button></div>
  <div class="track"><div class="bars"></div><input type="range" min="0" aria-label="Layer"></div>
  <p class="help" role="status" hidden></p>
</div>`

function showLayers(head, root, data, showPictures, report) {
  const { stage } = data
  if (!head.firstChild) head.innerHTML = HEAD
  const part = (selector) => head.querySelector(selector)
  const [slider, bars] = [part("input"), part(".bars")]
  const layers = stage.layers ?? [stage.layer]

  function picturesAt(index) {
    if (!stage.pieces) return data.pictures
    const markup = stage.piecesByLayer[index].map((number) => stage.pieces[number]).join("")
    return [...data.pictures.slice(0, -1), markup] // An AMR's graph, if any, comes first.
  }

  function show(layer) {
    head.layer = layer
    slider.value = layers.indexOf(layer)
    slider.ariaValueText = `Layer ${layer}`
    part(".name strong").textContent = `Layer ${layer}`
    for (const bar of bars.querySelectorAll(".bar")) {
      bar.classList.toggle("chosen", Number(bar.dataset.layer) === layer)
    }
    // Until the server has drawn a layer that was not sent, the last one stays, dimmed.
    const isSent = stage.drawn.includes(layer)
    const index = stage.drawn.indexOf(isSent ? layer : stage.layer)
    for (const each of [head, root]) each.classList.toggle("waiting", !isSent)
    const [text, limit] = stage.answers[index]
    part(".answer strong").textContent = text
    part(".answer span").textContent = limit
    showPictures(picturesAt(index))
  }

  function move(layer) {
    clearTimeout(head.resting)
    head.serial = Date.now()
    show(layer)
  }

  function rest() {
    clearTimeout(head.resting)
    head.resting = setTimeout(() => report({ layer: head.layer, serial: head.serial }), REST)
  }

  part(".note").textContent = stage.note ?? ""
  part(".note").hidden = !stage.note
  part(".layers").hidden = !stage.layers
  bars.innerHTML = stage.strip ?? ""
  slider.max = layers.length - 1
  slider.oninput = () => move(layers[slider.valueAsNumber])
  slider.onchange = slider.onpointerup = () => head.serial && rest()
  bars.onclick = ({ target }) => {
    const bar = target.closest(".bar")
    if (!bar) return
    move(Number(bar.dataset.layer))
    rest()
    slider.focus({ preventScroll: true })
  }
  offerHelp(part(".name button"), part(".help"), stage)

  // A run that has not heard of the visitor's last move must not take the control back.
  if (stage.heard === head.serial) head.serial = undefined
  show(head.serial && layers.includes(head.layer) ? head.layer : stage.layer)
}

function offerHelp(button, help, stage) {
  function open(isOpen) {
    help.hidden = !isOpen
    button.ariaExpanded = isOpen
  }
  button.textContent = stage.strip ? "score at each" : "what is this?"
  help.textContent = stage.help ?? ""
  button.onclick = () => open(help.hidden)
  button.onblur = () => open(false)
  button.onkeydown = ({ key }) => {
    if (key === "Escape") open(false)
  }
}
