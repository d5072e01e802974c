// Rectangles on a page, as shares of its width and height, so that they hold at any zoom.

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface PageBox extends Box {
  page: number;
}

/** The box once its page is turned clockwise by a multiple of 90 degrees. */
export function turned(box: Box, degrees: number): Box {
  let result = box;
  for (let done = 0; done < (degrees + 360) % 360; done += 90) {
    result = { left: 1 - result.top - result.height, top: result.left, width: result.height, height: result.width };
  }
  return result;
}

export function enclosing(boxes: Box[]): Box {
  const left = Math.min(...boxes.map((box) => box.left));
  const top = Math.min(...boxes.map((box) => box.top));
  const right = Math.max(...boxes.map((box) => box.left + box.width));
  const bottom = Math.max(...boxes.map((box) => box.top + box.height));
  return { left, top, width: right - left, height: bottom - top };
}

export function contains(box: Box, left: number, top: number): boolean {
  return left >= box.left && left <= box.left + box.width && top >= box.top && top <= box.top + box.height;
}

export function asShares(rectangle: Box, page: Box): Box {
  return {
    left: (rectangle.left - page.left) / page.width,
    top: (rectangle.top - page.top) / page.height,
    width: rectangle.width / page.width,
    height: rectangle.height / page.height,
  };
}

/** The style that lays an element over the box, within its page. */
export function positioned(box: Box) {
  const percent = (share: number) => `${100 * share}%`;
  return { left: percent(box.left), top: percent(box.top), width: percent(box.width), height: percent(box.height) };
}

/** One rectangle for each run of neighbours on a line. They are given in pixels, and in reading order. */
export function joinedIntoLines(rectangles: Box[]): Box[] {
  const lines: Box[] = [];
  for (const rectangle of rectangles) {
    const line = lines.at(-1);
    if (line && continuesLine(line, rectangle)) lines[lines.length - 1] = enclosing([line, rectangle]);
    else lines.push(rectangle);
  }
  return lines;
}

function continuesLine(line: Box, next: Box): boolean {
  const overlap = Math.min(line.top + line.height, next.top + next.height) - Math.max(line.top, next.top);
  const gap = Math.max(next.left - line.left - line.width, line.left - next.left - next.width);
  const height = Math.min(line.height, next.height);
  // Text that runs up the page has tall rectangles, whose neighbours are other lines.
  const isUpright = line.height < 2 * line.width || next.height < 2 * next.width;
  return isUpright && overlap > height / 2 && gap < 2 * height;
}
