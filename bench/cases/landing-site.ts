import { existsSync } from 'node:fs';
import { loadTerrain } from '../../src/index.ts';
import { bestSeconds, paceFactor, report, reportCommand, scratchFolder } from '../measure.ts';

const CONFIG = 'bench/configs/landing-site.json';
const POINTS = 100_000;

if (existsSync('../shared/data/dem/moon_south_pole_lola_5m.tif')) {
  reportCommand('landing-site.json', [CONFIG, '--output-dir', scratchFolder()], { seconds: 3, megabytes: 500 });

  // A winding track with a point every 2 cm, as a rover at 2 m/s makes at 100 Hz. Each run is on ground not yet seen.
  const terrain = await loadTerrain(CONFIG);
  let lane = 0;
  const drive = () => {
    const y = -91_800 - 300 * lane++;
    for (let i = 0; i < POINTS; i++) terrain.heightAt(126_510 + 0.0195 * i, y + 40 * Math.sin(i * 1.5e-4), 0.5);
  };
  const rate = POINTS / bestSeconds(drive, 5);
  report('lone points along a track, here', rate, 'a second');
  report('lone points along a track, at the reference pace', rate / paceFactor(), 'a second', { atLeast: 500_000 });
} else {
  console.log('  skipped: it needs the LOLA DEM in ../shared/data');
}
