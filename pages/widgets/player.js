// A helper: a button that plays a slider from its first position to its last.
function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties))
}

// `beat` is in milliseconds. It gives the function that stops at a position.
function playable(button, slider, beat, show) {
  const [idle, last] = [button.textContent, Number(slider.max)]
  let timer = null

  function go(index) {
    slider.value = index
    show(index)
  }

  function stopAt(index) {
    clearInterval(timer)
    timer = null
    button.textContent = idle
    go(index)
  }

  button.onclick = () => {
    if (timer) return stopAt(slider.valueAsNumber)
    button.textContent = "Pause"
    go(0)
    timer = setInterval(() => {
      const next = slider.valueAsNumber + 1
      if (!slider.isConnected) clearInterval(timer)
      else if (next < last) go(next)
      else stopAt(last)
    }, beat)
  }
  slider.oninput = () => stopAt(slider.valueAsNumber)
  return stopAt
}
