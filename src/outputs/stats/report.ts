/** What came out of a config, beside what it asked for. */

import { formatPath } from '../../core/input/errors.ts';
import type { LayerOrigin } from '../../terrain/layer.ts';
import type { GridCoverage } from '../chart.ts';
import type { Hazards } from '../hazard/hazards.ts';
import { addTally, Census, type CensusReport, emptyTally, type Tally } from './census.ts';
import { addSums, emptySums, type ReliefReport, type ReliefSums, reliefParts, reliefReport } from './relief.ts';
import { type SafeAreas, safeParts } from './safety.ts';
import { rounded } from './sampling.ts';
import { type Octave, spectrumParts } from './spectrum.ts';

export interface Statistics extends ReliefReport {
  grid: { width: number; height: number; spacing_m: number; area_m2: number };
  spectrum: Octave[];
  /** One for each layer that places any, by its index in its list and its whole path. */
  features: ({ layer: number; path: string; type: string; kind: string } & CensusReport)[];
  /** One for each hazard output. The share is of the footprints that have data, by area. */
  hazards: { path: string; footprint_m: number; safe_share: number | null }[];
}

export type StatisticsPart =
  | { relief: ReliefSums }
  | { octave: Octave | undefined }
  | { census: number; tally: Tally }
  | { hazard: number; areas: SafeAreas };

const namesOf = ({ path, type }: LayerOrigin) => ({ layer: Number(path.at(-1)), path: formatPath(path), type });

/** Cut into parts as an output is: every thread makes the same plan, and one adds the results up in order. */
export class StatisticsPlan {
  readonly parts: (() => StatisticsPart)[];
  private readonly censuses: { layer: number; census: Census }[];

  constructor(
    private readonly coverage: GridCoverage,
    private readonly hazards: readonly Hazards[] = [],
  ) {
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
      ...hazards.flatMap((each, hazard) => safeParts(each).map((part) => () => ({ hazard, areas: part() }))),
    ];
  }

  async report(parts: AsyncIterable<StatisticsPart>): Promise<Statistics> {
    const { grid, ground, window, spacingM } = this.coverage;
    const relief = emptySums();
    const spectrum: Octave[] = [];
    const tallies = this.censuses.map(emptyTally);
    const areas = this.hazards.map(() => ({ safe: 0, known: 0 }));
    for await (const part of parts) {
      if ('relief' in part) addSums(relief, part.relief);
      else if ('tally' in part) addTally(tallies[part.census], part.tally);
      else if ('areas' in part)
        for (const key of ['safe', 'known'] as const) areas[part.hazard][key] += part.areas[key];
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
      hazards: this.hazards.map(({ config }, index) => ({
        path: config.path,
        footprint_m: config.footprint,
        safe_share: areas[index].known > 0 ? rounded(areas[index].safe / areas[index].known) : null,
      })),
    };
  }
}
