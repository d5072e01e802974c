import { AlertCount } from "../alerts/AlertCount";
import { currentRoute, href, lastRoutes, urlOf, VIEWS } from "../lib/router";
import { useStatus } from "../lib/status";
import { useStore } from "../lib/store";
import { Icon } from "../ui/Icon";
import { VIEW_OF } from "./views";

/** Each link leads back to where its view was left. */
export function Rail() {
  const { view } = useStore(currentRoute);
  const last = useStore(lastRoutes);
  const { syncing } = useStatus();
  return (
    <nav class="rail" aria-label="Main">
      <img src="icon.svg" alt="Jarvis" width="32" height="32" />
      {VIEWS.map((name) => {
        const route = last[name];
        return (
          <a key={name} href={route ? urlOf(route) : href(name)} aria-current={name === view ? "page" : undefined}>
            <Icon of={VIEW_OF[name].icon} />
            {VIEW_OF[name].label}
            {name === "library" && syncing && <span class="spinner" title="Syncing" aria-hidden="true" />}
            {name === "alerts" && <AlertCount />}
          </a>
        );
      })}
    </nav>
  );
}
