/** The glTF ground, with plants as tables, and a script that makes a lit Blender scene of them. */
import SCRIPT from '../scripts/open_in_blender.py?raw' with { type: 'text' };
import { gltf } from './gltf.ts';
import { MOST_PLANTS, type Target } from './target.ts';

const FILE = 'open_in_blender.py';

export const blender: Target = (area, request) => {
  const plan = gltf(area, request);
  return {
    ...plan,
    plants: { form: 'list', most: MOST_PLANTS },
    async write(writer) {
      const { stepM, settings } = await plan.write(writer);
      writer.write(FILE, SCRIPT);
      return {
        stepM,
        settings: { ...settings, script: FILE },
        steps: [
          `Run: blender --python ${FILE}`,
          'That opens the ground, boulders, water and plants, with the sun and a camera at eye height. Save it as you like.',
          'x is east, y is north and z is up.',
        ],
      };
    },
  };
};
