/** A world for MuJoCo. Its sections may repeat in any order, so solids stream. */
import { quaternionOf, type Triple } from '../core/math/rotation.ts';
import { type Heightmap, numbers, type WorldText } from './sdf.ts';

/** How deep the solid under a height field goes, so that nothing falls through. */
const BASE_M = 10;

/** A mesh has one scale, so each solid needs a mesh asset of its own. MuJoCo collides with its convex hull. */
const geomOf =
  (touch: string): WorldText['solidOf'] =>
  (name, file, { scale, rotation, offset }, colour) => {
    const [x, y, z, w] = quaternionOf(rotation);
    const pose = `pos="${numbers(offset)}" quat="${numbers([w, x, y, z])}"`;
    return `  <asset><mesh name="${name}" file="${file}" scale="${numbers(scale)}"/></asset>
  <worldbody><geom name="${name}" type="mesh" mesh="${name}" ${pose} rgba="${numbers([...colour, 1])}"${touch}/></worldbody>\n`;
  };

export const MJCF: WorldText = {
  modelStart: () => '',
  modelEnd: '',
  solidOf: geomOf(''),
  visualOf: geomOf(' contype="0" conaffinity="0"'),
};

/** The field's middle is on the z axis. MuJoCo stretches its values to fill the range. */
export function mjcfStart(
  { uri, spacingM, rangeM: [lowM, highM] }: Omit<Heightmap, 'side'>,
  { width, height }: { width: number; height: number },
  setting: { texture: string; gravityMPerS2: number; towardSun: Triple },
): string {
  const size = [((width - 1) * spacingM) / 2, ((height - 1) * spacingM) / 2, highM - lowM, BASE_M];
  return `<mujoco model="terrain">
  <option gravity="0 0 ${-setting.gravityMPerS2}"/>
  <asset>
    <hfield name="terrain" file="${uri}" content_type="image/vnd.mujoco.hfield" size="${numbers(size)}"/>
    <texture name="terrain" type="2d" file="${setting.texture}"/>
    <material name="terrain" texture="terrain" specular="0"/>
  </asset>
  <worldbody>
    <light name="sun" directional="true" dir="${numbers(setting.towardSun.map((part) => -part))}"/>
    <geom name="terrain" type="hfield" hfield="terrain" material="terrain" pos="${numbers([0, 0, lowM])}"/>
  </worldbody>
`;
}

export const MJCF_END = '</mujoco>\n';
