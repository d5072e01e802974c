import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside any component, and that components can follow with `useStore`. */
export class Store<T> {
  #value: T;
  readonly #listeners = new Set<(value: T) => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set(value: T): void {
    if (Object.is(value, this.#value)) return;
    this.#value = value;
    for (const listener of [...this.#listeners]) listener(value);
  }

  /** Returns the function that ends the subscription. */
  subscribe(listener: (value: T) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, setSeen] = useState(() => store.value);
  useLayoutEffect(() => {
    setSeen(() => store.value);
    return store.subscribe((value) => setSeen(() => value));
  }, [store]);
  return store.value;
}
