export const TARGET_SUMMARIES = {
  unreal: 'An Unreal Engine landscape: a 16-bit PNG and weightmaps.',
  unity: 'Unity terrains: RAW heights and splat maps.',
  godot: 'Terrain3D for Godot: EXR height and control maps.',
  gazebo: 'An SDF world with a heightmap and boulders.',
  usd: 'An OpenUSD stage of static colliders, for Isaac Sim.',
  gltf: 'A simplified, textured mesh.',
  terrarium: 'Web map tiles of height, for MapLibre.',
};

export type TargetName = keyof typeof TARGET_SUMMARIES;
export const TARGET_NAMES = Object.keys(TARGET_SUMMARIES) as TargetName[];
