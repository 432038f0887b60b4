/** A manifest, and the other JSON files that it names. */
import { JsonDocument } from '../../core/input/document.ts';
import { rewriteRefusal, within } from '../../core/input/errors.ts';
import type { Files } from '../../core/input/files.ts';
import { checkLayerClasses } from './detail-layers.ts';
import { parseLegend } from './legend.ts';
import { parseManifest } from './manifest.ts';
import { parseOverlayLegend } from './overlay-legend.ts';
import { parsePalette } from './palette.ts';
import type { WorldSettings } from './world.ts';

export interface TypedWorld {
  readonly settings: WorldSettings;
  readonly documents: { manifest: JsonDocument; legend: JsonDocument; overlayLegend?: JsonDocument };
  /** Runs work that may refuse a field of the manifest or of the legend, and adds that file's name and line. */
  locating<Result>(work: () => Result): Result;
}

/** For a heightmap that comes with no painting. */
const HEIGHTMAP_LEGEND = {
  classes: [
    { name: 'sea', rgb: [70, 140, 190], sea: true },
    { name: 'land', rgb: [150, 200, 105] },
  ],
};

/** `files` start in the manifest's folder. `read` may put a document that is being edited in place of its file. */
export function readWorld(document: JsonDocument, files: Files, read = JsonDocument.read): TypedWorld {
  const manifest = document.locating(() => parseManifest(document.value));
  const { planet } = manifest;
  const readNamed = <Value>(key: string, typed: string, parse: (value: unknown) => Value) => {
    const named = read(document.locating(() => within(['planet', key], () => files.open(typed))));
    return { document: named, value: named.locating(() => parse(named.value)) };
  };
  const legend = planet.legend
    ? readNamed('legend', planet.legend, (value) => parseLegend(value, planet))
    : { document, value: parseLegend(HEIGHTMAP_LEGEND, planet) };
  document.locating(() => checkLayerClasses(manifest.pipeline.detail.layers, legend.value));
  const overlayLegend = planet.overlay_legend
    ? readNamed('overlay_legend', planet.overlay_legend, (value) => parseOverlayLegend(value, legend.value))
    : undefined;
  const palette = planet.palette ? readNamed('palette', planet.palette, parsePalette).value : parsePalette({});
  return {
    settings: { manifest, legend: legend.value, overlayLegend: overlayLegend?.value ?? null, palette },
    documents: { manifest: document, legend: legend.document, overlayLegend: overlayLegend?.document },
    locating: (work) =>
      rewriteRefusal(work, (error) => {
        if (!error.place.path) return error;
        return (error.place.path[0] === 'classes' ? legend.document : document).located(error);
      }),
  };
}
