import { apiUrl } from "../lib/api";
import { useLoad } from "../lib/hooks";
import { PdfViewer } from "../reader/pdf/PdfViewer";
import { ErrorState, Working } from "../ui/States";
import { imageUrl } from "./files/images";
import { imagePath } from "./names";

interface Props {
  draft: string;
  name: string;
}

export function ImageView({ draft, name }: Props) {
  if (!/\.pdf$/i.test(name)) return <Picture key={name} draft={draft} name={name} />;
  return (
    <div class="drafts-pdf">
      <PdfViewer key={name} url={apiUrl(imagePath(draft, name))} label={name} />
    </div>
  );
}

function Picture({ draft, name }: Props) {
  const { data, error, reload } = useLoad(() => imageUrl(draft, name), [draft, name]);
  if (error) return <ErrorState error={error} retry={reload} />;
  return <div class="drafts-picture">{data ? <img src={data} alt={name} /> : <Working />}</div>;
}
