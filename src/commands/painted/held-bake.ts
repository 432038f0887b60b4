/** A coarse bake whose files stay in memory, so that a scene opens it as it would any other. */
import type { OutputFile } from '../../core/input/files.ts';
import { sharedArray } from '../../core/shared-array.ts';
import { GeoTiffWriter } from '../../formats/geotiff/write.ts';
import { type TiffField, tiffLayout, tiffTiles } from '../../painting/bake/heights.ts';
import { bakeMeta } from '../../painting/bake/meta.ts';
import { previewPlanet, sinkSea } from '../../painting/bake/preview.ts';
import * as names from '../../painting/bake/record.ts';
import { featureCollection } from '../../painting/bake/rivers.ts';
import type { SketchedPlan } from '../../painting/sketch/sketch.ts';

class HeldFile implements OutputFile {
  size = 0;
  private readonly writes: [number, Uint8Array][] = [];

  append(data: Uint8Array | string): this {
    this.patch(this.size, typeof data === 'string' ? new TextEncoder().encode(data) : data);
    return this;
  }

  patch(offset: number, bytes: Uint8Array): void {
    this.writes.push([offset, bytes]);
    this.size = Math.max(this.size, offset + bytes.length);
  }

  /** Shared, so that they pass between threads for nothing. */
  get bytes(): Uint8Array {
    const all = sharedArray(Uint8Array, this.size);
    for (const [offset, bytes] of this.writes) all.set(bytes, offset);
    return all;
  }
}

/** A smaller stream would be too narrow to see, and yet take the longest to wind across such large cells. */
const LEAST_RIVER_CELLS = 400;

/** Each file's bytes, by its name. */
export async function heldBake(plan: SketchedPlan, hasCoast: boolean): Promise<Record<string, Uint8Array>> {
  const { planet, method, regions: solved } = await previewPlanet(plan, hasCoast);
  if (!hasCoast) sinkSea(planet, plan.shape.land);
  const tiff = async (field: TiffField) => {
    const [file, layout] = [new HeldFile(), tiffLayout(planet.grid, field)];
    const writer = new GeoTiffWriter(file, layout);
    for (let row = 0, index = 0; row * layout.tileSize < layout.grid.height; row++) {
      for (const tile of await tiffTiles({ planet, land: plan.shape.land, field, row })) writer.add(index++, 0, tile);
    }
    writer.finish();
    return file.bytes;
  };
  const meta = bakeMeta(plan, method, {
    solved,
    cancelled: false,
    coast: null,
    extent: null,
    rampTopM: null,
    maps: [],
  });
  const leastKm2 = (LEAST_RIVER_CELLS * planet.grid.cellM ** 2) / 1e6;
  const rivers = solved
    .flatMap((each) => each.rivers)
    .filter((reach) => JSON.parse(reach).properties.area_km2 >= leastKm2);
  return {
    [names.META_FILE]: new HeldFile().append(JSON.stringify(meta)).bytes,
    [names.RIVER_FILE]: new HeldFile().append(featureCollection(rivers)).bytes,
    [names.HEIGHT_FILE]: await tiff('height'),
    [names.CLASS_FILE]: await tiff('classes'),
    [names.WATER_FILE]: await tiff('water'),
    [names.SEDIMENT_FILE]: await tiff('sediment'),
  };
}
