import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { shared, testWith } from '../../test/support/outside.ts';
import { MOON, projectOf } from '../../test/support/sites.ts';
import { parseTime } from '../core/input/time.ts';
import { towardSun } from './lighting.ts';
import { Sky, sightingFrom, stationAt, sunAt } from './sky.ts';

const BODIES = { moon: MOON, mars: { type: 'sphere', radius: 3_396_190 } };

function degreesApart(sighting, azimuthDegrees, elevationDegrees) {
  const other = towardSun({ azimuthDegrees, elevationDegrees });
  return (Math.hypot(...towardSun(sighting).map((part, axis) => part - other[axis])) * 180) / Math.PI;
}

testWith('shared')('the Sun and the Earth stand where SPICE and the published tables put them', async () => {
  const { cases } = JSON.parse(readFileSync(shared('reference/sun.json'), 'utf8'));
  for (const { name, body: planet, target, utc, lat, lon, azimuth, elevation, tolerance } of cases) {
    const whole = await projectOf({ body: BODIES[planet] });
    const site = await projectOf({ body: BODIES[planet], site: { latitude: lat, longitude: lon } });
    for (const [{ body }, x, y] of [
      [whole, lon, lat],
      [site, 0, 0],
    ]) {
      const position = (await Sky.over(body)).positionOf(target === 'sun' ? 'Sun' : 'Earth', parseTime(utc));
      expect(degreesApart(sightingFrom(stationAt(body, x, y), position), azimuth, elevation), name).toBeLessThan(
        tolerance,
      );
    }
  }
});

test("on the Earth, the sun is that of NREL's worked example, less its refraction", async () => {
  const site = { latitude: 39.742476, longitude: -105.1786 };
  const { body } = await projectOf({ body: { type: 'sphere', radius: 6_371_000 }, site });
  expect(degreesApart(await sunAt(body, 0, 0, '2003-10-17 12:30:30-07'), 194.34024, 39.872046)).toBeLessThan(0.005);
});

test('a date with no zone is UTC, and one that is no date is refused', () => {
  for (const text of ['2027-01-14', '2027-01-14T00:00', '2027-01-14 00:00:00 UTC', '2027-01-14T05:30+0530'])
    expect(parseTime(text)).toBe(Date.UTC(2027, 0, 14));
  for (const text of ['2027-02-30', '2027-13-01', '01/02/2027', '2027-01-14T25:00', 'noon', ''])
    expect(() => parseTime(text)).toThrow('must be a UTC date');
  expect(() => parseTime('0227-01-14')).toThrow('from 1700');
});

test('a date is refused on ground that lies nowhere, or on an unknown body', async () => {
  await expect(Sky.over((await projectOf({})).body)).rejects.toThrow('needs a place');
  await expect(Sky.over((await projectOf({ body: { ...MOON, radius: 1_821_600 } })).body)).rejects.toThrow('1,821,600');
});
