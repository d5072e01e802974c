import { debounced, get, latest, post } from "../api.js";
import { button, counted, h, iconButton, replace } from "../dom.js";
import { badge, dialog, empty, notice, sideToggle, toast, working } from "../widgets.js";
import { check, followScroll, history, pdf, preview } from "./beside.js";
import { completeKeys } from "./completing.js";
import { OpenFile } from "./file.js";
import { review } from "./review.js";
import { draftList, newDraft } from "./sidebar.js";

const WELCOME = "Write in Markdown or LaTeX, cite from your library, and check each cited sentence against its paper. You can also ask for a draft in Chat.";

export function draftsView() {
  let drafts = [];
  let files = [];
  let file = null;
  let drawing = 0;
  const side = h("nav.side", { ariaLabel: "Drafts" });
  const [bar, tabs, writing, sides] = [h(".bar"), h(".files"), h(".writing"), h(".tabs")];
  const body = h(".body", { tabIndex: 0, role: "region", ariaLabel: "Beside the text" });
  const desk = h(".desk", writing, h(".beside", sides, body));
  const welcome = empty("drafts", "Write with the evidence beside you", WELCOME, button("New draft", () => void newDraft(), ".primary"));
  const element = h("section.split", side, h(".pane", bar, tabs, desk, welcome));

  const refresh = latest(async () => {
    drafts = await get("drafts");
    files = files.filter((one) => drafts.some(({ id, files: names }) => id === one.draft && (names.includes(one.name) || one.isUnsaved)));
    if (!files.includes(file)) file = null;
    replace(side, draftList(drafts, file, refresh));
    const had = file?.stored?.proposal?.id;
    await file?.load().catch((error) => {
      if (!file.stored) [files, file] = [files.filter((one) => one !== file), null];
      toast(error.message);
    });
    if (file?.stored?.proposal && file.stored.proposal.id !== had) file.side = "Review";
    [desk.hidden, welcome.hidden] = [!file, !!file];
    for (const area of [...writing.querySelectorAll("textarea")]) if (!files.some((one) => one.area === area)) area.remove();
    for (const one of files) one.area.hidden = one !== file;
    drawTabs();
    if (file?.stored) drawBeside();
  });

  function drawTabs() {
    const draft = drafts.find(({ id }) => id === file?.draft);
    replace(bar, sideToggle("Drafts"), h("h1.clip", draft?.title ?? "Drafts"), draft?.private && badge("Private", "", "lock"),
      file && [button("Update .bib", updateBibliography, "", { title: "Add every cited paper to the draft's bibliography" }),
        button("Save", save, ".primary", { disabled: !file.isUnsaved, title: "Ctrl-S" })]);
    tabs.hidden = !files.length;
    replace(tabs, files.map((one) => h("", h("a", { href: one.href, ariaCurrent: one === file ? "page" : null }, one.name),
      iconButton(one.isUnsaved ? "dot" : "close", `Close ${one.name}${one.isUnsaved ? " (unsaved)" : ""}`, () => void close(one)))));
  }

  async function drawBeside() {
    const [shown, mine] = [file, ++drawing];
    const contents = {
      ...(shown.stored.proposal && { Review: () => review(shown, refresh) }),
      Preview: () => preview(shown),
      ...(shown.isProse && { Check: () => check(shown, drawBeside), PDF: () => pdf(shown, drawBeside, saveAll) }),
      History: () => history(shown, refresh),
    };
    if (!contents[shown.side]) shown.side = "Preview";
    replace(sides, Object.keys(contents).map((name) =>
      button(name, () => void ((shown.side = name), drawBeside()), "", { ariaCurrent: name === shown.side ? "true" : null })));
    if (["Check", "PDF"].includes(shown.side)) replace(body, working(shown.side === "PDF" ? "Compiling…" : "Checking…"));
    const content = await Promise.resolve(contents[shown.side]()).catch((error) => notice(error.message, "bad"));
    if (mine === drawing) replace(body, content);
  }

  async function saveAll() {
    for (const one of files.filter(({ draft }) => draft === file.draft)) if (!(await one.save())) return false;
    drawTabs();
    return true;
  }

  const save = async () => (await file.save()) && refresh();

  async function updateBibliography() {
    if (!(await saveAll())) return;
    const { name, added } = await post(`drafts/${file.draft}/bibliography`);
    toast(added ? `Added ${counted(added, "paper")} to ${name}.` : "The bibliography lacks no cited paper of the library.");
    await refresh();
  }

  async function close(closing) {
    if (closing.isUnsaved) {
      const discard = h("label.check", h("input", { type: "checkbox", name: "discard" }), "Discard the changes instead");
      let done = false;
      await dialog(`Save ${closing.name} before closing?`, discard, "Continue", async (typed) => (done = typed.discard || (await closing.save())));
      if (!done) return;
    }
    files = files.filter((one) => one !== closing);
    closing === file ? (location.hash = files.at(-1)?.href ?? "#/drafts") : refresh();
  }

  function opened(draft, name) {
    const one = new OpenFile(draft, name);
    const redraw = debounced(() => file === one && ["Preview", "Review"].includes(one.side) && drawBeside(), 150);
    one.area.addEventListener("input", () => (drawTabs(), redraw()));
    one.area.addEventListener("scroll", debounced(() => one.side === "Preview" && !one.area.hidden && followScroll(one, body), 30));
    if (one.isProse) completeKeys(one.area);
    writing.append(one.area);
    files.push(one);
    return one;
  }

  addEventListener("keydown", (event) => {
    if (event.key === "s" && (event.ctrlKey || event.metaKey) && !element.hidden && file) event.preventDefault(), save();
  });
  addEventListener("beforeunload", (event) => files.some((one) => one.isUnsaved) && event.preventDefault());
  desk.hidden = welcome.hidden = true;
  return {
    element,
    show(draft, name) {
      file = name ? files.find((one) => one.draft === draft && one.name === name) ?? opened(draft, name) : null;
      return refresh();
    },
  };
}
