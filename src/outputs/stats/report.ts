/** What came out of a config, beside what it asked for. */

import { formatPath } from '../../core/input/errors.ts';
import type { LayerOrigin } from '../../terrain/layer.ts';
import { addTally, Census, type CensusReport, emptyTally, type Tally } from './census.ts';
import {
  addSums,
  emptySums,
  type GridCoverage,
  type ReliefReport,
  type ReliefSums,
  reliefParts,
  reliefReport,
} from './relief.ts';
import { type Octave, spectrumParts } from './spectrum.ts';

export interface Statistics extends ReliefReport {
  grid: { width: number; height: number; spacing_m: number; area_m2: number };
  spectrum: Octave[];
  /** One for each layer that places any, by its index in its list and its whole path. */
  features: ({ layer: number; path: string; type: string; kind: string } & CensusReport)[];
}

export type StatisticsPart = { relief: ReliefSums } | { octave: Octave | undefined } | { census: number; tally: Tally };

const namesOf = ({ path, type }: LayerOrigin) => ({ layer: Number(path.at(-1)), path: formatPath(path), type });

/** Cut into parts as an output is: every thread makes the same plan, and one adds the results up in order. */
export class StatisticsPlan {
  readonly parts: (() => StatisticsPart)[];
  private readonly censuses: { layer: number; census: Census }[];

  constructor(private readonly coverage: GridCoverage) {
    this.censuses = coverage.ground.layers.flatMap(({ features = [] }, layer) =>
      features
        .filter(({ kind }) => kind !== 'plants')
        .map((source) => ({ layer, census: new Census(source, coverage) })),
    );
    this.parts = [
      ...reliefParts(coverage).map((part) => () => ({ relief: part() })),
      ...spectrumParts(coverage).map((part) => () => ({ octave: part() })),
      ...this.censuses.flatMap(({ census }, index) =>
        census.parts.map((part) => () => ({ census: index, tally: part() })),
      ),
    ];
  }

  async report(parts: AsyncIterable<StatisticsPart>): Promise<Statistics> {
    const { grid, ground, window, spacingM } = this.coverage;
    const relief = emptySums();
    const spectrum: Octave[] = [];
    const tallies = this.censuses.map(emptyTally);
    for await (const part of parts) {
      if ('relief' in part) addSums(relief, part.relief);
      else if ('tally' in part) addTally(tallies[part.census], part.tally);
      else if (part.octave) spectrum.push(part.octave);
    }
    return {
      grid: { width: grid.width, height: grid.height, spacing_m: spacingM, area_m2: ground.body.areaM2(window) },
      ...reliefReport(relief),
      spectrum,
      features: this.censuses.map(({ layer, census }, index) => ({
        ...namesOf(ground.originOf(layer)),
        kind: census.source.kind,
        ...census.report(tallies[index]),
      })),
    };
  }
}
