// Zoom and pan, in step across all the panes of a page, down to the files' own pixels.

const STEP = 1.5;
const MOST_MAGNIFIED = 4; // screen pixels to one of the file's
const MOST_SHARPENED = 4; // panes; with more, each is no larger than its preview
const SHARPEN_AFTER_MS = 250;
let current;

class Viewer {
  constructor() {
    this.panes = [...document.querySelectorAll(".pane")];
    this.view = { zoom: 1, x: 0.5, y: 0.5 }; // the middle of the view, in fractions of the picture
    this.alignments = new Map(); // by image: the 3 x 3 matrix that lays it on the keeper
    for (const pane of this.panes) this.listenTo(pane);
    for (const button of document.querySelectorAll("[data-zoom]")) {
      const factors = { in: () => STEP, out: () => 1 / STEP, own: () => (this.view.zoom > 1 ? 0 : this.ownZoom()) };
      button.onclick = () => this.zoomBy(factors[button.dataset.zoom]());
    }
    // Previews come first, so that someone who goes quickly from group to group never waits.
    const sharpen = () => current === this && this.panes.forEach((pane) => loadFull(pane.querySelector("img")));
    if (this.panes.length <= MOST_SHARPENED) setTimeout(sharpen, this.panes.length > 1 ? SHARPEN_AFTER_MS : 0);
  }

  // Side by side and whole, each shot shows its own framing.
  alignmentOf(image) {
    return this.view.zoom > 1 || image.closest(".blinking") ? this.alignments.get(image) : undefined;
  }

  // The picture whose frame a pane shows: the keeper's once its own is aligned with that.
  frameOf(pane) {
    const own = pane.querySelector("img");
    const { width, height } = (this.alignmentOf(own) ? document.querySelector(".keeper img") : own).dataset;
    const fit = Math.min(pane.clientWidth / width, pane.clientHeight / height);
    return { fit, width: width * fit * this.view.zoom, height: height * fit * this.view.zoom };
  }

  // The zoom at which the largest file has a pixel for each of the screen's.
  ownZoom() {
    const fits = this.panes.map((pane) => this.frameOf(pane).fit).filter(Boolean);
    return 1 / (Math.min(...fits) * devicePixelRatio);
  }

  zoomBy(factor) {
    this.view.zoom = Math.max(1, Math.min(this.view.zoom * factor, MOST_MAGNIFIED * this.ownZoom()));
    this.onZoom?.();
    this.draw();
  }

  panBy(pane, right, down) {
    const { width, height } = this.frameOf(pane);
    this.view.x += right / width;
    this.view.y += down / height;
    this.draw();
  }

  draw() {
    const view = this.view;
    const margin = 0.5 / view.zoom;
    for (const axis of "xy") view[axis] = Math.max(margin, Math.min(view[axis], 1 - margin));
    for (const pane of this.panes) {
      const { width, height } = this.frameOf(pane);
      const onScreen = new DOMMatrix()
        .translate(pane.clientWidth / 2 - view.x * width, pane.clientHeight / 2 - view.y * height)
        .scale(width, height);
      pane.classList.toggle("zoomed", view.zoom > 1);
      for (const image of pane.querySelectorAll("img")) {
        const [[a, b, c], [d, e, f], [g, h, i]] = this.alignmentOf(image) ?? [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
        const aligned = new DOMMatrix([a, d, 0, g, b, e, 0, h, 0, 0, 1, 0, c, f, 0, i]);
        const size = image.dataset;
        const transform = onScreen.multiply(aligned).scale(1 / size.width, 1 / size.height);
        Object.assign(image.style, { width: `${size.width}px`, height: `${size.height}px`, transform });
        if (view.zoom > 1 && width) loadFull(image);
      }
    }
  }

  listenTo(pane) {
    const zoomAt = (event, factor) => {
      const box = pane.getBoundingClientRect();
      const offset = [event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2];
      const before = this.view.zoom;
      this.zoomBy(factor);
      this.panBy(pane, ...offset.map((distance) => distance * (this.view.zoom / before - 1)));
    };
    pane.onwheel = (event) => {
      if (this.view.zoom === 1 && event.deltaY > 0) return; // the page scrolls
      event.preventDefault();
      zoomAt(event, Math.exp(-event.deltaY / 300));
    };
    pane.ondblclick = (event) => zoomAt(event, this.view.zoom > 1 ? 0 : this.ownZoom());
    pane.onpointerdown = (event) => pane.setPointerCapture(event.pointerId);
    pane.onpointermove = (event) => {
      if (pane.hasPointerCapture(event.pointerId)) this.panBy(pane, -event.movementX, -event.movementY);
    };
  }
}

// The preview stays until the whole picture is ready.
export function loadFull(image) {
  if (image.full) return;
  image.full = Object.assign(new Image(), { src: image.dataset.full });
  image.full.onload = () => (image.src = image.full.src);
}

export function startViewer() {
  current = new Viewer();
  current.draw();
  return current;
}

addEventListener("resize", () => current.draw());

document.addEventListener("keydown", (event) => {
  const [right, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  const pane = current.panes.find((pane) => pane.clientWidth);
  if (right === undefined || !pane || !event.shiftKey || event.target.matches("input")) return;
  event.preventDefault();
  current.panBy(pane, (right * pane.clientWidth) / 4, (down * pane.clientHeight) / 4);
});
