// The model picker. The server decides what a conversation may use.
import { get, post } from "../api.js";
import { button, h } from "../dom.js";
import { dialog, field, notice, whereBadge } from "../widgets.js";

export async function pickModel(conversation, current, chosen) {
  const typed = h("input", { name: "spec", value: current ?? "", placeholder: "provider:model", autocomplete: "off", required: true });
  const choices = (await get("models")).map(({ spec, local }) => button([h("span.clip", spec), whereBadge(local)], () => {
    typed.value = spec;
    typed.form.requestSubmit();
  }, "", { ariaPressed: spec === current }));
  const content = [
    conversation.private && notice("This conversation has read private text, so it stays with local models."),
    choices.length ? h(".choices", choices) : h("p.soft", "Ollama is not running, and no cloud key is set."),
    field("Or any other: ollama, anthropic, openrouter or openai, a colon, and its name", typed),
    h("p.soft", "A cloud model gets your messages and public documents, and never anything private."),
  ];
  return dialog("Choose a model", content, "Use it", async ({ spec }) => {
    const isBare = !/^(ollama|anthropic|openrouter|openai)(:|$)/i.test(spec.trim());
    const model = await post("model", { spec: isBare && current ? `${current.split(":")[0]}:${spec}` : spec, conversation: conversation.id });
    if (model.refused) throw new Error(model.refused);
    chosen(model);
  });
}

export function usageOf(usage) {
  const rows = Object.entries(usage);
  if (!rows.length) return null;
  const tokens = (used) => used.input_tokens + used.output_tokens;
  const sum = (amount) => rows.reduce((total, [, used]) => total + amount(used), 0);
  const dollars = (cost) => `$${cost.toFixed(4)}`;
  const priced = rows.some(([, used]) => used.cost !== null);
  const lines = () => rows.map(([spec, used]) => h("", h("b", spec), h("p.soft",
    `${used.input_tokens.toLocaleString()} tokens in (${used.cached_tokens.toLocaleString()} cached), ${used.output_tokens.toLocaleString()} out, `,
    used.cost === null ? "no cost reported" : dollars(used.cost))));
  const label = priced ? dollars(sum((used) => used.cost ?? 0)) : `${sum(tokens).toLocaleString()} tokens`;
  return button(label, () => void dialog("Usage", lines()), ".quiet", { title: "Usage by model" });
}
