/** A world for Gazebo, in SDFormat 1.8. Whatever is seen is also what is touched. */
import { clamp } from '../core/math/curves.ts';
import type { Matrix, Triple } from '../core/math/rotation.ts';
import type { Placed } from './mesh/model.ts';

const numbers = (values: readonly number[]) => values.map((value) => Number(value.toPrecision(12))).join(' ');

/** About the fixed x, y and z axes, in that order: R = Rz(yaw) Ry(pitch) Rx(roll). */
function rollPitchYaw([[xx, xy], [yx, yy], [zx, zy, zz]]: Matrix): Triple {
  const pitch = Math.asin(clamp(-zx, -1, 1));
  if (Math.hypot(xx, yx) < 1e-7) return [0, pitch, Math.atan2(-xy, yy)];
  return [Math.atan2(zy, zz), pitch, Math.atan2(yx, xx)];
}

/** A collision and a visual for a mesh file, within a link. */
export function solidOf(name: string, uri: string, { scale, rotation, offset }: Omit<Placed, 'model'>, colour: Triple) {
  const pose = `<pose>${numbers([...offset, ...rollPitchYaw(rotation)])}</pose>`;
  const geometry = `<geometry><mesh><uri>${uri}</uri><scale>${numbers(scale)}</scale></mesh></geometry>`;
  const material = `<material><diffuse>${numbers([...colour, 1])}</diffuse></material>`;
  return `        <collision name="${name}_collision">${pose}${geometry}</collision>
        <visual name="${name}">${pose}${geometry}${material}</visual>
`;
}

export const modelStart = (name: string, liftM: number) => `    <model name="${name}">
      <static>true</static>
      <pose>0 0 ${numbers([liftM])} 0 0 0</pose>
      <link name="link">
`;

export const MODEL_END = '      </link>\n    </model>\n';

/** The image's black is at z = 0, and its middle on the z axis. */
export function heightmapModel(uri: string, sizeM: Triple, texture: { diffuse: string; normal: string }): string {
  const shape = `<uri>${uri}</uri>
              <size>${numbers(sizeM)}</size>
              <pos>0 0 0</pos>`;
  return `${modelStart('terrain', 0)}        <collision name="collision">
          <geometry>
            <heightmap>
              ${shape}
            </heightmap>
          </geometry>
        </collision>
        <visual name="visual">
          <geometry>
            <heightmap>
              ${shape}
              <texture>
                <diffuse>${texture.diffuse}</diffuse>
                <normal>${texture.normal}</normal>
                <size>${numbers([sizeM[0]])}</size>
              </texture>
            </heightmap>
          </geometry>
        </visual>
${MODEL_END}`;
}

export const WORLD_START = `<?xml version="1.0"?>
<sdf version="1.8">
  <world name="terrain">
    <physics name="physics" type="dart">
      <dart>
        <collision_detector>bullet</collision_detector>
      </dart>
    </physics>
    <light name="sun" type="directional">
      <cast_shadows>true</cast_shadows>
      <diffuse>1 1 1 1</diffuse>
      <direction>0.5 -0.5 -0.707</direction>
    </light>
`;

export const WORLD_END = '  </world>\n</sdf>\n';
