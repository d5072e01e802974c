import { get, latest, patch, remove, saveAs } from "../api.js";
import { h, icon, replace } from "../dom.js";
import { copy, dialog, field, menu } from "../widgets.js";

/** `current()` is the open conversation's id, and `changed()` is called when its title may have changed. */
export function sidebar(current, changed) {
  const element = h("nav.side", { ariaLabel: "Conversations" });
  let shown = "";
  let timer;

  const refresh = latest(async () => {
    const conversations = await get("conversations");
    clearTimeout(timer);
    if (conversations.some(({ busy }) => busy)) timer = setTimeout(refresh, 800);
    if (shown === (shown = JSON.stringify([conversations, current()]))) return;
    replace(element, h(".row", h("a.button.grow", { href: "#/chat" }, icon("plus"), "New conversation")), conversations.map(item));
  });

  function item({ id, title, pinned, private: secret, busy }) {
    const path = `conversations/${id}`;
    const mark = (name, label) => h("span.row", { role: "img", ariaLabel: label, title: label }, name ? icon(name) : h("span.busy"));
    const actions = () => ({
      Rename: () => dialog("Rename", field("Title", h("input", { name: "title", value: title })), "Rename",
        (typed) => patch(path, typed).then(changed)),
      [pinned ? "Unpin" : "Pin"]: () => patch(path, { pinned: !pinned }).then(refresh),
      "Copy as Markdown": async () => copy(await get(`${path}/markdown`)),
      "Download as Markdown": async () => saveAs(new Blob([await get(`${path}/markdown`)]), `${title}.md`),
      "Delete…": () => dialog("Delete this conversation?", h("p", `“${title}” will be gone for good.`), "Delete", async () => {
        await remove(path);
        if (id === current()) location.hash = "#/chat";
        await refresh();
      }, "danger"),
    });
    return h(".item", busy && mark(null, "Answering"), pinned && mark("pin", "Pinned"), secret && mark("lock", "Private"),
      h("a.clip", { href: `#/chat/${id}`, ariaCurrent: id === current() ? "page" : null }, title), menu(`Options for ${title}`, actions));
  }

  return { element, refresh };
}
