import { type Config, loadTerrain, type Terrain } from 'terrane';
import { HILLS } from './hills.js';

const terrain: Terrain = await loadTerrain(HILLS);
console.log(terrain.heightAt(12, 34, 0.5));

// @ts-expect-error: this would pass if the package's types had not been found.
export const wrong: string = terrain.heightAt(0, 0, 1);

export const typed: Config = { schema_version: 1, layers: [{ type: 'craters', min_diameter: 2 }] };
// @ts-expect-error: a layer takes only its own fields.
export const misspelt: Config = { schema_version: 1, layers: [{ type: 'craters', min_diamter: 2 }] };
