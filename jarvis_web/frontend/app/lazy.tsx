import type { ComponentChildren, ComponentType } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { useLoad } from "../lib/hooks";
import { ErrorState, Working } from "../ui/States";

const reloadPage = () => location.reload();

/** A component whose code is fetched when it is first drawn. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let Loaded: ComponentType<Props> | undefined;
  return function Lazy(props: Props) {
    const { error } = useLoad(async () => {
      Loaded ??= await load();
    }, []);
    if (Loaded) return <Loaded {...props} />;
    if (!error) return <Working />;
    return <ErrorState error="Jarvis has stopped or been updated. Check that it is running." retry={reloadPage} />;
  };
}

/** Keeps a fault in one view from blanking the others. */
export function Boundary({ children }: { children: ComponentChildren }) {
  const [error, reset] = useErrorBoundary((fault) => console.error(fault));
  if (!error) return <>{children}</>;
  return <ErrorState title="Something went wrong" error="This part of the page could not be drawn." retry={reset} />;
}
