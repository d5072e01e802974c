import { markdown, markdownLanguage } from "@codemirror/lang-markdown";
import { StreamLanguage } from "@codemirror/language";
import { stex } from "@codemirror/legacy-modes/mode/stex";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import type { InlineParser, MarkdownConfig } from "@lezer/markdown";
import type { Format } from "../names";

const LONGEST_INLINE = 2000;

/** A parser for a stretch that begins with one of the `openers`, and in which Markdown's own marks mean nothing. */
function inline(name: string, openers: string, pattern: RegExp): InlineParser {
  return {
    name,
    before: "Link",
    parse(context, next, position) {
      if (!openers.includes(String.fromCharCode(next))) return -1;
      const found = pattern.exec(context.slice(position, Math.min(position + LONGEST_INLINE, context.end)));
      return found ? context.addElement(context.elt(name, position, position + found[0].length)) : -1;
    },
  };
}

const PANDOC: MarkdownConfig = {
  defineNodes: [
    { name: "Citation", style: tags.atom },
    { name: "Math", style: tags.keyword },
    { name: "FrontMatter", block: true, style: tags.meta },
  ],
  parseInline: [
    inline("Citation", "[@", /^(\[[^[\]@]*(?<!\w)@[^[\]]+\](?!\()|@(?=[\w:-]*\d)[\w:-]*\w)/),
    inline("Math", "$", /^(\$\$[^$]+\$\$|\$(?!\s)[^$]+(?<!\s)\$(?!\d))/),
  ],
  parseBlock: [
    {
      name: "FrontMatter",
      before: "HorizontalRule",
      parse(context, line) {
        if (context.lineStart !== 0 || line.text !== "---" || !/^[\w-]+:/.test(context.peekLine())) return false;
        let end = line.text.length;
        while (context.nextLine()) {
          end = context.lineStart + line.text.length;
          if (line.text === "---") break;
        }
        context.nextLine();
        context.addElement(context.elt("FrontMatter", 0, end));
        return true;
      },
    },
  ],
};

export function language(format: Format): Extension {
  if (format === "markdown") return markdown({ base: markdownLanguage, extensions: PANDOC, completeHTMLTags: false });
  return format === "latex" ? StreamLanguage.define(stex) : [];
}
