import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonDocument } from './document.ts';
import { insertItem, moveItem, setValue } from './json-patch.ts';

const TEXT = `// The site
{
  "seed": 1.50, // lucky, "so far"
  "layers": [
    // Hills
    { "type": "noise" },
    { "type": "craters", "rgb": [1, /* green */ 2, 3] } // old ones
  ]
}
`;

test('a change touches only its own characters', () => {
  expect(setValue(TEXT, ['seed'], 1.5)).toBe(TEXT);
  expect(setValue(TEXT, ['layers', 1, 'rgb'], [1, 9, 3])).toBe(TEXT.replace(' 2,', ' 9,'));
  expect(setValue(TEXT, ['layers', 0, 'a', 'b'], 2)).toBe(TEXT.replace('"noise" }', '"noise", "a": { "b": 2 } }'));
  expect(insertItem(TEXT, ['layers'], 2, { type: 'sand' })).toBe(
    TEXT.replace('} // old ones', '}, // old ones\n    { "type": "sand" }'),
  );
});

test("an item's comments move with it, and a removed key's stay", () => {
  expect(moveItem(TEXT, ['layers'], 0, 1)).toContain('3] }, // old ones\n    // Hills\n    { "type": "noise" }\n  ]');
  expect(setValue(TEXT, ['layers', 0], undefined)).not.toContain('Hills');
  expect(setValue(TEXT, ['seed'], undefined)).toBe(TEXT.replace('"seed": 1.50, ', ''));
});

test('any edits of any layout give what the same edits of the value give, and lose no comment', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', ' // a, ]\n', '/* b, // } */', '\n// c\n');
  const edit = fc.tuple(fc.constantFrom('set', 'unset', 'insert', 'move'), fc.nat(2), fc.nat(2));
  const property = fc.property(fc.infiniteStream(gap), fc.boolean(), fc.array(edit), (gaps, comma, edits) => {
    const tokens = `{ "k0":0 , "list" : [ 1 , "//" , { } ${comma ? ', ' : ''}] , "k1":1 ${comma ? ', ' : ''}}`;
    let text = tokens.replaceAll(' ', () => gaps.next().value);
    const comments = () => text.match(/\/\/ [ac]|\/\* b/g)?.length;
    const count = comments();
    const value = new JsonDocument('', text).value;
    for (const [kind, a, b] of edits) {
      if (kind === 'insert') value.list.splice(a, 0, [b]);
      else if (kind === 'move') value.list.splice(b, 0, ...value.list.splice(a, 1));
      else value[`k${a}`] = kind === 'set' ? b : undefined;
      if (kind === 'insert') text = insertItem(text, ['list'], a, [b]);
      else text = kind === 'move' ? moveItem(text, ['list'], a, b) : setValue(text, [`k${a}`], value[`k${a}`]);
    }
    expect(new JsonDocument('', text).value).toEqual(value);
    expect(comments()).toBe(count);
  });
  fc.assert(property, { numRuns: 200 });
});
