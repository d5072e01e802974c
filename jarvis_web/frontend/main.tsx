import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/inter/wght-italic.css";
import "@fontsource-variable/source-serif-4/wght.css";
import "@fontsource-variable/source-serif-4/wght-italic.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/prose.css";
import { render } from "preact";
import { App } from "./app/App";
import { startRouter } from "./lib/router";
import { watchStatus } from "./lib/status";
import { toastError } from "./lib/toasts";

addEventListener("unhandledrejection", (event) => {
  if (toastError(event.reason)) event.preventDefault();
});

startRouter();
watchStatus();
render(<App />, document.getElementById("app") ?? document.body);
