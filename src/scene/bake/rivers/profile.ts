/** How high each river runs: over the ground with its layers, and never higher than anywhere upstream. */
import { Cache } from '../../../core/cache.ts';
import type { Points } from '../../../core/math/points.ts';
import type { Sheet } from '../sheet.ts';
import type { Courses } from './course.ts';
import { smoothed } from './curves.ts';
import type { Reach } from './network.ts';

/** For each cell of a reach. */
export interface Profile {
  /** The height of the flood plain. */
  readonly floorsM: Float64Array;
  /** How far the ground stands above that, where a layer lies across the valley. */
  readonly cutsM: Float64Array;
  /** The sea's or a lake's level, which the water cannot fall below. */
  readonly stillM: Float64Array;
}

export type GroundAlong = (points: Points) => { groundM: Float64Array; stillM: Float64Array };

export class Profiles {
  private readonly known = new Cache<number, Profile>(({ floorsM }) => 3 * floorsM.byteLength);
  /** The floor at the lower end of each reach that has been followed. */
  private readonly endsM = new Map<Reach, number>();

  constructor(
    private readonly sheet: Sheet,
    private readonly courses: Courses,
    private readonly groundAlong: GroundAlong,
  ) {}

  of(reach: Reach): Profile {
    return this.known.remember(reach.index, () => {
      // Headwaters first, without recursion, as a river may have thousands of reaches.
      const upstream = new Set(reach.above.filter((each) => !this.endsM.has(each)));
      for (const each of upstream) for (const above of each.above) if (!this.endsM.has(above)) upstream.add(above);
      for (const each of [...upstream].reverse()) this.follow(each);
      return this.follow(reach);
    });
  }

  private follow(reach: Reach): Profile {
    const { columns, rows } = this.courses.cellsAlong(reach);
    const { groundM, stillM } = this.groundAlong(this.sheet.pointsAt(columns, rows));
    let lowestM = Math.min(...reach.above.map((above) => this.endsM.get(above) ?? Infinity));
    const lowsM = groundM.map((heightM, i) => {
      lowestM = Math.min(lowestM, Math.max(heightM, stillM[i]));
      return lowestM;
    });
    this.endsM.set(reach, lowestM);
    const cutsM = groundM.map((heightM, i) => Math.max(0, heightM - lowsM[i]));
    return { floorsM: smoothed(lowsM, 2), cutsM, stillM };
  }
}
