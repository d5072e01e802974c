import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ApiError, connection, messageOf } from "./api";
import { useLibraryVersion } from "./status";

const RUNNING_MILLISECONDS = 1500;

export interface Loaded<T> {
  /** The latest result. It stays while a newer one loads, so that the screen does not flash. */
  data: T | undefined;
  /** Why the latest attempt failed. */
  error: string | undefined;
  loading: boolean;
  reload: () => void;
}

/** Always holds the newest value, for a listener that must not be set up again whenever the value changes. */
export function useLatest<T>(value: T): { readonly current: T } {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

/** Calls `load` whenever `inputs` change, and drops the reply to an earlier call. Inputs are compared as JSON. */
export function useLoad<T>(load: (signal: AbortSignal) => Promise<T>, inputs: readonly unknown[]): Loaded<T> {
  const [attempt, setAttempt] = useState(0);
  const [result, setResult] = useState<{ key?: string; data?: T; error?: string }>({});
  const key = JSON.stringify([attempt, inputs]);
  const latestLoad = useLatest(load);
  const reload = useCallback(() => setAttempt((count) => count + 1), []);

  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    latestLoad.current(signal).then(
      (data) => signal.aborted || setResult({ key, data }),
      (error) => {
        if (signal.aborted) return;
        if (!(error instanceof ApiError)) console.error(error);
        setResult(({ data }) => ({ key, data, error: messageOf(error) }));
      },
    );
    return () => controller.abort();
  }, [key, latestLoad]);

  useEffect(() => {
    if (result.error) return connection.subscribe((state) => state === "open" && reload());
  }, [result.error, reload]);

  const loading = result.key !== key;
  return { data: result.data, error: loading ? undefined : result.error, loading, reload };
}

/** Like `useLoad`, and loads again whenever the library changes. */
export function useLibraryLoad<T>(load: (signal: AbortSignal) => Promise<T>, inputs: readonly unknown[]): Loaded<T> {
  return useLoad(load, [useLibraryVersion(), ...inputs]);
}

/** Loads again and again while the server is at work on what a view shows. */
export function useReloadWhile(isRunning: boolean | undefined, reload: () => void): void {
  useEffect(() => {
    if (!isRunning) return;
    const timer = setInterval(reload, RUNNING_MILLISECONDS);
    return () => clearInterval(timer);
  }, [isRunning, reload]);
}

/** The value, once it has stayed the same for this long. */
export function useDebounced<T>(value: T, milliseconds: number): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

/** A preference that this browser remembers. */
export function useStored<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState<T>(() => {
    try {
      return JSON.parse(localStorage.getItem(key) ?? "null") ?? initial;
    } catch {
      return initial;
    }
  });
  const store = useCallback(
    (fresh: T) => {
      setValue(fresh);
      localStorage.setItem(key, JSON.stringify(fresh));
    },
    [key],
  );
  return [value, store];
}

export function useMediaQuery(query: string): boolean {
  const [, setSeen] = useState(false);
  useLayoutEffect(() => {
    const update = () => setSeen(matchMedia(query).matches);
    addEventListener("resize", update);
    update();
    return () => removeEventListener("resize", update);
  }, [query]);
  // Asked afresh, so that a drawing is right even if it comes before the event.
  return matchMedia(query).matches;
}

/** Whether a key press belongs to a field, a dialog or a menu, and so is no shortcut. */
export function isTyping(event: KeyboardEvent): boolean {
  const target = event.composedPath()[0];
  const fields = "input, textarea, select, [contenteditable=true], dialog, [role=menu]";
  return target instanceof Element && target.closest(fields) !== null;
}
