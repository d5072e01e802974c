// The prompts, the ledger, and the settings as they apply.
import { get, put, remove } from "./api.js";
import { button, counted, h, joined, message, moment, replace } from "./dom.js";
import { badge, dialog, empty, notice, pager, toast } from "./widgets.js";

const TABS = { prompts: ["Prompts", prompts], ledger: ["Cloud ledger", ledger], values: ["Configuration", values] };

export function settingsView() {
  const [tabs, body] = [h(".tabs"), h("")];
  // The prompts are built once, so that an unsaved edit survives a look at another tab.
  let editors;
  return {
    element: h("section", h(".column.stack", h("h1", "Settings"), tabs, body)),
    async show(wanted) {
      const name = Object.hasOwn(TABS, wanted) ? wanted : "prompts";
      replace(tabs, Object.entries(TABS).map(([one, [label]]) => h("a", { href: `#/settings/${one}`, ariaCurrent: one === name ? "page" : null }, label)));
      const content = replace(body, h(".stack")).firstChild;
      replace(content, name === "prompts" ? (editors ??= await prompts()) : await TABS[name][1](content));
    },
  };
}

/** Runs `change` with the hash of the text that was shown. If that text has changed since, the person decides. */
async function unlessChanged(hash, change, load) {
  try {
    await change(hash);
  } catch (error) {
    if (error.status !== 409) throw error;
    const theirs = await load();
    const content = [h("p", error.message), h("details", { open: true }, h("summary", "What it says now"), h("pre", theirs.text)),
      h("p.soft", message("If you replace it, it is kept in `user/prompts`."))];
    void dialog("Changed elsewhere", content, "Replace it", () => change(theirs.hash));
  }
}

async function loadStyle() {
  const { settings, response_style_hash } = await get("settings");
  return { text: settings.find(({ key }) => key === "chat.response_style").value, hash: response_style_hash };
}

async function prompts() {
  let saved = await loadStyle();
  const style = h("textarea.prompt", { rows: 2, ariaLabel: "Response style", placeholder: "Terse, in British English, with no bullet points" });
  style.value = saved.text;
  const write = async (based_on) => {
    saved = await put("settings/response_style", { text: style.value, based_on });
    toast("Saved.");
  };
  const save = () => unlessChanged(saved.hash, write, loadStyle);
  return [
    h("p.soft", "A change applies from the next message. No model can edit these."),
    h(".card.stack", h("h2", "Response style"), style, h(".row", button("Save", save))),
    (await get("prompts")).map((prompt) => promptEditor(h(".card.stack"), prompt)),
  ];
}

function promptEditor(card, { name, meaning, text, hash, edited }) {
  const area = h("textarea.prompt", { rows: Math.min(Math.ceil(text.length / 70) + 1, 14), value: text, ariaLabel: `The ${name} prompt` });
  const load = async () => (await get("prompts")).find((one) => one.name === name);
  const change = (send, said) => () => unlessChanged(hash, async (based_on) => {
    await send(based_on);
    promptEditor(card, await load());
    toast(said);
  }, load);
  return replace(card,
    h(".row", h("h2", `The ${name} prompt`), edited && badge("Edited"), h("span.soft", meaning)), area,
    h(".row",
      button("Save", change((based_on) => put(`prompts/${name}`, { text: area.value, based_on }), "Saved.")),
      edited && button("Revert", change((based_on) => remove(`prompts/${name}?based_on=${based_on}`), "Reverted."))));
}

async function ledger(content, page = 1) {
  const { total, size, calls } = await get("ledger", { page });
  if (!total) return empty("home", "No cloud model has been called", "Every call to a cloud model is listed here, with the documents that went with it.");
  return [
    h("p.soft", `${counted(total, "call")} to cloud models, latest first.`),
    calls.map((call) => h(".card",
      h(".row", h("b.grow", call.model), badge(call.purpose)),
      h("p.soft", joined(call.at && moment(call.at), call.host, !call.documents.length && "no documents"),
        call.conversation && [" · ", h("a", { href: `#/chat/${call.conversation}` }, "conversation")]),
      call.notices.map((text) => notice(text, "warn")),
      call.documents.length && h("details", h("summary", counted(call.documents.length, "document")), h("ul", call.documents.map(({ title }) => h("li", title)))))),
    total > size && pager(page, Math.ceil(total / size), async (next) => replace(content, await ledger(content, next))),
  ];
}

async function values() {
  const { path, settings } = await get("settings");
  const text = (value) => [value ?? ""].flat().join(", ") || "—";
  const line = ({ key, value, origin, meaning }) => h(".setting",
    h("", h("b", key.split(".")[1]), h("p.soft", message(meaning))),
    h("", text(value), origin !== "default" && [" ", badge(origin)]));
  return [
    h("p.soft", message(`Change these in \`${path}\`, or with \`jarvis-pipeline config set KEY VALUE\`. Keys are never shown.`)),
    Object.entries(Object.groupBy(settings, ({ key }) => key.split(".")[0])).map(([section, own]) => [h("h2.caption", section), h("", own.map(line))]),
  ];
}
