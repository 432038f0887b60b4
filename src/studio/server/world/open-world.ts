import { randomUUID } from 'node:crypto';
import { basename, dirname } from 'node:path';
import type { LiveWorld } from '../../../commands/painted/live-world.ts';
import { type LoadedWorld, loadWorld } from '../../../commands/painted/load.ts';
import { JsonDocument } from '../../../core/input/document.ts';
import type { FieldPath } from '../../../core/input/errors.ts';
import { refuse } from '../../../core/input/errors.ts';
import { setValue, valueAt } from '../../../core/input/json-patch.ts';
import { checkOverlaySize } from '../../../painting/picture/marks.ts';
import { pathFrom } from '../../../runtime/disk.ts';
import { MANIFEST_FILES, type SheetName, type WorldState } from '../../shared/world-messages.ts';
import { ConfigFiles } from '../config-files.ts';
import { OpenDocument } from '../documents.ts';
import type { Keepsake, Keepsakes } from '../keepsakes.ts';
import type { Unsaved } from '../mounted.ts';
import { OpenSheet } from './open-sheet.ts';

interface Part {
  readonly path: string | null;
  readonly isUnsaved: boolean;
  readonly isChangedOnDisk: boolean;
  readonly keepsake: Keepsake;
}

/** A painted world as it is on screen: its files, with whatever has been changed since they were read. */
export class OpenWorld {
  private constructor(
    readonly manifest: OpenDocument,
    readonly legend: OpenDocument,
    readonly overlayLegend: OpenDocument | null,
    readonly sheets: Record<SheetName, OpenSheet>,
    readonly heightmap: LiveWorld['heightmap'],
  ) {}

  /** Reads a world from disk, and takes over the unsaved parts of `earlier` that `keeps` accepts. */
  static async open(
    path: string,
    keepsakes: Keepsakes,
    earlier?: OpenWorld,
    keeps: (part: Part) => boolean = () => true,
  ): Promise<OpenWorld> {
    const kept = <Each extends Part>(part?: Each | null) => (part?.isUnsaved && keeps(part) ? part : undefined);
    const { settings, readSheets } = loadWorld(path);
    const { legend, overlay_legend: overlayLegend } = settings.manifest.planet;
    if (!legend) refuse(['planet', 'legend'], 'missing; the studio paints a world that has a painting and a legend');
    const named = (typed: string, before?: OpenDocument | null) => {
      const file = pathFrom(dirname(path), typed);
      return (before?.path === file && kept(before)) || new OpenDocument(file, keepsakes);
    };
    const { painting, overlay, heightmap } = await readSheets();
    for (const part of earlier?.parts ?? []) if (!keeps(part)) part.keepsake.forget();
    const keepsakeOf = (name: SheetName) => keepsakes.of(path, `${name} ${painting.width} ${painting.height}`);
    const sheets = {
      painting: kept(earlier?.sheets.painting) ?? new OpenSheet(painting, painting, false, keepsakeOf('painting')),
      overlay:
        kept(earlier?.sheets.overlay) ?? new OpenSheet(overlay ?? painting, overlay, true, keepsakeOf('overlay')),
    };
    checkOverlaySize({ ...sheets.overlay.pixels, name: sheets.overlay.path ?? 'the overlay' }, sheets.painting.pixels);
    return new OpenWorld(
      kept(earlier?.manifest) ?? new OpenDocument(path, keepsakes),
      named(legend, earlier?.legend),
      overlayLegend ? named(overlayLegend, earlier?.overlayLegend) : null,
      sheets,
      heightmap ? { ...heightmap, fingerprint: randomUUID() } : null,
    );
  }

  get folder(): string {
    return dirname(this.manifest.path);
  }

  get documents(): OpenDocument[] {
    return [this.legend, this.overlayLegend ?? [], this.manifest].flat();
  }

  get parts(): Part[] {
    return [...Object.values(this.sheets), ...this.documents];
  }

  get unsaved(): Unsaved[] {
    return this.parts
      .filter(({ isUnsaved }) => isUnsaved)
      .map(({ path, keepsake }) => ({ name: basename(path ?? 'the overlay'), isKept: !keepsake.isBehind }));
  }

  /** A document as edited, but naming the files that it named on disk: no request can choose which are read or written. */
  textOf(document: OpenDocument): string {
    const fields: FieldPath[] = document === this.manifest ? MANIFEST_FILES : [['image']];
    return fields.reduce((text, path) => setValue(text, path, valueAt(document.savedText, path)), document.text);
  }

  /** The settings as edited. It refuses any that are not valid. */
  load(): LoadedWorld {
    const loaded = loadWorld(this.manifest.path, {}, (file) => {
      const document = this.documents.find(({ path }) => path === file.name);
      return document ? new JsonDocument(file.name, this.textOf(document)) : JsonDocument.read(file);
    });
    loaded.refuseUnread();
    loaded.locating(() => new ConfigFiles(this.manifest).checkInputs(this.textOf(this.manifest)));
    return loaded;
  }

  /** It shares the sheets' pixels, unless the overlay's words are to be changed by `recolour`. */
  live(recolour?: (word: number) => number) {
    const [{ painting, overlay }, { settings, locating }] = [this.sheets, this.load()];
    const world: LiveWorld = {
      settings,
      heightmap: this.heightmap,
      painting: painting.picture('the painting'),
      overlay: overlay.pixels.isBlank ? null : overlay.picture('the overlay', recolour),
    };
    return { world, locating };
  }

  get state(): WorldState {
    const { painting, overlay } = this.sheets;
    return {
      width: painting.pixels.width,
      height: painting.pixels.height,
      manifest: this.manifest.state,
      legend: this.legend.state,
      overlayLegend: this.overlayLegend?.state ?? null,
      saved: { painting: painting.savedFingerprint, overlay: overlay.savedFingerprint },
    };
  }
}
