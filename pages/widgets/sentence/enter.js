// One box takes a sentence or a pasted file. Enter submits a single line of prose; in a tree or a
// graph, and with Shift, it breaks the line, and Ctrl+Enter submits.
const NOTATION = /\n|\t|^\s*(#|\(\s*\w+\s*\/)/

function submitOnEnter(event) {
  const box = event.target
  if (event.key !== "Enter" || event.isComposing || !box.matches(".st-key-sentence_text textarea")) return
  if (event.shiftKey || event.ctrlKey || event.metaKey || NOTATION.test(box.value.trim())) return
  event.preventDefault()
  box.blur() // on which Streamlit takes the value
  box.focus()
}

export default function () {
  document.addEventListener("keydown", submitOnEnter, true)
  return () => document.removeEventListener("keydown", submitOnEnter, true)
}
