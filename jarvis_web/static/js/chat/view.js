import { get, latest, pause, post, remove } from "../api.js";
import { button, h, replace } from "../dom.js";
import { events } from "../status.js";
import { badge, empty, sideToggle, whereBadge, working } from "../widgets.js";
import { pickModel, usageOf } from "./models.js";
import { sidebar } from "./sidebar.js";
import { activityList, setbackOf, turnOf } from "./turn.js";

const BLANK = { id: null, title: "", turns: [], usage: {}, question: null };
const WELCOME = "Each claim links to its page, and its quotations and numbers are checked. The model can also start a draft, or ask you to add a paper.";
const POLL_MILLISECONDS = 100;

export function chatView() {
  let id = null;
  let conversation = BLANK;
  let model = null;
  let watching = 0;
  const unsent = new Map();
  const [bar, turns, live] = [h(".bar"), h(".column.stack"), h(".turn.stack")];
  const thread = h(".thread", { tabIndex: 0, role: "region", ariaLabel: "Messages" }, turns);
  const input = h("textarea", { rows: 1, placeholder: "Ask your library", ariaLabel: "Message" });
  const send = h("button.primary", "Send");
  const stop = button("Stop", () => post(`conversations/${id}/stop`));
  const composer = h("form.composer", input, send, stop);
  const side = sidebar(() => id, () => refresh());
  const isNearEnd = () => thread.scrollHeight - thread.scrollTop - thread.clientHeight < 120;

  const refresh = latest(async () => {
    const wanted = id;
    const found = wanted ? await get(`conversations/${wanted}`) : BLANK;
    const setback = found.setback && (await setbackOf(found.setback, (spec) => ask(found.setback.question, spec)));
    if (wanted !== id) return;
    const follows = found.id !== conversation.id || found.question || isNearEnd();
    conversation = found;
    if (found.setback) {
      input.value ||= found.setback.question;
      remove(`conversations/${id}/setback`);
    }
    draw(setback);
    if (follows) thread.scrollTop = thread.scrollHeight;
    if (found.question) watch(++watching);
    side.refresh();
    identify(found.model ?? sessionStorage.getItem("model"));
  });

  function draw(setback) {
    replace(live, conversation.question && [h("p.question", conversation.question), h(""), h(".prose"), working("Working…")]);
    replace(turns, conversation.turns.map((turn) => turnOf(turn, id, { refresh, ask })), conversation.question && live, setback);
    if (!turns.children.length) replace(turns, empty("chat", "Ask your library", WELCOME));
    [send.hidden, stop.hidden] = [!!conversation.question, !conversation.question];
    drawBar();
  }

  function drawBar() {
    const chosen = (picked) => ((model = picked), sessionStorage.setItem("model", picked.spec), drawBar());
    const label = model?.spec ? [whereBadge(model.local), h("span.clip", model.spec)] : "Choose a model";
    replace(bar, sideToggle("Conversations"), h("h1.clip", conversation.title || "New conversation"),
      conversation.private && badge("Private", "", "lock"), usageOf(conversation.usage),
      button(label, () => void pickModel(conversation, model?.spec, chosen), ".model", { title: "Choose a model", disabled: !!conversation.question }));
  }

  async function identify(spec) {
    const wanted = id;
    const found = await post("model", { spec: conversation.turns.length ? null : spec, conversation: id });
    if (wanted === id) (model = found), drawBar();
  }

  async function watch(mine) {
    for (let shown = ""; ; await pause(POLL_MILLISECONDS)) {
      if (mine !== watching) return;
      const state = await get(`conversations/${id}/live`);
      if (mine !== watching) return;
      if (!state) return refresh();
      if (shown === (shown = JSON.stringify(state))) continue;
      const follows = isNearEnd();
      replace(live.children[1], activityList(state.activity));
      live.children[2].innerHTML = state.html;
      if (follows) thread.scrollTop = thread.scrollHeight;
      side.refresh();
    }
  }

  async function ask(question, spec = model?.spec ?? (id ? null : sessionStorage.getItem("model"))) {
    const from = id;
    const started = await post("turns", { question, conversation: id, model: spec });
    if (from !== id) return side.refresh();
    if (input.value === question) input.value = "";
    if (id) return refresh();
    location.hash = `#/chat/${started.id}`;
  }

  composer.onsubmit = async (event) => {
    event.preventDefault();
    if (!input.value.trim() || conversation.question || send.disabled) return;
    send.disabled = true;
    await ask(input.value).finally(() => (send.disabled = false));
  };
  input.onkeydown = (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) event.preventDefault(), composer.requestSubmit();
  };
  const element = h("section.split", side.element, h(".pane", bar, thread, composer));
  events.addEventListener("status", () => !element.hidden && conversation.turns.at(-1)?.confirmations.length && refresh());
  draw();
  return {
    element,
    show(wanted = null) {
      unsent.set(id, input.value);
      // Until the server has said which model this conversation uses, a message must not carry the last one's.
      if (wanted !== id) model = null;
      [id, input.value] = [wanted, unsent.get(wanted) ?? ""];
      watching++;
      input.focus();
      return refresh();
    },
  };
}
