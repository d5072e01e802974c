import "./library.css";
import { Library, Plus } from "lucide";
import { useState } from "preact/hooks";
import { href, useRoute } from "../lib/router";
import { useStatus } from "../lib/status";
import { toast } from "../lib/toasts";
import { Button } from "../ui/Button";
import { SideToggle, Split } from "../ui/Split";
import { Empty } from "../ui/States";
import { type Tab, Tabs } from "../ui/Tabs";
import { Activity, SyncState } from "./Activity";
import { AddDialog } from "./AddDialog";
import { DocumentList } from "./DocumentList";
import { Duplicates } from "./Duplicates";
import { Facets, useFacet } from "./Facets";
import { FilterBar } from "./FilterBar";
import { filterQuery, KINDS } from "./filters";
import { MissingWorks } from "./MissingWorks";
import { Problems, useProblemCount } from "./Problems";
import { RecordDialog } from "./RecordDialog";

const TABS = [...Object.keys(KINDS), "missing", "duplicates", "problems"];
/** The tabs whose filters choose papers without listing them, each with the words that say so. */
const FILTER_LEADS: Record<string, string> = { missing: "Cited by your papers of", duplicates: "Among your papers of" };

function LibraryTabs({ current }: { current: string }) {
  const { params, go } = useRoute();
  const counts = new Map(useFacet("kind", filterQuery(params))?.map(({ value, count }) => [value, count]));
  const kinds = Object.entries(KINDS).filter(([kind]) => kind !== "digest" || counts.has(kind) || kind === current);
  const tabs: Tab<string>[] = [
    { id: "all", label: "All" },
    ...kinds.map(([id, label]) => ({ id, label, count: counts.get(id) })),
    { id: "missing", label: "Cited but missing" },
    { id: "duplicates", label: "Duplicates" },
    { id: "problems", label: "Problems", count: useProblemCount() },
  ];
  const kept = Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));
  return <Tabs label="Library" tabs={tabs} current={current} onChange={(id) => go(id === "all" ? [] : [id], kept)} />;
}

/** A folder cannot be uploaded, and a browser hands one over as if it were a file. */
function droppedFiles({ items }: DataTransfer): File[] {
  const files = [...items].filter((item) => !item.webkitGetAsEntry()?.isDirectory);
  if (files.length < items.length) toast("To add a folder, make it a source in Settings.");
  return files.map((item) => item.getAsFile()).filter((file) => file !== null);
}

export function LibraryView() {
  const { parts, params } = useRoute();
  const isEmpty = !useStatus().documents;
  const [adding, setAdding] = useState<File[] | null>(null);
  const [recordId, setRecordId] = useState("");
  const tab = TABS.find((known) => known === parts[0]) ?? "all";
  const kind = tab in KINDS ? tab : undefined;
  const isAboutPapers = tab in FILTER_LEADS;
  const add = () => setAdding([]);

  function acceptFiles(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const files = event.type === "drop" ? droppedFiles(event.dataTransfer) : [];
    if (files.length) setAdding(files);
  }

  const content = (
    <>
      <header class="bar">
        {!isEmpty && <SideToggle />}
        <h1>Library</h1>
        <SyncState />
        <Button variant="primary" icon={Plus} onClick={add}>
          Add
        </Button>
      </header>
      {(!isEmpty || tab === "problems") && <LibraryTabs current={tab} />}
      <Activity brief={tab === "problems"} />
      {tab === "problems" && <Problems showRecord={setRecordId} />}
      {tab !== "problems" && isEmpty && <EmptyLibrary add={add} />}
      {tab !== "problems" && !isEmpty && (
        <>
          <FilterBar lead={FILTER_LEADS[tab]} />
          {tab === "missing" && <MissingWorks />}
          {tab === "duplicates" && <Duplicates />}
          {!isAboutPapers && <DocumentList kind={kind} showRecord={setRecordId} />}
        </>
      )}
    </>
  );
  const facets = <Facets query={{ ...filterQuery(params), kind: isAboutPapers ? "paper" : kind }} />;

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: dropping files is a shortcut for the Add button
    <div class="library" onDragOver={acceptFiles} onDrop={acceptFiles}>
      {isEmpty ? (
        <div class="pane">{content}</div>
      ) : (
        <Split label="Tags and authors" side={facets}>
          {content}
        </Split>
      )}
      {adding && <AddDialog dropped={adding} onClose={() => setAdding(null)} />}
      {recordId && <RecordDialog docId={recordId} onClose={() => setRecordId("")} />}
    </div>
  );
}

function EmptyLibrary({ add }: { add: () => void }) {
  const text = "Choose the folders that hold your papers and notes, or add one paper to begin with.";
  return (
    <Empty icon={Library} title="Your library is empty" text={text}>
      <a class="button primary" href={href("settings", ["sources"])}>
        Choose folders
      </a>
      <Button onClick={add}>Add a paper</Button>
    </Empty>
  );
}
