// Builds elements. Every text goes in as a text node, so nothing from the app is ever read as markup.

const TOAST_MS = 6000;
const LINE_PARTS = /(?<string>"(?:[^"\\]|\\.)*")|(?<name>#[^\s"]+)|(?<muted>\be\d+\b)|(?<type>^[\w`<>]+)/g;
const XAML_PARTS = /(?<muted><!--.*?(?:-->|$))|(?<string>"[^"]*")|(?<type><\/?[\w:.]+|\/?>)|(?<name>[\w:.]+(?==))/g;
let toastTimer = 0;

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string | null | undefined)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child != null));
  return element;
}

/** @param {string} className @param {string} label @param {() => unknown} action */
export function button(className, label, action) {
  const element = make("button", className, label);
  element.type = "button";
  element.addEventListener("click", action);
  return element;
}

/** @param {string} label @param {string} text */
export function copyButton(label, text) {
  return button("link", label, async () => {
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  });
}

/** @param {string} message */
export function toast(message) {
  const element = byId("toast", HTMLElement);
  element.textContent = message;
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.toggleAttribute("hidden", true), TOAST_MS);
}

/** @param {string} line An element's line in the outline. */
export function coloredLine(line) {
  return colored(line, LINE_PARTS);
}

/** @param {string} line */
export function coloredXaml(line) {
  return colored(line, XAML_PARTS);
}

/** @param {string} text @param {RegExp} parts Each group is named as its class. */
function colored(text, parts) {
  /** @type {(Node | string)[]} */
  const nodes = [];
  let end = 0;
  for (const match of text.matchAll(parts)) {
    const className = Object.entries(match.groups ?? {}).find(([, part]) => part)?.[0] ?? "";
    nodes.push(text.slice(end, match.index), make("span", className, match[0]));
    end = match.index + match[0].length;
  }
  return [...nodes, text.slice(end)];
}
