// A step of the static site. As on the dashboard, the address holds the path and the chosen button.
const query = new URLSearchParams(location.search)
const shortPath = document.querySelector("#short")
const options = [...document.querySelectorAll(".choice input")]
const links = [...document.querySelectorAll("nav a[href]")].map((link) => [link, link.getAttribute("href")])

function saveRow() {} // the players' files are made by a server

function remember(name, value) {
  if (value) query.set(name, value)
  else query.delete(name)
  history.replaceState(null, "", `${location.pathname}${String(query) && "?"}${query}`)
}

function followPath() {
  for (const [link, page] of links) {
    link.href = shortPath.checked ? `${link.dataset.short ?? page}?path=short` : page
  }
}

function showOption(index) {
  const sections = document.querySelectorAll("section")
  const answerIsOpen = Boolean(document.querySelector("section:not([hidden]) .answer[open]"))
  sections.forEach((section, i) => (section.hidden = i !== index))
  sections[index].querySelector(".answer")?.toggleAttribute("open", answerIsOpen)
  if (options.length) options[index].checked = true
  const data = JSON.parse(sections[index].querySelector("script").textContent)
  if (data) draw({ data, parentElement: document.querySelector("#figure") })
}

shortPath.onchange = () => {
  remember("path", shortPath.checked && "short")
  followPath()
}
options.forEach((option, index) => {
  option.onchange = () => {
    remember(option.name, index && option.value)
    showOption(index)
  }
})

// A clicker sends Page Down and Page Up.
document.onkeydown = (event) => {
  const link = document.getElementById({ PageDown: "next", PageUp: "back" }[event.key])
  if (!link || event.ctrlKey || event.metaKey || event.altKey) return
  event.preventDefault()
  link.click()
}

shortPath.checked = query.get("path") === "short"
followPath()
showOption(Math.max(options.findIndex((option) => option.value === query.get(option.name)), 0))
