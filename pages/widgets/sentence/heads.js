// The grid of attention heads. A click or Enter picks a head, and the arrow keys move among them.
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("#root")
  const cellOf = (head) => root.querySelector(`[data-head="${head}"]`)

  // The grid is one stop for Tab.
  function moveTo(cell, options) {
    if (!cell) return
    root.querySelector('.cell[tabindex="0"]').setAttribute("tabindex", -1)
    cell.setAttribute("tabindex", 0)
    cell.focus(options)
  }

  if (root.markup !== data) {
    const focused = root.getRootNode().activeElement?.dataset.head
    root.className = "heads"
    root.innerHTML = root.markup = data
    moveTo(cellOf(focused), { preventScroll: true }) // a choice by keyboard goes on where it was
  }

  root.onclick = (event) => {
    const cell = event.target.closest(".cell")
    if (cell) setTriggerValue("head", cell.dataset.head)
  }
  root.onkeydown = (event) => {
    const head = event.target.closest(".cell")?.dataset.head
    if (!head || event.altKey || event.ctrlKey || event.metaKey) return
    if (event.key in MOVES) {
      const [layer, number] = head.split("-").map(Number)
      const [down, right] = MOVES[event.key]
      moveTo(cellOf(`${layer + down}-${number + right}`))
    } else if (event.key === "Enter" || event.key === " ") setTriggerValue("head", head)
    else return
    event.preventDefault()
  }
}
