import { expect, test } from 'vitest';
import { projectOf } from '../../../test/support/sites.ts';

const OTHER_LAW = { type: 'boulders', sizes: { type: 'synthterrain' } };
const irregular = (irregularity) => ({ type: 'craters', apply: { irregularity } });

test.each([
  [{ ...OTHER_LAW, coverage: 0.15 }, 'layers[0].coverage: is read only if "sizes.type" is golombek_rapp'],
  [{ type: 'region', layer: { ...OTHER_LAW, qa: 1 } }, 'layers[0].layer.qa: is read only'],
  [irregular({ rough_share: 0.5 }), 'irregularity.rough_share: is read only if "enabled" is true'],
  [irregular({ enabled: true, roughness: { kind: 'constant', b: 0.2 } }), 'roughness.b: is read only if "kind"'],
  [{ type: 'craters', apply: { texture: { mantling: 1 } } }, 'mantling: is read only if "datum" is other than none'],
  [{ type: 'craters', generate: false, min_diameter: 50 }, 'min_diameter: is read only if "generate" is true'],
  [{ type: 'noise', stack: [{ blend: 'max' }] }, 'stack[0].blend: is read only if another entry comes before'],
])('%j is refused by name', (layer, message) => expect(projectOf({ layers: [layer] })).rejects.toThrow(message));

test.each([
  ['spelt out at its default', { ...OTHER_LAW, coverage: 0.02, shapes: {} }],
  ['at its default as the reference rounds it', { type: 'dunes', flank_slope: 0.349066 }],
  ['left to the defaults of a drawn value', irregular({ enabled: true, roughness: { kind: 'constant', a: 0.02 } })],
  ['under a feature that is switched off', irregular({ enabled: false, rough_share: 0.5 })],
  ['under an amount that is spelt out as 0', { type: 'boulders', clusters: { share: 0, radius: 3 } }],
])('an unread field %s is accepted', async (_, layer) =>
  expect((await projectOf({ layers: [layer] })).ground.layers).toHaveLength(1),
);
