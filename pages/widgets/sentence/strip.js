// The bars above the layer slider. A click on one goes to its layer.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("#root")
  root.className = "over-slider"
  root.innerHTML = data
  root.onclick = (event) => {
    const bar = event.target.closest(".bar")
    if (bar) setTriggerValue("layer", Number(bar.dataset.layer))
  }
}
