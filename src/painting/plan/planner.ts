import type { LandGrid } from '../../processes/land.ts';
import { doAlone, type Steps } from '../../processes/process.ts';
import { type Fabric, fabricSettings, sampleFabric } from '../geology/fabric.ts';
import { type Fault, placeFaults } from '../geology/faults.ts';
import { type Heightmap, withCoastOf } from '../heightmap.ts';
import { type Tally, tallyMarks } from '../overlay/pieces.ts';
import type { ClassRaster } from '../picture/class-raster.ts';
import { readMarks } from '../picture/marks.ts';
import { inksOf, type MatchReport, readPainting } from '../picture/painting.ts';
import type { Picture } from '../picture/picture.ts';
import type { SeamReport } from '../picture/seam.ts';
import { resolveManifest } from '../settings/manifest.ts';
import { leastPxOf } from '../settings/overlay-legend.ts';
import type { ResolvedSettings, WorldSettings } from '../settings/world.ts';
import { geologyGrid, gridAcross } from '../shape/grid.ts';
import { shapeWorld, type WorldShape } from '../shape/shape.ts';

/** The two paintings. One that has been painted on must be given as a new object. */
export interface Sheets {
  readonly painting: Picture;
  readonly overlay: Picture | null;
  readonly heightmap?: Heightmap | null;
}

/** All that is settled before anything is solved. It is plain data, and passes to a worker without copying. */
export interface Plan extends ResolvedSettings {
  /** Whether the manifest states `elevation_range_m`. If not, a bake may widen it. */
  readonly isRangeFixed: boolean;
  readonly paintingHash: string;
  readonly match: MatchReport;
  readonly seam: SeamReport;
  /** Whether the painting looks like a heightmap, and the legend has a class for its greys. */
  readonly isGreyRelief: boolean;
  /** The classes as painted, before the coasts were roughened. */
  readonly painted: ClassRaster;
  /** For each pixel, its mark's place in the overlay legend counted from 1, or 0 for none. Null with no sheet. */
  readonly marks: Uint8Array | null;
  /** 1 for each pixel of the overlay that is painted and yet no mark. Null if there is none. */
  readonly strays: Uint8Array | null;
  /** For each mark of the overlay legend. */
  readonly markTallies: readonly Tally[];
  /** Opaque pixels of the overlay that are near no mark. */
  readonly overlayDroppedPx: number;
  readonly shape: WorldShape;
  readonly heightmap: Heightmap | null;
  readonly grid: LandGrid;
  readonly faults: readonly Fault[];
  /** Whether the painting's stages were taken from the last plan. */
  readonly reusedShape: boolean;
}

/** The last result of a stage, kept for as long as it is asked for with the same objects and equal settings. */
class Stage<Result> {
  private last: { objects: unknown[]; settings: string; result: Result } | undefined;

  get(objects: unknown[], settings: unknown, compute: () => Result): Result {
    return this.held(objects, settings) ?? this.keep(objects, settings, compute());
  }

  held(objects: unknown[], settings: unknown): Result | undefined {
    const { last } = this;
    const isSame =
      last?.settings === JSON.stringify(settings) && objects.every((object, index) => object === last.objects[index]);
    return isSame ? last.result : undefined;
  }

  keep(objects: unknown[], settings: unknown, result: Result): Result {
    this.last = { objects, settings: JSON.stringify(settings), result };
    return result;
  }
}

/** Plans a world, and plans it again by redoing only the stages that a change reaches. A class's numbers reach none. */
export class Planner {
  private readonly hash = new Stage<string>();
  private readonly painting = new Stage<ReturnType<typeof readPainting>>();
  private readonly marks = new Stage<ReturnType<typeof readMarks> | null>();
  private readonly tallies = new Stage<Tally[]>();
  private readonly shape = new Stage<WorldShape>();
  private readonly fabric = new Stage<Fabric>();

  constructor(private readonly hashOf: (painting: Picture) => string) {}

  /** The only stages that look at the sheets' pixels. */
  read({ manifest: { planet }, legend, overlayLegend }: WorldSettings, sheets: Sheets) {
    const { painting: picture, overlay, heightmap = null } = sheets;
    const inks = inksOf(legend);
    const edges = { wrapsX: planet.shape !== 'flat', needsSea: planet.shape !== 'flat' && !heightmap };
    const painting = this.painting.get([picture, heightmap], [inks, legend.warn_distance, edges], () => {
      const read = readPainting(picture, inks, legend.warn_distance, edges);
      return heightmap ? withCoastOf(heightmap, read, legend) : read;
    });
    const markColours = [overlayLegend?.match_distance, overlayLegend?.marks.map(({ rgb }) => rgb)];
    const marks = this.marks.get([overlay, picture], markColours, () =>
      overlay && overlayLegend ? readMarks(overlay, overlayLegend, picture) : null,
    );
    return { inks, painting, marks, paintingHash: this.hash.get([picture], null, () => this.hashOf(picture)) };
  }

  plan(settings: WorldSettings, sheets: Sheets): Plan {
    return doAlone(this.planning(settings, sheets));
  }

  /** The same, in steps that threads can share. */
  *planning(settings: WorldSettings, sheets: Sheets): Steps<Plan> {
    const { painting: picture, heightmap = null } = sheets;
    const { legend, overlayLegend } = settings;
    const typed = settings.manifest;
    const circumference_km = typed.planet.circumference_km || (heightmap?.extentM?.width ?? 0) / 1000;
    const isInMetres =
      typed.planet.shape === 'flat' || heightmap !== null || legend.classes.some(({ peak_m }) => peak_m !== null);
    const manifest = resolveManifest(
      { ...typed, planet: { ...typed.planet, circumference_km } },
      picture.width,
      isInMetres,
    );
    const { seed, planet } = manifest;
    const { inks, painting, marks, paintingHash } = this.read(settings, sheets);
    const grid = geologyGrid(planet, picture);
    const { width, height, classes } = painting;
    const leastPx = overlayLegend?.marks.map((mark) => leastPxOf(mark, overlayLegend)) ?? [];
    const markTallies = this.tallies.get([marks], leastPx, () => tallyMarks(overlayLegend, marks, painting));

    const scales = [null, ...(overlayLegend?.marks.map((mark) => mark.coast_jitter) ?? [])];
    // Only these reach the shape, so no other mark can change a height, or cost a new shape.
    const shoreMarks = marks?.hashes.flatMap((hash, at) =>
      hash && scales[at + 1] !== null ? [hash, scales[at + 1]] : [],
    );
    const shaping = {
      form: planet.shape,
      lakes: legend.classes.flatMap(({ lake }, index) => (lake ? index : [])),
      jitter: {
        seed,
        amplitudePx: planet.coast_jitter_px,
        cellPx: Math.max(1, width / grid.width),
        wavelengthPx: planet.coast_jitter_wavelength_px,
        octaves: planet.coast_jitter_octaves,
        gain: planet.coast_jitter_gain,
      },
      pixelM: (planet.circumference_km * 1000) / picture.width,
      marginM: planet.margin_km * 1000,
      minLandmassM2: planet.min_landmass_km2 * 1e6,
    };
    const key = [shaping, shoreMarks ?? []];
    const reused = this.shape.held([painting], key);
    const ruling = marks && shoreMarks?.length ? { marks: marks.marks, scales } : null;
    const shape = reused ?? this.shape.keep([painting], key, yield* shapeWorld(painting, inks, shaping, ruling));
    return {
      ...settings,
      manifest,
      isRangeFixed: settings.manifest.planet.elevation_range_m !== undefined,
      paintingHash,
      match: painting.match,
      seam: painting.seam,
      isGreyRelief: painting.isGreyRelief,
      painted: { width, height, classes },
      marks: marks?.marks ?? null,
      strays: marks?.strays ?? null,
      markTallies,
      overlayDroppedPx: marks?.droppedPx ?? 0,
      shape,
      heightmap,
      grid,
      faults: placeFaults(shape, legend, manifest),
      reusedShape: reused !== undefined,
    };
  }

  /** The fabric under each pixel of a map of the whole planet. */
  mapFabric({ shape, manifest }: Plan, width: number): Fabric {
    const settings = fabricSettings(manifest);
    return this.fabric.get([shape], [settings, width], () => {
      const lattice = gridAcross(width, shape.width * shape.pixelM, shape);
      return sampleFabric(shape, settings, lattice, { column: 0, row: 0, width, height: lattice.height });
    });
  }
}
