import { enclosing } from "../text/boxes";
import { squash } from "../text/matching";
import type { Reading, Target } from "../types";
import type { Imported } from "./useImported";

export type CommentedPlace = Pick<Target, "passage" | "box">;

/** A hit may be a comment, whose words are not on the page. This is the place that the comment was made on. */
export function commentedPlace({ marks, imported }: Reading, target: Target): CommentedPlace | undefined {
  const wanted = squash(target.passage ?? "");
  const holdsTarget = ({ page, text, comment }: Pick<Imported, "page" | "text" | "comment">) => {
    const quoted = squash(text ?? "");
    return page === target.page && !quoted.includes(wanted) && (quoted + squash(comment ?? "")).includes(wanted);
  };
  const mark = marks.all.find(holdsTarget);
  const lines = mark?.boxes.filter((box) => box.page === target.page) ?? [];
  if (lines.length) return { box: enclosing(lines) };
  const other = imported.data?.find(holdsTarget);
  return other && { passage: other.text };
}
