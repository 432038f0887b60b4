/** A layer with the overlay on it, as one picture: for the ball to wear, or to save. */
import { imageLayer, type Layer, sheetLayer } from '../map/layers.ts';
import type { Sheet } from '../sheet/sheet.ts';

const OVERLAY_OPACITY = 0.8;

export const layersOf = (image: ImageBitmap, overlay: Sheet | null): Layer[] =>
  overlay ? [imageLayer(image), sheetLayer(overlay, OVERLAY_OPACITY)] : [imageLayer(image)];

/** A road is narrower than one of the globe's cells, so with an overlay the picture takes the painting's size. */
export function pictureOf(image: ImageBitmap, overlay: Sheet | null, mostPx: number): OffscreenCanvas {
  const source = overlay?.pixels ?? image;
  const scale = Math.min(Math.max(1, image.width / source.width), mostPx / source.width, mostPx / source.height);
  const [width, height] = [source.width, source.height].map((side) => Math.max(1, Math.round(side * scale)));
  const picture = new OffscreenCanvas(width, height);
  const context = picture.getContext('2d') as unknown as CanvasRenderingContext2D;
  for (const layer of layersOf(image, overlay)) layer(context, { x: 0, y: 0, scale, width, height });
  return picture;
}

export async function savePng(picture: OffscreenCanvas, name: string): Promise<void> {
  const href = URL.createObjectURL(await picture.convertToBlob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
