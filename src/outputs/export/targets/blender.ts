/** The glTF ground, with plants as tables, and a script that makes a lit Blender scene of them. */
import SCRIPT from '../scripts/open_in_blender.py?raw' with { type: 'text' };
import { gltf } from './gltf.ts';
import { MOST_PLANTS, type Target } from './target.ts';

export const SCRIPT_FILE = 'open_in_blender.py';
export const BLEND_FILE = 'terrain.blend';

export const blender: Target = (area, request) => {
  const plan = gltf(area, request);
  return {
    ...plan,
    plants: { form: 'list', most: MOST_PLANTS },
    async write(writer) {
      const { stepM, settings } = await plan.write(writer);
      writer.write(SCRIPT_FILE, SCRIPT);
      return {
        stepM,
        settings: { ...settings, script: SCRIPT_FILE },
        steps: [
          ...(request.blend ? [`Open ${BLEND_FILE}. If it is not here, Blender was not at hand to save it.`] : []),
          `${request.blend ? 'Then' : 'To open it,'} run: blender --python ${SCRIPT_FILE}`,
          'The scene has the ground, boulders, water and plants, with the sun and a camera at eye height.',
          'x is east, y is north and z is up.',
        ],
      };
    },
  };
};
