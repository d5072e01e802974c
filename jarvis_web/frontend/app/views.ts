import { Bell, type IconNode, LibraryBig, MessageSquare, Newspaper, PenLine, Search, Settings2, Table2 } from "lucide";
import type { ComponentType } from "preact";
import type { ViewName } from "../lib/router";
import { SearchView } from "../search/SearchView";
import { lazy } from "./lazy";

interface View {
  label: string;
  icon: IconNode;
  Component: ComponentType;
}

export const VIEW_OF: Record<ViewName, View> = {
  search: { label: "Search", icon: Search, Component: SearchView },
  library: {
    label: "Library",
    icon: LibraryBig,
    Component: lazy(async () => (await import("../library/LibraryView")).LibraryView),
  },
  evidence: {
    label: "Evidence",
    icon: Table2,
    Component: lazy(async () => (await import("../evidence/EvidenceView")).EvidenceView),
  },
  digest: {
    label: "Digest",
    icon: Newspaper,
    Component: lazy(async () => (await import("../digest/DigestView")).DigestView),
  },
  alerts: {
    label: "Alerts",
    icon: Bell,
    Component: lazy(async () => (await import("../alerts/AlertsView")).AlertsView),
  },
  chat: {
    label: "Chat",
    icon: MessageSquare,
    Component: lazy(async () => (await import("../chat/ChatView")).ChatView),
  },
  drafts: {
    label: "Drafts",
    icon: PenLine,
    Component: lazy(async () => (await import("../drafts/DraftsView")).DraftsView),
  },
  settings: {
    label: "Settings",
    icon: Settings2,
    Component: lazy(async () => (await import("../settings/SettingsView")).SettingsView),
  },
};
