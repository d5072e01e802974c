// Completing citation keys after `@` and inside `\cite{`.
import { get, latest } from "../api.js";
import { h, replace } from "../dom.js";
import { badge } from "../widgets.js";

const TYPING = /(?:(?:^|[\s[;-])@|\\[a-zA-Z]*[cC]ite[a-zA-Z]*\*?(?:\[[^\]]*\]){0,2}\{(?:[^{}]*,\s*)?)([\p{L}\d_:-]*)$/u;

/** A text area cannot say where its caret is drawn, but a copy of its text with the same style can. */
export function placeOf(area, offset) {
  const mark = h("span", "\u200b");
  const mirror = area.parentElement.appendChild(h(".mirror", area.value.slice(0, offset), mark));
  const place = { left: mark.offsetLeft, top: mark.offsetTop, height: mark.offsetHeight };
  mirror.remove();
  return place;
}

export function completeKeys(area) {
  const list = h("ul.completions", { role: "listbox", id: "completions", ariaLabel: "Citation keys" });
  const typed = () => area.value.slice(Math.max(area.selectionStart - 300, 0), area.selectionStart).match(TYPING)?.[1];
  let papers = [];
  let chosen = 0;

  function close() {
    list.remove();
    area.removeAttribute("aria-activedescendant");
  }

  function accept(key) {
    area.setSelectionRange(area.selectionStart - typed().length, area.selectionStart);
    // Unlike setting the value, this can be undone.
    document.execCommand("insertText", false, key);
    close();
  }

  function draw() {
    replace(list, papers.map(({ key, title, retracted }, index) => h("li",
      { role: "option", id: `key-${index}`, ariaSelected: index === chosen, onmousedown: (event) => (event.preventDefault(), accept(key)) },
      h("b", key), retracted && [" ", badge("Retracted", "bad")], h("p.soft.clip", title))));
    area.setAttribute("aria-activedescendant", `key-${chosen}`);
    area.parentElement.append(list);
    const { left, top, height } = placeOf(area, area.selectionStart);
    const below = top + height + 4 - area.scrollTop;
    list.style.left = `${Math.max(Math.min(left, area.clientWidth - list.offsetWidth - 8), 8)}px`;
    list.style.top = `${below + list.offsetHeight < area.clientHeight ? below : Math.max(top - area.scrollTop - list.offsetHeight - 4, 0)}px`;
  }

  area.addEventListener("input", latest(async () => {
    const q = typed();
    [papers, chosen] = [q === undefined ? [] : await get("keys", { q }), 0];
    papers.length && q === typed() && papers[0].key !== q && document.activeElement === area ? draw() : close();
  }));
  area.addEventListener("keydown", (event) => {
    if (!list.isConnected) return;
    const step = { ArrowDown: 1, ArrowUp: papers.length - 1 }[event.key];
    if (step !== undefined) (chosen = (chosen + step) % papers.length), draw();
    else if (["Enter", "Tab"].includes(event.key) && typed() !== undefined) accept(papers[chosen].key);
    else if (event.key === "Escape") close();
    else return void (/^(Arrow|Home|End|Page)/.test(event.key) && close());
    event.preventDefault();
    event.stopPropagation();
  });
  for (const name of ["blur", "mousedown"]) area.addEventListener(name, close);
}
