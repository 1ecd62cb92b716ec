// The size of the diagram, and moving about in one that is larger than its frame.

import { find } from "./elements.js";

const SMALLEST_TEXT = 11.01; // Pixels.
const MOST_GROWTH = 1.45; // Text that would need to grow more to be that size is hidden.
const LARGEST_FIT = 1.8;
const LARGEST_SCALE = 6;
const STEP = 1.4;
const LEAST_DRAG = 4; // Pixels. A shorter one is a click.

export function zoomView(state) {
  const frame = find("#picture");
  const svg = () => frame.firstElementChild;
  let [texts, scale] = [[], 1];

  /** The scale at which the whole diagram is in its frame. */
  function whole() {
    const { width, height } = svg().viewBox.baseVal;
    const fit = Math.min((frame.offsetWidth - 1) / width, (frame.offsetHeight - 1) / height);
    return Math.min(fit, LARGEST_FIT);
  }

  /** Until the reader zooms, the diagram is whole, unless that would hide some text. */
  function resize() {
    const readable = texts.reduce((most, { size }) => Math.max(most, SMALLEST_TEXT / size), 0);
    scale = state.place.scale ?? (whole() * MOST_GROWTH >= readable ? whole() : readable);
    svg().style.width = `${svg().viewBox.baseVal.width * scale}px`;
    for (const { text, size } of texts) {
      const needed = SMALLEST_TEXT / scale;
      text.style.fontSize = `${Math.max(size, needed)}px`;
      text.closest("text").classList.toggle("too-small", needed > size * MOST_GROWTH);
    }
    const canPan = frame.scrollWidth > frame.offsetWidth || frame.scrollHeight > frame.offsetHeight;
    frame.classList.toggle("pans", canPan);
  }

  /** What is at (x, y) in the window stays there. */
  function zoom(factor, x, y) {
    const [before, old] = [svg().getBoundingClientRect(), scale];
    state.place.scale = Math.min(Math.max(scale * factor, Math.min(whole(), scale)), LARGEST_SCALE);
    resize();
    const after = svg().getBoundingClientRect();
    const shift = (start, now, point) => now + ((point - start) * scale) / old - point;
    frame.scrollBy(shift(before.left, after.left, x), shift(before.top, after.top, y));
  }

  function zoomAtCentre(factor) {
    const { left, top, width, height } = frame.getBoundingClientRect();
    zoom(factor, left + width / 2, top + height / 2);
  }

  function showPicture() {
    texts = [...svg().querySelectorAll("[font-size]")]
      .map((text) => ({ text, size: Number(text.getAttribute("font-size")) }))
      .sort((first, second) => second.size - first.size); // A formula's smallest part decides.
    const { left = 0, top } = state.place;
    resize();
    frame.scrollTo(left, top ?? (frame.scrollHeight - frame.clientHeight) / 2);
  }

  find("#zoom-in").addEventListener("click", () => zoomAtCentre(STEP));
  find("#zoom-out").addEventListener("click", () => zoomAtCentre(1 / STEP));
  find("#zoom-fit").addEventListener("click", () => zoomAtCentre(whole() / scale));
  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // A pinch on a touchpad comes with ctrlKey.
    event.preventDefault();
    zoom(STEP ** -Math.max(-1, Math.min(event.deltaY / 40, 1)), event.clientX, event.clientY);
  });
  frame.addEventListener("scroll", () => {
    Object.assign(state.place, { left: frame.scrollLeft, top: frame.scrollTop });
  });
  panByMouse(frame);
  new ResizeObserver(resize).observe(frame, { box: "border-box" });

  return { showPicture };
}

/** A finger already scrolls. Capturing the pointer keeps the end of a drag from being a click. */
function panByMouse(frame) {
  let start = null;
  frame.addEventListener("pointerdown", (event) => {
    const { clientX: x, clientY: y, pointerType, target } = event;
    const grips = pointerType === "mouse" && target !== frame; // The scroll bars are the frame's.
    start = grips ? { x, y, left: frame.scrollLeft, top: frame.scrollTop } : null;
  });
  frame.addEventListener("pointermove", (event) => {
    if (!start || event.buttons !== 1 || !frame.matches(".pans")) return;
    const [across, down] = [event.clientX - start.x, event.clientY - start.y];
    if (Math.hypot(across, down) >= LEAST_DRAG) frame.setPointerCapture(event.pointerId);
    frame.scrollTo(start.left - across, start.top - down);
  });
}
