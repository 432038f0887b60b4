import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { folded, switched, switchesOf, unfolded, unfoldedPath } from './switched-off.ts';

const LAYERS = ['layers'];
const read = (text) => {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return value;
};
const turn = (stored, index, isOn) => folded(switched(unfolded(stored), LAYERS, index, isOn));

const ON = `{
  "layers": [
    {
      // Hills.
      "type": "noise"
    },
    { "type": "clamp" } // Lava.
  ]
}`;
const OFF = `{
  "layers": [
    //off| {
    //off|   // Hills.
    //off|   "type": "noise"
    //off| },
    { "type": "clamp" } // Lava.
  ]
}`;

test('a layer that is off is stored as comment lines, and comes back to the byte', () => {
  expect(turn(ON, 0, false)).toBe(OFF);
  expect(turn(OFF, 0, true)).toBe(ON);
  expect(unfoldedPath(unfolded(OFF), ['layers', 0, 'min'])).toEqual(['layers', 1, 'min']);
});

test('lines that were spoilt by hand stay comments', () => {
  const spoilt = OFF.replace('    //off| },\n', '');
  expect(unfolded(spoilt)).toBe(spoilt);
});

test('in any layout, a reader sees just the layers that are on, and no comment is lost', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', ' // note\n', ' /* note */ ', '\n /* a\n note */\n');
  const turns = fc.array(fc.tuple(fc.nat(2), fc.boolean()), { maxLength: 6 });
  const property = fc.property(fc.array(gap, { minLength: 9, maxLength: 9 }), turns, (gaps, turns) => {
    const items = [0, 1, 2].map((id) => `${gaps[3 * id]}{${gaps[3 * id + 1]}"id":${id}}${gaps[3 * id + 2]}`);
    let stored = `{"layers":[${items.join(',')}]}`;
    const notes = stored.split('note').length;
    const switches = [true, true, true];
    for (const [index, isOn] of turns) {
      stored = turn(stored, index, isOn);
      switches[index] = isOn;
      expect(read(stored).layers).toEqual(switches.flatMap((each, id) => (each ? { id } : [])));
      expect(switchesOf(unfolded(stored), LAYERS)).toEqual(switches);
      expect(stored.split('note').length).toBe(notes);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
