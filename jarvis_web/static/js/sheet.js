// One page of a document: a picture with the passage marked, or rendered text.
import { latest } from "./api.js";
import { button, h, replace } from "./dom.js";
import { notice, pager, working } from "./widgets.js";

function picture(view) {
  const spots = view.marks.map((shares) => {
    const spot = h(".spot");
    ["left", "top", "width", "height"].forEach((side, index) => (spot.style[side] = `${100 * shares[index]}%`));
    return spot;
  });
  return h(".sheet", h("img", { src: view.image, alt: `Page ${view.page}` }), spots);
}

/** `load(page)` gives the server's view of a page. `passage` is quoted if it cannot be marked on the first. */
export function pagedDocument(load, first = 1, passage = "") {
  const element = h(".paged", working("Opening…"));
  const modes = { Zoom: false, Text: false };
  let page = first;

  async function draw(view) {
    const toggle = (name) => button(name, () => ((modes[name] = !modes[name]), draw(view)), ".quiet", { ariaPressed: modes[name] });
    const content = !view.image ? h(".card.prose", { html: view.html || "<p>The library holds no text of it.</p>" })
      : modes.Text ? h("pre.card", view.text) : picture(view);
    content.classList.toggle("zoomed", modes.Zoom);
    await content.querySelector("img")?.decode();
    const mark = content.querySelector(".spot, .marked");
    const turn = (next) => ((page = next), show());
    replace(element,
      view.pages ? pager(view.page, view.pages, turn, view.image && Object.keys(modes).map(toggle)) : h(".pager"),
      passage && !mark && view.page === first && !modes.Text && h("p.card.quote", passage), content);
    element.parentElement?.scrollTo(0, 0);
    mark?.scrollIntoView({ block: "start", inline: "nearest" });
  }

  const show = latest(() => load(page).then(draw, (error) => replace(element, notice(error.message, "bad"))));
  show();
  return element;
}
