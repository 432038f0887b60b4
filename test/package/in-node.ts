import { loadTerrain, type Terrain } from 'terrane';
import { HILLS } from './hills.js';

const terrain: Terrain = await loadTerrain(HILLS);
console.log(terrain.heightAt(12, 34, 0.5));

// @ts-expect-error: this would pass if the package's types had not been found.
export const wrong: string = terrain.heightAt(0, 0, 1);
