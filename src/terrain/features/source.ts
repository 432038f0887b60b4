import type { Window } from '../../core/geometry/grid.ts';
import { formatNumber, refuse } from '../../core/input/errors.ts';
import type { Body, Disc } from '../bodies/body.ts';
import type { Fade } from '../fade.ts';
import type { Catalogue } from './catalogue.ts';
import { discWithSides } from './sides.ts';
import { DIAMETER, FeatureTable, X, Y } from './table.ts';

export type FeatureValue = number | boolean | string | null;

/** Answers "what lies here" for one kind of feature of one layer. */
export interface FeatureSource {
  /** The plural, such as "craters". */
  readonly kind: string;
  /** If this source holds only some of another's features, that one. */
  readonly whole?: FeatureSource;
  /** Its manual features that a spacing is too coarse for, and that `near` therefore leaves out. */
  readonly tooSmall?: FeatureSource;
  /** A new table of every feature that changes the heights in the disc at this spacing, and perhaps a few more. */
  near(disc: Disc, spacingM: number): FeatureTable;
  /** How far from its centre a feature changes the heights. */
  reachM(table: FeatureTable, at: number): number;
  expectedCount(window: Window, spacingM: number): number;
  /** With the next two, statistics can count each size over an area that suits it, and say what was asked for. */
  readonly fade?: Fade;
  widerThan?(aboveM: number, disc: Disc, reachPerDiameter: number): FeatureTable;
  /** How many wider than a diameter are to be generated in a window, before any are dropped for spacing. */
  requestedAbove?(window: Window, aboveM: number): number;
  /** Fills any columns that only `record` reads, and that depend on the spacing. */
  survey?(table: FeatureTable, spacingM: number): void;
  /** A feature as lists give it, by column name. */
  record(table: FeatureTable, at: number): Record<string, FeatureValue>;
}

/** The `tooSmall` of a source that holds this catalogue. */
export function tooSmallIn(
  manual: Catalogue,
  source: FeatureSource & { fade: Fade; reachPerDiameter: number },
  body: Body,
): FeatureSource {
  const within = (disc: Disc, spacingM: number, reachPerDiameter: number) => {
    const found = new FeatureTable(manual.all.stride);
    const cutoffM = source.fade.cutoffM(spacingM);
    if (manual.smallestM <= cutoffM) manual.search({ disc, aboveM: 0, reachPerDiameter }, found);
    return found.retain((at) => found.values[at + DIAMETER] <= cutoffM);
  };
  return {
    kind: source.kind,
    near: (disc, spacingM) => within(disc, spacingM, source.reachPerDiameter),
    expectedCount: (window, spacingM) => within(body.discAround(window), spacingM, 0).count,
    reachM: (table, at) => source.reachM(table, at),
    survey: (table, spacingM) => source.survey?.(table, spacingM),
    record: (table, at) => source.record(table, at),
  };
}

const MAX_FEATURES = 5e7;

export function checkFeatureCount(kind: string, expected: number): void {
  if (expected <= MAX_FEATURES) return;
  const many = Number.isFinite(expected) ? `about ${formatNumber(Math.round(expected))}` : 'countless';
  const counts = `${many} ${kind}, over the limit of ${formatNumber(MAX_FEATURES)}`;
  refuse([], `this would take ${counts}; raise min_diameter or the spacing, or cover a smaller region`);
}

/** Features in one piece of a list: enough to be worth a task, few enough to hold as text. */
const PER_PIECE = 8000;

/** The features that reach into a window, in pieces that can be worked on apart. Each falls in exactly one. */
export class FeatureListing {
  readonly expectedCount: number;
  readonly pieceCount: number;
  private readonly columns: number;
  private readonly rows: number;

  constructor(
    private readonly body: Body,
    private readonly sources: readonly FeatureSource[],
    private readonly window: Window,
    private readonly spacingM: number,
    perPiece = PER_PIECE,
  ) {
    this.expectedCount = sources.reduce((sum, source) => sum + source.expectedCount(window, spacingM), 0);
    checkFeatureCount(sources[0]?.kind, this.expectedCount);
    const pieces = Math.max(1, Math.ceil(this.expectedCount / perPiece));
    const aspect = (window.maxX - window.minX) / (window.maxY - window.minY) || 1;
    this.columns = Math.min(pieces, Math.ceil(Math.sqrt(pieces * aspect)));
    this.rows = Math.ceil(pieces / this.columns);
    this.pieceCount = this.columns * this.rows;
  }

  /** `surveyedAtM` is the spacing of the ground that they are said to lie on. */
  *piece(index: number, surveyedAtM = this.spacingM): Generator<Record<string, FeatureValue>> {
    for (const source of this.sources) {
      const table = this.rowsOf(source, index);
      source.survey?.(table, surveyedAtM);
      for (let at = 0; at < table.end; at += table.stride) yield source.record(table, at);
    }
  }

  count(): number {
    let count = 0;
    for (let index = 0; index < this.pieceCount; index++)
      for (const source of this.sources) count += this.rowsOf(source, index).count;
    return count;
  }

  /** A feature belongs to the piece that holds the window's nearest point to it. */
  rowsOf(source: FeatureSource, index: number): FeatureTable {
    const { body, window, columns, rows } = this;
    const [column, row] = [index % columns, Math.floor(index / columns)];
    const [width, height] = [(window.maxX - window.minX) / columns, (window.maxY - window.minY) / rows];
    const [minX, maxY] = [window.minX + column * width, window.maxY - row * height];
    const table = source.near(
      discWithSides(body, { minX, maxX: minX + width, minY: maxY - height, maxY }, true),
      this.spacingM,
    );
    const nearest = new Float64Array(2);
    return table.retain((at) => {
      const x = table.values[at + X];
      const y = table.values[at + Y];
      body.nearestIn(window, x, y, nearest);
      if (Math.min(columns - 1, Math.floor((nearest[0] - window.minX) / width) || 0) !== column) return false;
      if (Math.min(rows - 1, Math.floor((window.maxY - nearest[1]) / height) || 0) !== row) return false;
      if (nearest[0] === x && nearest[1] === y) return true;
      return body.distanceM(x, y, nearest[0], nearest[1]) <= source.reachM(table, at);
    });
  }
}
