// One box takes a sentence or a pasted file. Enter submits a single line of prose; in a tree or a
// graph, and with Shift, it breaks the line, and Ctrl+Enter submits.
const BOXES = ".st-key-sentence_text, .st-key-sentence_second_text"
const NOTATION = /\n|\t|^\s*(#|\(\s*\w+\s*\/)/

function submitOnEnter(event) {
  const box = event.target
  if (event.key !== "Enter" || event.isComposing || !box.matches(`:is(${BOXES}) textarea`)) return
  if (event.shiftKey || event.ctrlKey || event.metaKey || NOTATION.test(box.value.trim())) return
  event.preventDefault()
  box.blur() // on which Streamlit takes the value
  box.focus()
}

// Streamlit's hint about Ctrl+Enter is shown only where Enter will not do.
function markNotation({ target }) {
  target.closest(BOXES)?.toggleAttribute("data-notation", NOTATION.test(target.value.trim()))
}

// A popover stays open after a choice, and that of the examples would then hide the picture.
function closeExamples(event) {
  if (event.type === "keyup" && event.key !== "Enter" && event.key !== " ") return
  if (!event.target.closest(".st-key-sentence_example_groups button")) return
  setTimeout(() => {
    const opener = document.querySelector('.st-key-sentence_examples button[aria-expanded="true"]')
    opener?.focus()
    opener?.click()
  })
}

export default function () {
  const listening = new AbortController()
  const options = { capture: true, signal: listening.signal }
  document.addEventListener("input", markNotation, options)
  document.addEventListener("keydown", submitOnEnter, options)
  document.addEventListener("click", closeExamples, options)
  document.addEventListener("keyup", closeExamples, options)
  return () => listening.abort()
}
