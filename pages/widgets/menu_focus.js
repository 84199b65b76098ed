// Streamlit puts menus at the end of the document, so Tab would pass behind an open one, and a choice
// would drop the focus. Here a menu follows its button, and gives the focus back to it.
const OPEN_BUTTON = ':is([data-testid="stPopoverButton"], [data-testid="stMenuButtonButton"])[aria-expanded="true"]'
const POPOVER = '[data-testid="stPopoverBody"]'
const CONTROLS = "a[href], button, input, select, textarea, [tabindex]"

const isStop = (control) =>
  control.tabIndex >= 0 &&
  !control.matches(':disabled, [type="radio"]:not(:checked)') &&
  control.getClientRects().length > 0

// Tab passes a group of pills as one stop, whichever of them has the focus.
const stopOf = (control) => control.closest('[role="radiogroup"]') ?? control

function tab(event, button) {
  const stops = [...(document.querySelector(POPOVER)?.querySelectorAll(CONTROLS) ?? [])].filter(isStop)
  if (!stops.length) return
  const isAt = (control) => stopOf(control) === stopOf(event.target)
  if (event.target === button && !event.shiftKey) {
    event.preventDefault()
    stops[0].focus()
  } else if (isAt(stops[0]) && event.shiftKey) {
    event.preventDefault()
    button.focus()
  } else if (isAt(event.shiftKey ? button : stops.at(-1))) {
    button.focus() // and Tab goes on from there
    button.click()
  }
}

export default function () {
  let opener = null
  function press(event) {
    opener = document.querySelector(OPEN_BUTTON)
    if (opener && event.key === "Tab") tab(event, opener)
  }
  function release() {
    const button = opener
    setTimeout(() => document.activeElement === document.body && button?.focus())
  }
  window.menuFocus?.abort()
  window.menuFocus = new AbortController()
  const options = { capture: true, signal: window.menuFocus.signal }
  document.addEventListener("keydown", press, options)
  document.addEventListener("keyup", release, options)
}
