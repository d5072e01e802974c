import { BookMarked, CornerDownRight, Highlighter, type IconNode, Image, Link2, TableOfContents, X } from "lucide";
import type { ComponentType } from "preact";
import { useRef } from "preact/hooks";
import { updatePlace } from "../../lib/router";
import { IconButton } from "../../ui/Button";
import type { Opening, Reading, Target } from "../types";
import { CitedBy } from "./CitedBy";
import { Figures } from "./Figures";
import { Highlights } from "./Highlights";
import { Outline } from "./Outline";
import { ReferenceList } from "./ReferenceList";
import { Related } from "./Related";
import "./panel.css";

interface Section {
  id: string;
  label: string;
  icon: IconNode;
  Content: ComponentType<{ reading: Reading }>;
  suits: (opening: Opening) => boolean;
}

const hasPages = (opening: Opening) => Boolean(opening.page_count);
const isPaper = (opening: Opening) => opening.kind === "paper";
const SECTIONS: Section[] = [
  { id: "outline", label: "Outline", icon: TableOfContents, Content: Outline, suits: hasPages },
  { id: "highlights", label: "Highlights", icon: Highlighter, Content: Highlights, suits: isPaper },
  { id: "figures", label: "Figures", icon: Image, Content: Figures, suits: hasPages },
  { id: "references", label: "References", icon: BookMarked, Content: ReferenceList, suits: hasPages },
  { id: "cited-by", label: "Cited by", icon: CornerDownRight, Content: CitedBy, suits: isPaper },
  { id: "related", label: "Related", icon: Link2, Content: Related, suits: () => true },
];

/** A strip of buttons at the reader's edge, and the list that the pressed one opens. */
export function SidePanel({ reading, current }: { reading: Reading; current?: string | null }) {
  const panel = useRef<HTMLElement>(null);
  const strip = useRef<HTMLElement>(null);
  const sections = SECTIONS.filter((section) => section.suits(reading.opening));
  const open = sections.find((section) => section.id === current);

  function close() {
    strip.current?.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
    updatePlace({ panel: null });
  }

  function goTo(target: Target) {
    reading.goTo(target);
    // In a narrow reader the list lies over the page.
    if (panel.current && getComputedStyle(panel.current).position === "absolute") close();
  }

  function closeOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape" || !open || event.defaultPrevented || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    close();
  }

  return (
    <>
      <nav class="reader-strip" ref={strip} aria-label="About this document" onKeyDown={closeOnEscape}>
        {sections.map(({ id, label, icon }) => (
          <IconButton
            key={id}
            icon={icon}
            label={label}
            aria-pressed={id === open?.id}
            onClick={() => updatePlace({ panel: id === open?.id ? null : id })}
          />
        ))}
      </nav>
      {open && (
        <section class="reader-panel" ref={panel} aria-label={open.label} onKeyDown={closeOnEscape}>
          <header>
            <h3 class="grow">{open.label}</h3>
            <IconButton small icon={X} label="Close the panel" onClick={close} />
          </header>
          <div class="scroll" key={open.id}>
            <open.Content reading={{ ...reading, goTo }} />
          </div>
        </section>
      )}
    </>
  );
}
