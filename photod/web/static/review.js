// The review's highlight, its record of what has been on the screen, and the blink between two aligned shots.
import { loadFull } from "./viewer.js";

let last = {};

const cards = () => [...document.querySelectorAll("#review .card")];
const highlighted = () => document.activeElement.closest(".card") ?? document.getElementById(last.card);

export function startReview(viewer) {
  const group = document.getElementById("review")?.dataset.group;
  if (!group) return;
  const isSame = group === last.group;
  last = { group, view: isSame ? last.view : viewer.view, card: isSame ? last.card : null };
  viewer.view = last.view;
  viewer.onZoom = () => viewer.view.zoom > 1 && cards().forEach((card) => align(viewer, card));
  viewer.zoomBy(1);

  const watch = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting) target.closest(".card").querySelector("[name=seen]").disabled = false;
      }
    },
    { threshold: 0.5 },
  );
  for (const card of cards()) {
    watch.observe(card.querySelector(".pane"));
    card.addEventListener("focusin", () => (last.card = card.id));
  }
  // Enter must accept, and not press again whichever button was clicked last.
  (document.getElementById(last.card) ?? cards()[0]).focus({ preventScroll: true });
  if (!isSame) scrollTo(0, 0);
  document.getElementById("blink").onclick = () => blink(viewer);
}

function align(viewer, card) {
  if (!card.dataset.alignment) return;
  return (card.aligning ??= fetch(card.dataset.alignment).then(async (response) => {
    const matrix = response.ok && (await response.json());
    if (matrix) viewer.alignments.set(card.querySelector("img"), matrix);
    viewer.draw();
  }));
}

async function blink(viewer) {
  const [button, row] = [document.getElementById("blink"), document.querySelector(".cards")];
  const card = highlighted()?.matches(":not(.keeper)") ? highlighted() : row.querySelector(".card:not(.keeper)");
  button.ariaPressed = row.classList.toggle("blinking");
  row.querySelector(".blink")?.remove();
  for (const each of cards()) each.classList.toggle("blinked", each === card);
  card.focus({ preventScroll: true });
  if (button.ariaPressed === "true") {
    const keeper = Object.assign(row.querySelector(".keeper img").cloneNode(), { className: "blink" });
    card.querySelector(".pane").append(keeper);
    card.querySelectorAll("img").forEach(loadFull);
    align(viewer, card);
  }
  viewer.draw();
}

document.addEventListener("keydown", (event) => {
  const card = highlighted();
  if (!card || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  const step = { ArrowLeft: -1, h: -1, ArrowRight: 1, l: 1 }[event.key];
  const button = { " ": ".mark", k: ".pick", o: ".open" }[event.key];
  if (step) {
    const next = cards()[cards().indexOf(card) + step];
    next ? next.focus() : document.getElementById(step > 0 ? "further" : "earlier")?.click();
  } else if (button && !(event.key === " " && event.target.matches("button"))) {
    if (!event.repeat) card.querySelector(button)?.click();
  } else return;
  event.preventDefault();
});
