/** A feature that a config or a catalogue places. */
export interface ManualEntry {
  readonly x: number;
  readonly y: number;
  readonly diameter: number;
  readonly age_gyr: number;
  readonly id: number;
  /** A catalogue may also give a boulder's height in metres, and the share of that which is buried. */
  readonly height?: number;
  readonly burial?: number;
}
