import { CircleCheck, CircleQuestionMark, Cloud, House, type IconNode, Lock, TriangleAlert } from "lucide";
import type { ComponentChildren } from "preact";
import { classes } from "../lib/format";
import { Icon } from "./Icon";

export type Tone = "good" | "warn" | "bad" | "neutral";

interface BadgeProps {
  tone?: Tone;
  icon?: IconNode;
  title?: string;
  children: ComponentChildren;
}

export function Badge({ tone, icon, title, children }: BadgeProps) {
  return (
    <span class={classes("badge", tone)} title={title}>
      {icon && <Icon of={icon} />}
      {children}
    </span>
  );
}

/** What the person should know before relying on a document or a hit. */
export function DocumentBadges({ of }: { of: { visibility?: string; retracted?: boolean; holds?: string } }) {
  return (
    <>
      {of.visibility === "private" && <Badge icon={Lock}>Private</Badge>}
      {of.retracted && <Badge tone="bad">Retracted</Badge>}
      {of.holds && of.holds !== "full text" && <Badge tone="warn">{of.holds}</Badge>}
    </>
  );
}

/** Says where a model runs. */
export function WhereBadge({ local }: { local: boolean }) {
  return (
    <Badge tone={local ? "neutral" : "warn"} icon={local ? House : Cloud}>
      {local ? "Local" : "Cloud"}
    </Badge>
  );
}

export type Verdict = "supported" | "differs" | "not found";

/** Each verdict has a shape of its own, so that colour is never the only sign. Only `supported` is green. */
export const VERDICTS: Record<Verdict, { label: string; tone: Tone; icon: IconNode }> = {
  supported: { label: "Supported", tone: "good", icon: CircleCheck },
  differs: { label: "Differs", tone: "bad", icon: TriangleAlert },
  "not found": { label: "Not found", tone: "warn", icon: CircleQuestionMark },
};

export function VerdictMark({ verdict, reason, compact }: { verdict: Verdict; reason?: string; compact?: boolean }) {
  const { label, tone, icon } = VERDICTS[verdict];
  if (compact) {
    return (
      <span class={classes("verdict", tone)} title={reason || label}>
        <Icon of={icon} label={label} />
      </span>
    );
  }
  return (
    <Badge tone={tone} icon={icon} title={reason}>
      {label}
    </Badge>
  );
}
