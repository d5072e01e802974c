// A model's proposal, hunk by hunk.
import { post, remove } from "../api.js";
import { button, counted, h } from "../dom.js";
import { notice } from "../widgets.js";

/** The text, with what lies between its common beginning and end with the other in bold. */
function changed(text, other) {
  const [words, others] = [text, other].map((one) => one.split(/(?<=\s)/));
  let [start, end] = [0, 0];
  const most = Math.min(words.length, others.length);
  while (start < most && words[start] === others[start]) start++;
  while (start + end < most && words.at(-1 - end) === others.at(-1 - end)) end++;
  const part = (from, to) => words.slice(from, to).join("");
  return h("pre", part(0, start), h(other ? "b" : "span", part(start, words.length - end)), part(words.length - end));
}

export function review(file, refresh) {
  const { proposal, stale } = file.stored;
  const boxes = proposal.hunks.map(() => h("input", { type: "checkbox", checked: true }));
  const accepted = () => boxes.flatMap((box, index) => (box.checked ? [index] : []));
  const blocked = stale ? "The file has changed since this was proposed, so it cannot be applied. Ask again."
    : file.isUnsaved && "You have unsaved changes. Undo them to apply this, or save them and ask again.";
  const apply = button("", () => post(`${file.path}/proposal`, { proposal: proposal.id, accepted: accepted() }).then(refresh), ".primary");
  const count = () => Object.assign(apply, { textContent: `Apply ${counted(accepted().length, "change")}`, disabled: !!blocked || !accepted().length });
  const context = (text) => text.trim() && h("pre.context.clip", text.trim().slice(0, 160));
  return h(".stack", { onchange: count },
    proposal.reason && h("p", proposal.reason), blocked && notice(blocked, "warn"),
    h(".row", count(), button("Discard", () => remove(`${file.path}/proposal`).then(refresh))),
    proposal.hunks.map((hunk, index) => {
      const [before, after] = [hunk.old.join(""), hunk.new.join("")];
      return h(".card.stack.hunk", h("label.check", boxes[index], `Accept the change at line ${hunk.start + 1}`),
        h("", context(hunk.before), before && h("del", changed(before, after)), after && h("ins", changed(after, before)), context(hunk.after)));
    }));
}
