// A clicker sends Page Down and Page Up. A button's own `shortcut` is deaf while a slider has focus.
const BUTTONS = { PageDown: "lessons_next", PageUp: "lessons_back" }

export default function () {
  function turn(event) {
    const button = document.querySelector(`.st-key-${BUTTONS[event.key]} button`)
    if (!button || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    event.stopPropagation()
    button.click()
  }
  // On a phone Next is pressed at a step's end, and the new step must open at its start.
  function toTop(event) {
    if (event.target.closest(".st-key-lessons_turn button")) document.querySelector(".stMain").scrollTo(0, 0)
  }
  window.lessonKeys?.abort()
  window.lessonKeys = new AbortController()
  const options = { capture: true, signal: window.lessonKeys.signal }
  document.addEventListener("keydown", turn, options)
  document.addEventListener("click", toTop, options)
}
