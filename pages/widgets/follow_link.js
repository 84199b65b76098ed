// Follows the hidden link that `go_to` in links.py draws. Streamlit may draw it a moment later.
export default function () {
  const timer = setInterval(() => {
    const link = document.querySelector(".st-key-link_to_follow a")
    if (!link) return
    clearInterval(timer)
    link.click()
  }, 20)
  return () => clearInterval(timer)
}
