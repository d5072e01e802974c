import type { TargetedKeyboardEvent, TargetedPointerEvent } from "preact";

// The editor's share of the width, in per cent.
export const USUAL_SHARE = 52;
const NARROWEST = 30;
const WIDEST = 70;
const STEPS: Record<string, number> = { ArrowLeft: -5, ArrowRight: 5 };

export function Divider({ share, onChange }: { share: number; onChange: (share: number) => void }) {
  const resize = (wanted: number) => onChange(Math.round(Math.min(Math.max(wanted, NARROWEST), WIDEST)));

  function drag({ currentTarget, pointerId, clientX }: TargetedPointerEvent<HTMLElement>) {
    const desk = currentTarget.parentElement?.getBoundingClientRect();
    if (desk && currentTarget.hasPointerCapture(pointerId)) resize((100 * (clientX - desk.left)) / desk.width);
  }

  function press(event: TargetedKeyboardEvent<HTMLElement>) {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    resize(share + step);
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: a rule cannot be moved
    <div
      class="drafts-divider"
      role="separator"
      tabIndex={0}
      aria-label="Width of the editor"
      aria-orientation="vertical"
      aria-valuemin={NARROWEST}
      aria-valuemax={WIDEST}
      aria-valuenow={share}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onDblClick={() => resize(USUAL_SHARE)}
      onKeyDown={press}
    />
  );
}
