// Scrolling through any number of photos: only the blocks of tiles near the screen are in the page.

const near = new IntersectionObserver((entries) => entries.forEach(update), { rootMargin: "150% 0px" });

async function fetched(address) {
  const response = await fetch(address);
  return response.ok ? response.text() : "";
}

async function update({ target, isIntersecting }) {
  target.isNear = isIntersecting;
  if (target.dataset.more) {
    if (!isIntersecting) return;
    near.unobserve(target);
    target.outerHTML = await fetched(target.dataset.more);
    startTimeline();
  } else if (isIntersecting && !target.firstElementChild) {
    const tiles = await fetched(target.dataset.tiles);
    if (target.isNear && !target.firstElementChild) target.innerHTML = tiles;
  } else if (!isIntersecting && !target.matches(":has(:checked), :focus-within")) {
    target.replaceChildren();
  }
}

// An empty block takes the room that its tiles will, so the page does not jump.
function makeRoom(blocks) {
  if (!blocks.length) return;
  const style = getComputedStyle(blocks[0]);
  const [columns, gap] = [style.gridTemplateColumns.split(" "), parseFloat(style.rowGap)];
  for (const block of blocks) {
    const rows = Math.ceil(block.dataset.count / columns.length);
    block.style.minHeight = `${rows * (parseFloat(columns[0]) + gap) - gap}px`;
  }
}

export function startTimeline() {
  const fresh = document.querySelectorAll("[data-tiles]:not([style])");
  makeRoom(fresh);
  for (const element of [...fresh, ...document.querySelectorAll("[data-more]")]) near.observe(element);
}

addEventListener("resize", () => makeRoom(document.querySelectorAll("[data-tiles]")));

// Arrow keys move between tiles.
document.addEventListener("keydown", (event) => {
  const tile = event.target.closest(".tile");
  if (!tile) return;
  const columns = getComputedStyle(tile.parentElement).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (event.key === " " && event.target.matches("a")) tile.querySelector("input").click();
  else if (!step) return;
  event.preventDefault();
  const tiles = [...document.querySelectorAll(".tile")];
  tiles[tiles.indexOf(tile) + (step ?? 0)]?.querySelector("a").focus();
});
