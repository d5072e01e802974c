import { api } from "../lib/api";
import { counted } from "../lib/format";
import { useLoad } from "../lib/hooks";
import { useStatus } from "../lib/status";

const MOST_SHOWN = 99;

/** The number of alerts that are not dismissed, for the rail. */
export function AlertCount() {
  const { version, requests } = useStatus();
  const { data } = useLoad((signal) => api.get<{ count: number }>("alerts/count", {}, signal), [version, requests]);
  if (!data?.count) return null;
  return (
    <span class="rail-count" title={counted(data.count, "alert")}>
      {data.count > MOST_SHOWN ? `${MOST_SHOWN}+` : data.count}
    </span>
  );
}
