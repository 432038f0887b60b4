declare module 'delatin' {
  export default class Delatin<Data> {
    constructor(data: Data, width: number, height: number);
    readonly data: Data;
    readonly width: number;
    /** The column and row of each vertex, in the order they were added. */
    readonly coords: number[];
    readonly triangles: number[];
    /** The only reader of `data`. */
    heightAt(column: number, row: number): number;
    run(maxError: number): void;
  }
}
