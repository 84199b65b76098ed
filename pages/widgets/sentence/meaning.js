// The switch that opens Meaning is under the picture, and on a phone that is far below the message.
export default function () {
  document.querySelector(".stMain")?.scrollTo({ top: 0 })
}
