import { useEffect, useState } from 'preact/hooks';
import type { ShownMap } from '../../../shared/world-messages.ts';
import { imageAt } from '../../api.ts';
import { sayFault } from '../../ui/status.tsx';
import type { Sheet } from '../sheet/sheet.ts';
import type { Placing } from '../sheet/tiles.ts';

export type Layer = (context: CanvasRenderingContext2D, placing: Placing) => void;

/** The component that makes it is rendered again whenever the sheet changes. */
export function sheetLayer(sheet: Sheet, opacity = 1): Layer {
  void sheet.fingerprint.value;
  return (context, placing) => {
    context.globalAlpha = opacity;
    if (!sheet.pixels.isBlank) sheet.tiles.draw(context, placing);
    context.globalAlpha = 1;
  };
}

export const imageLayer =
  (image: ImageBitmap): Layer =>
  (context, { x, y, width, height }) => {
    context.imageSmoothingEnabled = true;
    context.imageSmoothingQuality = width < image.width / 2 ? 'medium' : 'low';
    context.drawImage(
      image,
      Math.round(x),
      Math.round(y),
      Math.round(x + width) - Math.round(x),
      Math.round(y + height) - Math.round(y),
    );
    context.imageSmoothingQuality = 'low';
  };

/** The picture at an address. The last one stays until the next has arrived, so that nothing flickers. */
export function useImage(url: string | undefined): { url: string; image: ImageBitmap } | null {
  const [loaded, setLoaded] = useState<{ url: string; image: ImageBitmap } | null>(null);
  useEffect(() => {
    let isWanted = true;
    if (url) imageAt(url).then((image) => isWanted && setLoaded({ url, image }), sayFault);
    else setLoaded(null);
    return () => {
      isWanted = false;
    };
  }, [url]);
  return url ? loaded : null;
}

/** Only an earlier drawing of the same map may stand in while this one is on its way. */
export function useMap(map: ShownMap | null | undefined): ReturnType<typeof useImage> {
  const loaded = useImage(map?.url);
  return loaded?.url.split('?')[0] === map?.url.split('?')[0] ? loaded : null;
}
