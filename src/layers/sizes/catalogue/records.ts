import type { Place } from '../../../core/input/errors.ts';
import { type Columns, columnsAt, type Wanted } from './columns.ts';
import type { CatalogueRows } from './rows.ts';

/** Turns objects into rows. Each may have keys of its own. */
export class RecordReader {
  private readonly layouts = new Map<string, Columns>();

  constructor(
    readonly rows: CatalogueRows,
    private readonly wanted: Wanted,
    private readonly placeOf: (index: number) => Place,
    private readonly hasShapes: boolean,
  ) {}

  /** Returns where its row is. */
  add(record: object | null | undefined, index: number): number {
    const { layouts, wanted, hasShapes } = this;
    const names = Object.keys(record ?? {}).map((name) => (name.startsWith('_') ? '' : name));
    const layout = names.join();
    const columns = layouts.get(layout) ?? columnsAt(() => this.placeOf(index), names, wanted, { hasShapes });
    layouts.set(layout, columns);
    return this.rows.add(Object.values(record ?? {}), columns, index);
  }
}
