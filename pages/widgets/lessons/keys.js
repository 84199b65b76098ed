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
  window.lessonKeys?.abort()
  window.lessonKeys = new AbortController()
  document.addEventListener("keydown", turn, { capture: true, signal: window.lessonKeys.signal })
}
