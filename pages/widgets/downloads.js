// Saves a file. A component runs again when the theme changes, and the file must not come twice.
const saved = (window.parsescopeSaved ??= new Set())
const KEPT_MS = 60_000

export default function ({ data }) {
  if (saved.has(data.id)) return
  saved.add(data.id)
  save(data)
}

async function save({ name, type, content, pngScale }) {
  const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0))
  const file = new Blob([bytes], { type })
  const link = document.createElement("a")
  link.href = addressOf(pngScale ? await asPng(file, pngScale) : file)
  link.download = name
  link.click()
}

async function asPng(svg, scale) {
  const image = new Image()
  image.src = addressOf(svg)
  await image.decode()
  const canvas = document.createElement("canvas")
  canvas.width = image.width * scale
  canvas.height = image.height * scale
  const pen = canvas.getContext("2d")
  pen.fillStyle = "white"
  pen.fillRect(0, 0, canvas.width, canvas.height)
  pen.drawImage(image, 0, 0, canvas.width, canvas.height)
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"))
}

function addressOf(blob) {
  const address = URL.createObjectURL(blob)
  setTimeout(() => URL.revokeObjectURL(address), KEPT_MS)
  return address
}
