import { COLORS } from "./useMarks";

interface SwatchesProps {
  /** What a colour's button does, before the name of the colour. */
  verb: string;
  current?: string;
  onPick: (color: string) => unknown;
}

export function Swatches({ verb, current, onPick }: SwatchesProps) {
  return Object.entries(COLORS).map(([name, color]) => (
    <button
      key={color}
      type="button"
      class="reader-swatch"
      style={{ "--color": color }}
      aria-label={`${verb} ${name.toLowerCase()}`}
      title={`${verb} ${name.toLowerCase()}`}
      aria-pressed={current === undefined ? undefined : color === current}
      onClick={() => onPick(color)}
    />
  ));
}
