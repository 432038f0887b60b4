/** A world for Gazebo, in SDFormat 1.8. */
import { clamp } from '../core/math/curves.ts';
import type { Matrix, Triple } from '../core/math/rotation.ts';
import type { Placed } from './mesh/model.ts';

export const numbers = (values: readonly number[]) => values.map((value) => Number(value.toPrecision(12))).join(' ');

/** About the fixed x, y and z axes, in that order: R = Rz(yaw) Ry(pitch) Rx(roll). */
function rollPitchYaw([[xx, xy], [yx, yy], [zx, zy, zz]]: Matrix): Triple {
  const pitch = Math.asin(clamp(-zx, -1, 1));
  if (Math.hypot(xx, yx) < 1e-7) return [0, pitch, Math.atan2(-xy, yy)];
  return [Math.atan2(zy, zz), pitch, Math.atan2(yx, xx)];
}

type Pose = Omit<Placed, 'model'>;

function shapeOf(uri: string, { scale, rotation, offset }: Pose): string {
  const pose = `<pose>${numbers([...offset, ...rollPitchYaw(rotation)])}</pose>`;
  return `${pose}<geometry><mesh><uri>${uri}</uri><scale>${numbers(scale)}</scale></mesh></geometry>`;
}

/** A mesh file that is seen, within a link. */
const visualOf = (name: string, uri: string, pose: Pose, colour: Triple) =>
  `        <visual name="${name}">${shapeOf(uri, pose)}<material><diffuse>${numbers([...colour, 1])}</diffuse></material></visual>\n`;

/** One that is also touched. */
const solidOf = (name: string, uri: string, pose: Pose, colour: Triple) =>
  `        <collision name="${name}_collision">${shapeOf(uri, pose)}</collision>\n${visualOf(name, uri, pose, colour)}`;

const modelStart = (name: string) => `    <model name="${name}">
      <static>true</static>
      <link name="link">
`;

const MODEL_END: string = '      </link>\n    </model>\n';

/** How a simulator's world file holds meshes that do not move. */
export const SDF = { modelStart, modelEnd: MODEL_END, solidOf, visualOf };
export type WorldText = typeof SDF;

export interface Heightmap {
  readonly uri: string;
  /** Samples along a side. */
  readonly side: number;
  readonly spacingM: number;
  /** The heights of black and of white. */
  readonly rangeM: readonly [number, number];
}

/**
 * Its middle is on the z axis. Physics lays n samples size / n apart and is moved by a pose; the renderer lays them
 * size / (n − 1) apart and is moved by <pos>.
 */
export function heightmapModel(
  { uri, side, spacingM, rangeM: [lowM, highM] }: Heightmap,
  texture: { diffuse: string; normal: string },
): string {
  const shapeOf = (cells: number, upM: number) => `<uri>${uri}</uri>
              <size>${numbers([cells * spacingM, cells * spacingM, highM - lowM])}</size>
              <pos>${numbers([0, 0, upM])}</pos>`;
  return `${modelStart('terrain')}        <collision name="collision">
          <pose>${numbers([0, 0, lowM, 0, 0, 0])}</pose>
          <geometry>
            <heightmap>
              ${shapeOf(side, 0)}
            </heightmap>
          </geometry>
        </collision>
        <visual name="visual">
          <geometry>
            <heightmap>
              ${shapeOf(side - 1, lowM)}
              <texture>
                <diffuse>${texture.diffuse}</diffuse>
                <normal>${texture.normal}</normal>
                <size>${numbers([(side - 1) * spacingM])}</size>
              </texture>
            </heightmap>
          </geometry>
        </visual>
${MODEL_END}`;
}

export const worldStart = (gravityMPerS2: number, towardSun: Triple) => `<?xml version="1.0"?>
<sdf version="1.8">
  <world name="terrain">
    <gravity>${numbers([0, 0, -gravityMPerS2])}</gravity>
    <physics name="physics" type="dart">
      <dart>
        <collision_detector>bullet</collision_detector>
      </dart>
    </physics>
    <light name="sun" type="directional">
      <cast_shadows>true</cast_shadows>
      <diffuse>1 1 1 1</diffuse>
      <direction>${numbers(towardSun.map((part) => -part))}</direction>
    </light>
`;

export const WORLD_END = '  </world>\n</sdf>\n';
