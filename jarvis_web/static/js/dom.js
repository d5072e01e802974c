// Building elements. A string is always text: only `html`, which the server has cleaned, is parsed.

const ICONS = {
  search: "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5 20 20",
  library: "M4 4h4v16H4zM8 7h4v13H8zM13.5 6.5l3.5-1 3.5 13.5-3.5 1z",
  digest: "M4 5h13v14H6a2 2 0 0 1-2-2zM17 9h3v8.5a1.5 1.5 0 0 1-3 0M7.5 9h6M7.5 12h6M7.5 15h3",
  chat: "M4 5h16v11h-9l-4.5 4v-4H4z",
  drafts: "M4 20l1-4.5L16 4.5 19.5 8l-11 11zM14 6.5l3.5 3.5",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0 2 2 0 1 0-4 0M7 17a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
  close: "M6 6l12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  left: "M14.5 6l-6 6 6 6",
  right: "M9.5 6l6 6-6 6",
  more: "M5 12h1M11.5 12h1M18 12h1",
  menu: "M4 7h16M4 12h16M4 17h16",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  cloud: "M7 18a4 4 0 0 1-.5-8 5.5 5.5 0 0 1 10.7-.5A4.3 4.3 0 0 1 17 18z",
  home: "M4 11.5 12 4l8 7.5M6 10v10h12V10",
  pin: "M9 4h6l-.5 6 3 4h-11l3-4zM12 14v6",
  copy: "M9 9h11v11H9zM15 9V4H4v11h5",
  up: "M4 11h3.5v9H4zM7.5 11l4-7 2 1-.8 4.5H20L18 20H7.5",
  down: "M4 13h3.5V4H4zM7.5 13l4 7 2-1-.8-4.5H20L18 4H7.5",
  done: "M5 12.5l4.5 4.5L19 7.5",
  dot: "M9 12a3 3 0 1 0 6 0 3 3 0 1 0-6 0M11 12h2M12 11v2",
};

/** `h("p.soft", {onclick}, "text")`. Children that are null, false or empty are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (value == null) continue;
    if (name === "html") element.innerHTML = value;
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name in element) element[name] = value;
    else element.setAttribute(name, value);
  }
  return fill(element, ...rest);
}

function fill(element, ...children) {
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function replace(element, ...children) {
  element.replaceChildren();
  return fill(element, ...children);
}

export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
  path.setAttribute("d", ICONS[name]);
  for (const pair of Object.entries({ class: "icon", viewBox: "0 0 24 24", "aria-hidden": true })) svg.setAttribute(...pair);
  return svg;
}

/** The button is disabled while its action runs, so a second click cannot repeat it. */
export function button(label, action, selector = "", properties = {}) {
  const element = h(`button${selector}`, { type: "button", ...properties }, label);
  element.onclick = async (event) => {
    const running = action(event);
    if (!(running instanceof Promise)) return;
    element.disabled = true;
    await running.finally(() => (element.disabled = false));
  };
  return element;
}

export const iconButton = (name, label, action, properties = {}) =>
  button(icon(name), action, ".quiet", { ariaLabel: label, title: label, ...properties });

export const counted = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
export const joined = (...parts) => parts.filter(Boolean).join(" · ");
export const pageName = ({ page, page_label: label }) => page && (label && label !== `${page}` ? `page ${label} (PDF page ${page})` : `page ${page}`);
export const moment = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** The server's messages put commands and settings between backticks. */
export const message = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));
