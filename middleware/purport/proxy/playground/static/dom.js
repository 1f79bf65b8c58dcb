// Builds elements. Strings only ever become text nodes, and the page's policy forbids every way to parse markup.

export const $ = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("button.quiet", {onclick}, "Text")`. The options are properties, but for `data` and `css`. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const { data = {}, css = {}, ...properties } = children[0]?.constructor === Object ? children.shift() : {};
  Object.assign(element, properties);
  Object.assign(element.dataset, data);
  for (const [name, value] of Object.entries(css)) element.style.setProperty(name, value);
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#i-${name}`);
  return fill(svg, use);
}

export function iconButton(name, label, onclick, options = {}) {
  return h("button.quiet.icon", { type: "button", title: label, ariaLabel: label, onclick, ...options }, icon(name));
}

export const emptyState = (title, ...rest) => h("div.empty", h("strong", title), rest.map((line) => line && h("p", line)));

/** Redrawing a list would send the keyboard back to the top of the page. */
export function keepingFocus(element, redraw) {
  const stops = () => [...element.querySelectorAll("button")];
  const at = stops().indexOf(document.activeElement);
  redraw();
  if (at >= 0) (stops()[at] ?? stops().at(-1) ?? $("text")).focus({ preventScroll: true });
}

export const hasLooks = () => document.body.classList.contains("has-looks");

export function debounce(work, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
}

const fade = debounce(() => $("toast").classList.remove("shown"), 3500);

export function toast(message) {
  // Only what is inside an open dialog shows above it.
  (document.querySelector("dialog[open]") ?? document.body).append(fill($("toast"), message));
  $("toast").classList.add("shown");
  fade();
}

export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`${what} copied`);
  } catch {
    prompt("This page may not use the clipboard. Copy it from here:", text);
  }
}
