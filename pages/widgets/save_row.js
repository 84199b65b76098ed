// A helper: "Save as", with a button for each format. `save` gets the format in lower case.
function saveRow(parent, what, formats, save) {
  const row = Object.assign(document.createElement("div"), { className: "save" })
  row.innerHTML = '<span role="status">Save as</span>'
  for (const format of formats) {
    const button = document.createElement("button")
    button.textContent = format
    button.setAttribute("aria-label", `Save the ${what} as ${format}`)
    button.onclick = () => save(format.toLowerCase())
    row.append(button)
  }
  return parent.appendChild(row)
}
