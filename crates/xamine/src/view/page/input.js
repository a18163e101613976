// The pointer and the keyboard on the picture: they pick elements, or they use the app.

/** @import { Field, Gesture, Spot } from "./types.js" */
import { call } from "./api.js";
import { make, toast } from "./dom.js";
import { drawMarks, hover, overlay, spotOf, stage } from "./stage.js";
import { choose, select, state } from "./state.js";

const DRAG_PIXELS = 5;
const DOUBLE_CLICK_MS = 250;
const WHEEL_PAUSE_MS = 120;
const PIXELS_PER_NOTCH = 100;
const BUTTONS = /** @type {const} */ (["left", "middle", "right"]);
const MODIFIER_KEYS = ["Shift", "Control", "Alt", "Meta", "AltGraph", "CapsLock", "Dead"];

/** @type {{ spot: Spot, event: PointerEvent, isDrag: boolean } | null} */
let press = null;
/** @type {{ timer: number, send: (double: boolean) => void, spot: Spot, button: string } | null} A click that may become a double one. */
let pendingClick = null;
let wheel = { x: 0, y: 0, timer: 0 };
let queue = Promise.resolve();
/** @type {HTMLInputElement | HTMLTextAreaElement | null} */
let openEditor = null;

/** Keeps the person's actions in their order. @param {() => Promise<unknown>} work */
function enqueue(work) {
  queue = queue.then(work).then(
    () => {},
    (error) => toast(error.message),
  );
}

/** @param {Gesture} gesture */
function send(gesture) {
  pendingClick?.send(false);
  enqueue(() => call("act", gesture));
}

/** @param {MouseEvent | KeyboardEvent} event */
function modifiersOf({ ctrlKey, altKey, shiftKey, metaKey }) {
  return [ctrlKey && "Ctrl", altKey && "Alt", shiftKey && "Shift", metaKey && "Meta"].filter(Boolean);
}

stage.addEventListener("pointerdown", (event) => {
  const spot = spotOf(event);
  press = spot && { spot, event, isDrag: false };
});

addEventListener("pointermove", (event) => {
  // A context menu or a cancelled touch takes the release.
  if (event.buttons === 0) press = null;
  if (!press) return;
  press.isDrag ||= Math.hypot(event.x - press.event.x, event.y - press.event.y) > DRAG_PIXELS;
  const [from, to] = [press.spot.point, spotOf(event, press.spot.window)?.point];
  if (!press.isDrag || !to || state.isUsing) return;
  const size = { width: Math.abs(to.x - from.x), height: Math.abs(to.y - from.y) };
  state.region = {
    window: press.spot.window,
    bounds: { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), ...size },
  };
  drawMarks();
});

stage.addEventListener("pointermove", (event) => hover(state.isUsing || press?.isDrag ? null : spotOf(event)));
stage.addEventListener("pointerleave", () => hover(null));
stage.addEventListener("contextmenu", (event) => state.isUsing && spotOf(event) && event.preventDefault());

addEventListener("pointerup", (event) => {
  if (!press) return;
  const { spot, isDrag } = press;
  press = null;
  if (!state.isUsing && isDrag) choose([], state.region);
  else if (!state.isUsing) enqueue(async () => select((await call("locate", spot)).ref, event.shiftKey));
  else if (isDrag) send({ kind: "drag", from: spot, to: spotOf(event) ?? spotOf(event, spot.window) ?? spot });
  else click(spot, event);
});

/** @param {Spot} spot @param {PointerEvent} event */
function click(spot, event) {
  const button = BUTTONS[event.button] ?? "left";
  const isAlike = pendingClick?.button === button && pendingClick.spot.window === spot.window;
  const earlier = isAlike && pendingClick?.spot.point;
  if (earlier && Math.hypot(earlier.x - spot.point.x, earlier.y - spot.point.y) <= DRAG_PIXELS) {
    pendingClick?.send(true);
    return;
  }
  pendingClick?.send(false);
  const modifiers = modifiersOf(event).join("+") || null;
  const sendClick = (/** @type {boolean} */ double) => {
    clearTimeout(pendingClick?.timer);
    pendingClick = null;
    enqueue(async () => {
      const field = button === "left" && (await call("field", { spot }));
      if (field) edit(field);
      else await call("act", { kind: "click", spot, button, double, modifiers });
    });
  };
  pendingClick = { spot, button, send: sendClick, timer: setTimeout(sendClick, DOUBLE_CLICK_MS, false) };
}

stage.addEventListener(
  "wheel",
  (event) => {
    const spot = state.isUsing && spotOf(event);
    if (!spot) return;
    event.preventDefault();
    clearTimeout(wheel.timer);
    const [x, y] = [wheel.x + event.deltaX, wheel.y + event.deltaY];
    const notches = (/** @type {number} */ pixels) =>
      Math.sign(pixels) * Math.ceil(Math.abs(pixels) / PIXELS_PER_NOTCH);
    const turn = () => {
      wheel = { x: 0, y: 0, timer: 0 };
      send({
        kind: "wheel",
        spot,
        notches: Math.abs(x) > Math.abs(y) ? { x: notches(x), y: 0 } : { x: 0, y: notches(y) },
      });
    };
    wheel = { x, y, timer: setTimeout(turn, WHEEL_PAUSE_MS) };
  },
  { passive: false },
);

stage.addEventListener("keydown", (event) => {
  const leavesPicture = event.shiftKey && event.key === "Escape";
  if (!state.isUsing || event.target !== stage || leavesPicture || MODIFIER_KEYS.includes(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  const isCharacter =
    [...event.key].length === 1 &&
    (event.getModifierState("AltGraph") || !(event.ctrlKey || event.altKey || event.metaKey));
  const key = event.key === " " ? "Space" : event.key.replace(/^Arrow/, "");
  if (!isCharacter) {
    send({ kind: "press", keys: [...modifiersOf(event), key].join("+") });
    return;
  }
  pendingClick?.send(false);
  enqueue(async () => {
    // An editor goes with its window, and then gets no blur event.
    if (!openEditor?.isConnected) openEditor = null;
    // The keys that were typed while an editor was opening belong in it.
    const field = openEditor ? null : await call("field", { spot: null });
    if (field) edit(field);
    if (openEditor) openEditor.value += event.key;
    else await call("act", { kind: "press", keys: key });
  });
});

/** Edits a field's value on the page. Enter or leaving fills it in, and Escape drops it. @param {Field} field */
function edit(field) {
  const editor = field.value.includes("\n") ? make("textarea", "field-editor") : make("input", "field-editor");
  if (field.isSecret) editor.setAttribute("type", "password");
  editor.ariaLabel = "The field's new value";
  editor.autocomplete = "off";
  editor.value = field.value;
  const original = editor.value;
  editor.onblur = () => {
    // The browser's whole window has lost the focus, and the person may come back.
    if (document.activeElement === editor) return;
    if (editor.value !== original) enqueue(() => call("act", { kind: "fill", ref: field.ref, text: editor.value }));
    openEditor = editor.onblur = null;
    editor.remove();
  };
  editor.onkeydown = (event) => {
    if (event.key === "Escape") editor.value = original;
    else if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    stage.focus();
  };
  overlay(editor, field.window, field.bounds);
  editor.focus();
  openEditor = editor;
}
