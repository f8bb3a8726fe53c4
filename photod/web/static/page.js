// What every page shares: keys, and forms that change the page without losing the place in it.
import { startReview } from "./review.js";
import { startTimeline } from "./timeline.js";
import { startViewer } from "./viewer.js";

function start() {
  startTimeline();
  startReview(startViewer());
  const video = document.querySelector("video");
  const admit = () => (document.querySelector(".unplayable").hidden = !video.error && video.videoWidth > 0);
  for (const event of ["error", "loadedmetadata"]) video?.addEventListener(event, admit);
  if (video?.error) admit();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (document.body.ariaBusy === "true") return;
  const focused = document.activeElement.id;
  document.body.ariaBusy = "true";
  try {
    // Not form.action, which a field of that name hides.
    const body = new URLSearchParams(new FormData(form, event.submitter));
    const response = await fetch(form.getAttribute("action"), { method: "POST", body });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const stays = response.url === location.href;
    // The timeline keeps what it has loaded, and so its place.
    const parts = stays && document.querySelector(".event") ? ["header", ".notices"] : ["header", "main", ".notices"];
    for (const part of parts) document.querySelector(part).replaceWith(page.querySelector(part));
    if (!stays) history.replaceState(null, "", response.url);
    if (!stays) scrollTo(0, 0);
    document.title = page.title;
    if (parts.includes("main")) {
      document.getElementById(focused)?.focus({ preventScroll: true });
      start();
    } else form.reset();
  } catch {
    const notice = Object.assign(document.createElement("p"), { className: "problem" });
    notice.textContent = "photod does not answer. Is `photod browse` still running?";
    document.querySelector(".notices").replaceChildren(notice);
  } finally {
    document.body.ariaBusy = "false";
  }
});

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=checkbox])")) return;
  if (event.key === "Enter" && event.target.matches("a, button")) return;
  if (event.key === "/") {
    event.preventDefault();
    return document.getElementById("q").focus();
  }
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const button = document.querySelector(`[data-key~="${CSS.escape(key)}"]`);
  if (!button) return;
  event.preventDefault();
  // A key that is held down must not decide group after group.
  if (!event.repeat || button.type === "button") button.click();
});

document.addEventListener("click", (event) => event.target.closest(".notices p")?.remove());

start();
