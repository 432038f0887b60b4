export const TARGET_SUMMARIES = {
  unreal: 'An Unreal Engine landscape: a 16-bit PNG and weightmaps.',
  unity: 'Unity terrains: RAW heights and splat maps.',
  godot: 'Terrain3D for Godot: EXR height and control maps.',
  gazebo: 'An SDF world with a heightmap and boulders.',
  mujoco: 'An MJCF world with a height field and boulders.',
  usd: 'An OpenUSD stage of static colliders, for Isaac Sim.',
  gltf: 'A simplified, textured mesh.',
  blender: 'That mesh as a Blender scene, lit and planted.',
  terrarium: 'Web map tiles of height, for MapLibre.',
  cesium: 'Quantized-mesh tiles of a whole body.',
};

export type TargetName = keyof typeof TARGET_SUMMARIES;
export const TARGET_NAMES = Object.keys(TARGET_SUMMARIES) as TargetName[];
