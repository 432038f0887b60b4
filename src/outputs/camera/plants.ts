/** Plants as their stand-in models. Each species belongs to the tiles of one spacing, and is not drawn from farther off. */
import { composed, type Matrix, times, turnAbout, UP } from '../../core/math/rotation.ts';
import type { Model } from '../../formats/mesh/model.ts';
import { SCALE, SPECIES, speciesIn, YAW } from '../../layers/scatter/field.ts';
import { plantModel } from '../../layers/scatter/models.ts';
import type { Species } from '../../layers/scatter/species.ts';
import { linearOf } from '../../surface/light-levels.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { ID, MAP, X, Y } from '../../terrain/features/table.ts';
import { affine, type Box, inverted, mappedBox, padded, transposed } from './affine.ts';
import type { Keeper } from './solids.ts';
import { seenFrom } from './space.ts';
import { DETAIL_SHARE, type Tile } from './tile.ts';
import type { Branch } from './tree.ts';

/** A tile holds the species that are from this many spacings tall to twice as many. */
const LEAST_SAMPLES = 4;
/** No plant is more than this many times the size of its species. */
const MOST_SCALE = 2;

export class Plants {
  private readonly sources: FeatureSource[];
  private readonly shapes = new Map<Species, Branch & { model: Model }>();

  constructor(private readonly keeper: Keeper) {
    this.sources = keeper.surface.ground.features.filter(({ kind }) => kind === 'plants');
  }

  /** A box of a tile, with room for the plants of the finer tiles within it. */
  withRoom(box: Box, { spacingM }: Tile): Box {
    const finer = this.sources.flatMap(speciesIn).filter(({ heightM }) => heightM < LEAST_SAMPLES * spacingM);
    const most = (size: 'widthM' | 'heightM') => MOST_SCALE * Math.max(0, ...finer.map((species) => species[size]));
    return padded(box, most('widthM') / 2, 0, most('heightM'));
  }

  /** A tile's plants, in its space. */
  on(tile: Tile): Branch[] {
    const { space, surface } = this.keeper;
    const spacingM = DETAIL_SHARE * tile.spacingM;
    return this.sources.flatMap((source) => {
      const all = speciesIn(source);
      const isOwn = all.map(({ heightM }) => Math.floor(Math.log2(heightM / LEAST_SAMPLES / tile.spacingM)) === 0);
      if (!isOwn.includes(true)) return [];
      const table = source.near(tile.disc, spacingM);
      const { values, stride } = table;
      table.retain(
        (at) =>
          isOwn[values[at + SPECIES]] &&
          space.holds(tile.key, values[at + MAP], values[at + MAP + 1], values[at + MAP + 2]),
      );
      const groundsM = surface.ground.heightsAt({ x: table.column(X), y: table.column(Y) }, spacingM);
      return Array.from(groundsM).flatMap((groundM, row) =>
        Number.isNaN(groundM)
          ? []
          : this.stand(tile, all[values[row * stride + SPECIES]], values, row * stride, groundM),
      );
    });
  }

  private stand(tile: Tile, species: Species, values: Float64Array, at: number, groundM: number): Branch {
    const { space, tree } = this.keeper;
    const { model, box, reference } = this.shapeOf(species);
    const scale = values[at + SCALE];
    const station = space.stationAt([values[at + X], values[at + Y], groundM]);
    const foot = seenFrom(tile.station, station.origin);
    const turn = composed(turnAbout(UP, values[at + YAW]), composed(transposed(station.axes), tile.station.axes));
    const rows: Matrix = [times(turn[0], scale), times(turn[1], scale), times(turn[2], scale)];
    const outward = affine(rows, foot);
    const inward = inverted(outward);
    const owner = this.keeper.own({ plant: { id: values[at + ID], model, inward } }, tile);
    return { box: mappedBox(outward, box), reference: tree.instance(inward, reference, owner) };
  }

  private shapeOf(species: Species) {
    const known = this.shapes.get(species);
    if (known) return known;
    const model = plantModel(species, [linearOf(species.rgb[0]), linearOf(species.rgb[1]), linearOf(species.rgb[2])]);
    const shape = { model, ...this.keeper.tree.mesh(model) };
    this.shapes.set(species, shape);
    return shape;
  }
}
