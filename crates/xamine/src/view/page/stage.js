// The app's windows, and the marks that are drawn over them.

/** @import { AppWindow, BoxModel, Rect, Ref, Sides, Spot } from "./types.js" */
import { call, latestOnly } from "./api.js";
import { byId, make } from "./dom.js";
import { state } from "./state.js";

const PADDING = 34;
const CAPTION_HEIGHT = 24;
const TIP_HEIGHT = 22;

/** @typedef {{ window: AppWindow, figure: HTMLElement, caption: HTMLElement, surface: HTMLElement, image: HTMLImageElement, marks: HTMLElement, scale: number }} Frame */

export const stage = byId("stage", HTMLElement);
const zoom = byId("zoom", HTMLSelectElement);
/** @type {Map<Ref, Frame>} */
const frames = new Map();

zoom.addEventListener("change", fit);
new ResizeObserver(fit).observe(stage, { box: "border-box" });

/** @param {AppWindow[]} windows */
export function showWindows(windows) {
  for (const [ref, frame] of frames) {
    if (windows.some((window) => window.ref === ref)) continue;
    frame.figure.remove();
    frames.delete(ref);
  }
  for (const window of windows) {
    const frame = frames.get(window.ref) ?? addFrame(window);
    frame.window = window;
    frame.caption.textContent = frame.image.alt = window.title;
    frame.figure.classList.toggle("blocked", window.isBlocked);
    if (window.picture) frame.image.src = window.picture;
  }
  fit();
}

/** @param {AppWindow} window */
function addFrame(window) {
  const [caption, image, marks] = [make("figcaption", ""), make("img", ""), make("div", "marks")];
  const surface = make("div", "surface", image, marks);
  const frame = { window, figure: make("figure", "", caption, surface), caption, surface, image, marks, scale: 1 };
  frames.set(window.ref, frame);
  stage.append(frame.figure);
  return frame;
}

function fit() {
  for (const frame of frames.values()) {
    const { width, height } = frame.window.bounds;
    const fitted = Math.min(
      1,
      (stage.offsetWidth - PADDING) / width,
      (stage.offsetHeight - PADDING - CAPTION_HEIGHT) / height,
    );
    frame.scale = Number(zoom.value) || Math.max(0.1, fitted);
    frame.surface.style.width = `${width * frame.scale}px`;
    frame.surface.style.height = `${height * frame.scale}px`;
  }
  drawMarks();
}

/**
 * Returns the point under the pointer in the coordinates of its window, or of the given one.
 * @param {MouseEvent} event @param {Ref} [window] @returns {Spot | null}
 */
export function spotOf(event, window) {
  const isHit = (/** @type {Frame} */ frame) => event.target === frame.surface;
  const frame = window ? frames.get(window) : [...frames.values()].find(isHit);
  if (!frame) return null;
  const corner = frame.surface.getBoundingClientRect();
  const { x, y } = frame.window.bounds;
  const point = {
    x: x + (event.clientX - corner.left) / frame.scale,
    y: y + (event.clientY - corner.top) / frame.scale,
  };
  return { window: frame.window.ref, point };
}

/** Puts an element over an area of a window. @param {HTMLElement} element @param {Ref} window @param {Rect} area */
export function overlay(element, window, area) {
  const frame = frames.get(window);
  frame?.surface.append(placed(element, frame, area));
}

/** Highlights the element at a spot or with a ref, or none. */
export const hover = latestOnly(async (/** @type {Spot | Ref | null} */ target) => {
  const asked = typeof target === "string" ? call("box", { ref: target }) : target && call("locate", target);
  // An element that has just gone is not worth a message.
  state.hovered = (await asked?.catch(() => null)) ?? null;
  drawMarks();
});

export function drawMarks() {
  for (const [ref, frame] of frames) {
    const marks = state.selectedBoxes
      .filter((box) => box.window === ref && !state.isUsing)
      .map((box) => placed(make("div", "picked"), frame, box.bounds));
    if (state.region?.window === ref) marks.push(placed(make("div", "region"), frame, state.region.bounds));
    if (state.hovered?.window === ref) marks.push(...highlight(frame, state.hovered));
    frame.marks.replaceChildren(...marks);
  }
}

/** @param {Frame} frame @param {BoxModel} box */
function highlight(frame, { label, bounds, margin, border, padding }) {
  /** @param {string} name @param {Rect} area @param {Sides} sides */
  const ring = (name, area, [left, top, right, bottom]) => {
    const element = placed(make("div", `ring ${name}`), frame, area);
    element.style.borderWidth = [top, right, bottom, left]
      .map((side) => `${Math.max(0, side) * frame.scale}px`)
      .join(" ");
    return element;
  };
  const outer = grown(bounds, margin, 1);
  const tip = make("div", "tip", `${label}  ${Math.round(bounds.width)} × ${Math.round(bounds.height)}`);
  const shown = frame.window.bounds;
  const top = (outer.y - shown.y) * frame.scale;
  const below = Math.min(top + outer.height * frame.scale + 2, shown.height * frame.scale - TIP_HEIGHT);
  tip.style.top = `${top >= TIP_HEIGHT ? top - TIP_HEIGHT : below}px`;
  if (outer.x - shown.x < shown.width / 2) tip.style.left = `${Math.max(0, outer.x - shown.x) * frame.scale}px`;
  else tip.style.right = `${Math.max(0, shown.x + shown.width - outer.x - outer.width) * frame.scale}px`;
  return [
    ring("margin", outer, margin),
    ring("border", bounds, border),
    ring("padding", grown(bounds, border, -1), padding),
    tip,
  ];
}

/** @param {Rect} area @param {Sides} sides @param {1 | -1} sign */
function grown({ x, y, width, height }, sides, sign) {
  const [left = 0, top = 0, right = 0, bottom = 0] = sides.map((side) => Math.max(0, side) * sign);
  return { x: x - left, y: y - top, width: width + left + right, height: height + top + bottom };
}

/** @param {HTMLElement} element @param {Frame} frame @param {Rect} area */
function placed(element, { window, scale }, area) {
  element.style.left = `${(area.x - window.bounds.x) * scale}px`;
  element.style.top = `${(area.y - window.bounds.y) * scale}px`;
  element.style.width = `${Math.max(0, area.width) * scale}px`;
  element.style.height = `${Math.max(0, area.height) * scale}px`;
  return element;
}
