import "./search.css";
import { useDebounced } from "../lib/hooks";

const YEARS = /^(\d{4}|\d{4}(-|–|\.\.|:)(\d{4})?|(-|–|\.\.|:)\d{4})?$/;
// A year is wrong for as long as it is being typed.
const TYPING_MILLISECONDS = 700;

/** The value to send as the filter: empty unless it is a year or a range of years. */
export function usableYear(typed: string): string {
  const year = typed.replace(/\s/g, "");
  const [first, last] = year.match(/\d{4}/g) ?? [];
  const isBackwards = first && last && first > last;
  return YEARS.test(year) && !isBackwards ? year : "";
}

const isBadYear = (typed: string) => typed.trim() !== "" && !usableYear(typed);

export function YearInput({ value, onInput }: { value: string; onInput: (value: string) => void }) {
  const settled = useDebounced(value, TYPING_MILLISECONDS);
  const isWrong = isBadYear(value) && isBadYear(settled);
  return (
    <>
      <input
        class="search-year"
        aria-label="Year"
        placeholder="Year"
        title="2021, 2019-2021 or 2019-"
        autocomplete="off"
        aria-invalid={isWrong}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      {isWrong && (
        <small class="search-year-hint" role="alert">
          “{value.trim()}” is not a year, so it is left out. Write 2021, 2019-2021, or 2019- for no end.
        </small>
      )}
    </>
  );
}
