import { ApiError, api, queryString, send } from "../../lib/api";
import { toastError } from "../../lib/toasts";
import { insertImage } from "../editor/inserting";
import { imagePath } from "../names";
import type { OpenFile } from "./OpenFile";

export const IMAGE_TYPES = ".png,.jpg,.jpeg,.pdf,.gif,.webp,.avif,.bmp";
const NEEDS_CONVERTING = /^image\/(gif|webp|avif|bmp)$/;

/** Stores the images in the draft, and places each at the file's caret. One that is refused stops no other. */
export async function addImages(draft: string, images: File[], file?: OpenFile): Promise<void> {
  for (const image of images) {
    try {
      const body = NEEDS_CONVERTING.test(image.type) ? await asPng(image) : image;
      const { name } = await api.post<{ name: string }>(
        `drafts/${draft}/images${queryString({ name: image.name })}`,
        body,
      );
      if (file && file.format !== "other") insertImage(file.view, file.format, name, image === images.at(-1));
    } catch (error) {
      toastError(error);
    }
  }
  file?.view.focus();
}

/** LaTeX cannot place the formats of the web, but the browser can read them. */
async function asPng(image: File): Promise<Blob> {
  try {
    const bitmap = await createImageBitmap(image);
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    return await canvas.convertToBlob({ type: "image/png" });
  } catch {
    throw new ApiError(`${image.name} cannot be read as an image. Export it again, as PNG or JPEG.`, 400);
  }
}

/** An `img` cannot send the token, so the image is fetched and given as a URL that holds its bytes. */
export async function imageUrl(draft: string, name: string): Promise<string> {
  const blob = await (await send("GET", imagePath(draft, name))).blob();
  const reader = new FileReader();
  return new Promise((resolve) => {
    reader.onload = () => resolve(String(reader.result));
    reader.readAsDataURL(blob);
  });
}
