import type { IconNode } from "lucide";
import { h } from "preact";

/** An icon of Lucide's. Without a label it is decoration, and screen readers skip it. */
export function Icon({ of, label }: { of: IconNode; label?: string }) {
  const shapes = of.map(([tag, attributes]) => h(tag, { ...attributes }));
  if (label) {
    return (
      <svg class="icon" viewBox="0 0 24 24" role="img" aria-label={label}>
        {shapes}
      </svg>
    );
  }
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      {shapes}
    </svg>
  );
}
