// Tells the server once the visitor has scrolled to this place.
export default function ({ parentElement, setTriggerValue }) {
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return
    watcher.disconnect()
    setTriggerValue("seen", true)
  })
  watcher.observe(parentElement.host ?? parentElement)
  return () => watcher.disconnect()
}
