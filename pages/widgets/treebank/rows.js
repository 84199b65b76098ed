// A list with one chosen row. Users' text only ever becomes text nodes.
const SETTLE_MS = 150 // so that a held arrow key asks for one tree, not for each on the way
const [LETTERS_IN_VIEW, WORDS_BEFORE_A_MATCH] = [80, 6]
const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -5, PageDown: 5, Home: -Infinity, End: Infinity }

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className })
  element.append(...children)
  return element
}

// A line shows only so much, so it starts near its first match.
function sentence({ words, matched }) {
  const hidden = matched.length && words.slice(0, matched[0] + 1).join(" ").length > LETTERS_IN_VIEW
  const start = hidden ? Math.max(0, matched[0] - WORDS_BEFORE_A_MATCH) : 0
  const shown = words.flatMap((word, place) =>
    place < start ? [] : [matched.includes(place) ? make("mark", "", word) : word, " "])
  const cell = make("td", "text", start ? "… " : "", ...shown)
  return Object.assign(cell, { title: words.join(" "), dir: "auto" })
}

function score({ uuas, detail }) {
  const cell = make("td", "score", make("span", "detail", detail))
  if (uuas === null) return cell
  const bar = make("span", "bar")
  bar.style.setProperty("--share", `${uuas * 100}%`)
  cell.prepend(make("span", "share", `${Math.round(uuas * 100)}%`), bar)
  return cell
}

function line(row) {
  const element = make(
    "tr", "", make("td", "number", String(row.number)), sentence(row),
    make("td", "length", String(row.length)),
    make("td", row.seen ? "split seen" : "split", make("span", "", row.split)), score(row),
  )
  element.dataset.number = row.number
  return element
}

function select(list, chosen, focus) {
  for (const row of list.querySelectorAll("tbody tr")) {
    row.setAttribute("aria-selected", row === chosen)
    row.tabIndex = row === chosen ? 0 : -1
  }
  if (focus) chosen.focus({ preventScroll: true })
  // Not scrollIntoView, which would move the page too.
  const [row, frame] = [chosen.getBoundingClientRect(), list.getBoundingClientRect()]
  const top = frame.top + list.querySelector("thead").offsetHeight
  list.scrollTop += row.top < top ? row.top - top : Math.max(0, row.bottom - frame.bottom + 1)
}

export default function ({ data, parentElement, setTriggerValue }) {
  const list = parentElement.querySelector("#list")
  const body = list.querySelector("tbody")
  list.querySelector("#measure").textContent = data.measure
  const [rows, focused] = [JSON.stringify(data.rows), body.matches(":focus-within")]
  const fresh = list.rows !== rows
  if (fresh) body.replaceChildren(...data.rows.map(line))
  // While the visitor is moving on, an answer about an earlier row must not pull them back.
  if (fresh || (!list.settling && list.chosen !== data.chosen)) {
    select(list, body.querySelector(`[data-number="${data.chosen}"]`), focused)
  }
  Object.assign(list, { rows, chosen: data.chosen })

  function tell(event, number, delay) {
    clearTimeout(list.settling)
    list.settling = setTimeout(() => {
      list.settling = null
      setTriggerValue(event, Number(number))
    }, delay)
  }

  function choose(row, event, delay = 0) {
    if (!row) return
    select(list, row, true)
    tell(event, row.dataset.number, delay)
  }

  body.onclick = (event) => choose(event.target.closest("tr"), event.detail > 1 ? "open" : "choose")
  body.onkeydown = (event) => {
    const [row, step] = [event.target.closest("tr"), STEPS[event.key]]
    if (event.key !== "Enter" && !step) return
    event.preventDefault()
    if (!step) return choose(row, "open")
    const place = Math.max(0, Math.min(body.children.length - 1, row.sectionRowIndex + step))
    const beyond = data.beyond[step < 0 ? 0 : 1]
    if (body.children[place] !== row) choose(body.children[place], "choose", SETTLE_MS)
    else if (beyond && Number.isFinite(step)) tell("choose", beyond, SETTLE_MS)
  }
}
