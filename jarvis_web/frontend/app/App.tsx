import "./app.css";
import { useEffect } from "preact/hooks";
import { connection } from "../lib/api";
import { isTyping, useMediaQuery } from "../lib/hooks";
import { currentRoute, lastRoutes, usePlace, VIEWS, ViewContext } from "../lib/router";
import { startFailure, status } from "../lib/status";
import { useStore } from "../lib/store";
import { focusSearch } from "../search/SearchView";
import { ConnectionBanner, StartScreen } from "./Connection";
import { Boundary } from "./lazy";
import { Rail } from "./Rail";
import { isFull, ReaderPane, useReaderShare } from "./ReaderPane";
import { Toasts } from "./Toasts";
import { VIEW_OF } from "./views";

function searchOnSlash(event: KeyboardEvent): void {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.defaultPrevented || isTyping(event)) return;
  event.preventDefault();
  focusSearch();
}

/** A view is drawn once and then only hidden, so it keeps what was typed in it. */
function Views() {
  const { view } = useStore(currentRoute);
  const opened = useStore(lastRoutes);
  useEffect(() => {
    document.title = `${VIEW_OF[view].label} · Jarvis`;
  }, [view]);

  return VIEWS.filter((name) => opened[name]).map((name) => {
    const { Component } = VIEW_OF[name];
    return (
      <div key={name} class="view" data-view={name} hidden={name !== view}>
        <ViewContext.Provider value={name}>
          <Boundary>
            <Component />
          </Boundary>
        </ViewContext.Provider>
      </div>
    );
  });
}

function Frame() {
  const place = usePlace();
  const isNarrow = useMediaQuery("(max-width: 60rem)");
  const [share, setShare] = useReaderShare();
  const isCovered = place !== null && (isNarrow || isFull(share));
  useEffect(() => {
    addEventListener("keydown", searchOnSlash);
    return () => removeEventListener("keydown", searchOnSlash);
  }, []);

  return (
    <>
      <ConnectionBanner />
      <div class="frame">
        <Rail />
        <div class="panes">
          <main inert={isCovered}>
            <Views />
          </main>
          {place && <ReaderPane place={place} share={isNarrow ? null : share} onResize={setShare} />}
        </div>
      </div>
    </>
  );
}

export function App() {
  const hasStarted = useStore(status) !== null;
  const failure = useStore(startFailure);
  const state = useStore(connection);
  return (
    <>
      {hasStarted ? <Frame /> : <StartScreen state={state} failure={failure} />}
      <Toasts />
    </>
  );
}
