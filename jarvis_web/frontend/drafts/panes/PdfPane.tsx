import { CircleAlert, Download, RefreshCw, ScrollText, TriangleAlert } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { apiUrl, download } from "../../lib/api";
import { counted, joined } from "../../lib/format";
import { useRoute } from "../../lib/router";
import { useStore } from "../../lib/store";
import { PdfViewer } from "../../reader/pdf/PdfViewer";
import { Button, IconButton } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Message } from "../../ui/Message";
import { Notice, Working } from "../../ui/States";
import { type Compilation, compilations, compile, mainFile } from "../files/compiling";
import type { OpenFile } from "../files/OpenFile";
import { openFile, showLine } from "../files/openFiles";
import { MOD } from "../keys";
import { filePath } from "../names";
import type { DraftListing, Problem } from "../types";

interface Props {
  draft: DraftListing;
  file: OpenFile;
  makePdf: () => Promise<void>;
}

export function PdfPane({ draft, file, makePdf }: Props) {
  const name = mainFile(draft, file) ?? file.name;
  const { unsaved } = useStore(file.status);
  const latest = useStore(compilations)[draft.id];
  const compilation = latest?.name === name ? latest : undefined;
  const path = `${filePath(draft.id, name)}/pdf`;
  const problems = compilation?.result?.problems ?? [];
  const log = compilation?.result?.log;
  const [showsLog, setShowsLog] = useState(false);

  useEffect(() => {
    if (compilations.value[draft.id]?.name !== name) compile(draft.id, name);
  }, [draft.id, name]);

  return (
    <>
      <div class="row drafts-compile">
        <Button small icon={RefreshCw} title={`Save and compile (${MOD}Enter)`} onClick={makePdf}>
          Compile
        </Button>
        <div class="soft grow" role="status">
          {compilation && !compilation.running ? (
            summary(compilation, unsaved)
          ) : (
            <Working text={`Compiling ${name}…`} />
          )}
        </div>
        {log && (
          <IconButton
            small
            icon={ScrollText}
            label="Log"
            aria-pressed={showsLog}
            onClick={() => setShowsLog(!showsLog)}
          />
        )}
        {compilation?.madeAt && (
          <IconButton
            small
            icon={Download}
            label="Download the PDF"
            onClick={() => download(path, name.replace(/\.\w+$/, ".pdf"))}
          />
        )}
      </div>
      {compilation?.error && <Notice tone="bad" text={compilation.error} />}
      {problems.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <div class="drafts-problems" tabIndex={0}>
          <ul class="list" aria-label="Problems">
            {problems.map((problem, index) => (
              <ProblemEntry key={index} draft={draft} problem={problem} />
            ))}
          </ul>
        </div>
      )}
      {log && showsLog && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <pre class="drafts-body soft" tabIndex={0}>
          {log}
        </pre>
      )}
      {compilation?.madeAt && (
        <div class="drafts-pdf">
          <PdfViewer url={apiUrl(path, { made: compilation.madeAt })} label="The compiled PDF" />
        </div>
      )}
    </>
  );
}

function summary({ name, result, madeAt }: Compilation, isUnsaved: boolean): string {
  const warnings = result?.problems.length ?? 0;
  if (!result?.made) return madeAt ? `${name} did not compile. The earlier PDF is shown.` : `${name} did not compile.`;
  return joined(name, warnings > 0 && counted(warnings, "warning"), isUnsaved && "without your unsaved changes");
}

function ProblemEntry({ draft, problem }: { draft: DraftListing; problem: Problem }) {
  const { go } = useRoute();
  const { severity, file, line, message } = problem;
  function jump(name: string) {
    const target = openFile(draft.id, name);
    go([draft.id, name], { pane: "pdf" });
    return showLine(target, line ?? 1);
  }
  return (
    <li class={`drafts-${severity}`}>
      {severity === "error" ? <Icon of={CircleAlert} label="Error" /> : <Icon of={TriangleAlert} label="Warning" />}
      <p>
        {file && draft.files.includes(file) && (
          <Button variant="link" onClick={() => jump(file)}>
            {line ? `${file}:${line}` : file}
          </Button>
        )}
        <Message text={message} />
      </p>
    </li>
  );
}
