import { createTerrain } from 'terrane';
import { HILLS } from './hills.js';

const terrain = await createTerrain(HILLS);
const output = document.createElement('output');
output.textContent = String(terrain.heightAt(12, 34, 0.5));
document.body.append(output);
