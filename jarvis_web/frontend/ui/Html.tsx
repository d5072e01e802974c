import type { HTMLAttributes, Ref } from "preact";

interface HtmlProps
  extends Pick<HTMLAttributes<HTMLElement>, "class" | "id" | "onClick" | "onMouseOver" | "onFocusIn"> {
  /** HTML that the server has escaped or cleaned. Never build it in the browser. */
  html: string;
  inline?: boolean;
  ref?: Ref<HTMLDivElement>;
}

/** The only place where a string becomes markup. */
export function Html({ html, inline, ...rest }: HtmlProps) {
  const Tag = (inline ? "span" : "div") as "div";
  return <Tag {...rest} dangerouslySetInnerHTML={{ __html: html }} />;
}
