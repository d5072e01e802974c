// The pieces that several views share.
import { button, h, icon, iconButton, joined, message, replace } from "./dom.js";

export function toast(text) {
  const toasts = document.getElementById("toasts");
  if ([...toasts.children].some((shown) => shown.dataset.text === text)) return;
  const shown = toasts.appendChild(h("p", { "data-text": text }, message(text)));
  setTimeout(() => shown.remove(), 3000 + 40 * text.length);
}

export const notice = (text, tone = "", ...more) => h(`p.notice.${tone}`, message(text), more);
export const badge = (text, tone = "", symbol = null) => h(`span.badge.${tone}`, symbol && icon(symbol), text);
export const whereBadge = (local) => (local ? badge("Local", "good", "home") : badge("Cloud", "warn", "cloud"));
export const field = (label, control) => h("label.field", label, control);
export const working = (text) => h("p.soft.row", h("span.busy"), text);

export const empty = (symbol, title, text, ...more) =>
  h(".empty", icon(symbol), h("h2", title), h("p", message(text)), more);

export const select = (properties, options) =>
  h("select", properties, Object.entries(options).map(([value, label]) => h("option", { value }, label)));

export function byline({ authors, year }) {
  return joined(authors.length > 2 ? `${authors[0]} et al.` : authors.join(" and "), year);
}

export const marks = (item) => [
  item.visibility === "private" && badge("Private", "", "lock"),
  item.retracted && badge("Retracted", "bad"),
  item.holds !== "full text" && badge(item.holds, "warn"),
];

/** A row of a list that stays marked while it is the one opened. */
export function entry(open, ...content) {
  const row = button(content, () => {
    row.closest("ul").querySelector("[aria-current]")?.removeAttribute("aria-current");
    row.ariaCurrent = "true";
    open();
  }, ".entry");
  return h("li", row);
}

export function pager(page, pages, go, ...more) {
  const number = h("input", { type: "number", min: 1, max: pages, value: page, ariaLabel: "Page" });
  number.onchange = () => go(Math.min(Math.max(Math.round(number.value) || 1, 1), pages));
  return h(".row.pager",
    iconButton("left", "Previous page", () => go(page - 1), { disabled: page <= 1 }),
    number, h("span.soft", `of ${pages.toLocaleString()}`),
    iconButton("right", "Next page", () => go(page + 1), { disabled: page >= pages }), more);
}

/** Resolves to true once `submit` has worked. If it throws, the dialog stays open and says why. */
export function dialog(title, content, label, submit = () => {}, tone = "primary") {
  const problem = h("", { role: "alert" });
  const confirm = label && h(`button.${tone}`, label);
  const actions = h(".row.actions", button(label ? "Cancel" : "Close", () => box.close()), confirm);
  const form = h("form.stack", h("h2", title), content, problem, actions);
  const box = document.body.appendChild(h("dialog", { ariaLabel: title }, form));
  form.onsubmit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit(Object.fromEntries(new FormData(form)));
      box.close("done");
    } catch (error) {
      replace(problem, notice(error.message, "bad"));
    }
    confirm.disabled = false;
  };
  box.showModal();
  return new Promise((resolve) => (box.onclose = () => resolve(box.remove() ?? box.returnValue === "done")));
}

/** `items` gives each label with its action, when the menu opens. */
export function menu(label, items) {
  return iconButton("more", label, ({ currentTarget }) => {
    const chosen = (action) => () => list.hidePopover() ?? action();
    const list = h(".menu", { popover: "auto" }, Object.entries(items()).map(([text, action]) => button(text, chosen(action))));
    list.ontoggle = ({ newState }) => newState === "closed" && list.remove();
    document.getElementById("main").appendChild(list).showPopover();
    const { right, bottom } = currentTarget.getBoundingClientRect();
    list.style.left = `${Math.max(right - list.offsetWidth, 8)}px`;
    list.style.top = `${Math.min(bottom, innerHeight - list.offsetHeight - 8)}px`;
    list.firstChild.focus();
  });
}

export function sideToggle(label) {
  const toggle = iconButton("menu", label, () => toggle.closest(".split").classList.toggle("side-open"));
  toggle.classList.add("side-toggle");
  return toggle;
}

export async function copy(text) {
  await navigator.clipboard.writeText(text);
  toast("Copied.");
}
