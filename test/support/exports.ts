/** Readers for exports, each by its target's own rule. They give points of metres east, north and up from the origin. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';
import { FloatType } from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';

export async function pngOf(...path) {
  const image = sharp(join(...path));
  const { width, height, channels, depth } = await image.metadata();
  if (channels === 1) image.toColourspace(depth === 'ushort' ? 'grey16' : 'b-w');
  const bytes = new Uint8Array(await image.raw({ depth }).toBuffer());
  return { width, height, channels, depth, values: depth === 'ushort' ? new Uint16Array(bytes.buffer) : bytes };
}

/** The red channel, top row first. */
export function exrOf(...path) {
  const loader = new EXRLoader().setDataType(FloatType);
  const { width, height, data } = loader.parse(new Uint8Array(readFileSync(join(...path))).buffer);
  const values = new Float32Array(width * height).map(
    (_, at) => data[4 * ((height - 1 - Math.floor(at / width)) * width + (at % width))],
  );
  return { width, height, values };
}

export const each = ({ width, height }, pointAt) =>
  Array.from({ length: width * height }, (_, at) => pointAt(at % width, Math.floor(at / width), at));

/** Unreal 5 joins tiles side by side into one landscape; World Composition places each by itself. */
export async function readUnreal({ folder, importer: { tiles, scale, location, shared_edges } }) {
  const read = async (tile) => {
    const heights = await pngOf(folder, tile.heightmap);
    const masks = await Promise.all(tile.weightmaps.map((name) => pngOf(folder, name)));
    const [, across, down] = (!shared_edges && /_x(\d+)_y(\d+)/.exec(tile.heightmap)) || [0, 0, 0];
    const actor = shared_edges ? tile.location : location;
    return each(heights, (column, row, at) => ({
      x: (actor[0] + (across * heights.width + column) * scale[0]) / 100,
      y: -(actor[1] + (down * heights.height + row) * scale[1]) / 100,
      z: (actor[2] + ((heights.values[at] - 32768) / 128) * scale[2]) / 100,
      weights: masks.map(({ values }) => values[at]),
    }));
  };
  return (await Promise.all(tiles.map(read))).flat();
}

/** The side is guessed from the file's length. A splat map's outermost texels lie on the edges, and its bottom row is south. */
export async function readUnity({ folder, importer: { tiles, size } }) {
  const read = async ({ heightmap, splatmaps, position }) => {
    const bytes = readFileSync(join(folder, heightmap));
    const side = Math.sqrt(bytes.length / 2);
    const splats = await Promise.all(splatmaps.map((name) => pngOf(folder, name)));
    return each({ width: side, height: side }, (column, row, at) => {
      const [across, down] = [column, side - 1 - row].map((index) => Math.round((index * (side - 2)) / (side - 1)));
      const texel = 4 * (down * (side - 1) + across);
      return {
        x: position[0] + (column / (side - 1)) * size[0],
        y: position[2] + (row / (side - 1)) * size[2],
        z: position[1] + (bytes.readUInt16LE(2 * at) / 65536) * size[1],
        weights: splats.flatMap(({ values }) => [...values.subarray(texel, texel + 4)]),
      };
    });
  };
  return (await Promise.all(tiles.map(read))).flat();
}

export function readGodot({ folder, layers, importer: { tiles, vertex_spacing } }) {
  return tiles.flatMap(({ height, control, position }) => {
    const heights = exrOf(folder, height);
    const words = new Uint32Array(exrOf(folder, control).values.buffer);
    return each(heights, (column, row, at) => {
      const weights = layers.map(() => 0);
      const blend = (words[at] >>> 14) & 255;
      weights[words[at] >>> 27] += 255 - blend;
      weights[(words[at] >>> 22) & 31] += blend;
      const [x, y] = [position[0] + column * vertex_spacing, -(position[2] + row * vertex_spacing)];
      return { x, y, z: heights.values[at], weights, isHole: (words[at] & 4) > 0 };
    });
  });
}

export const tagsIn = (text, tag) =>
  [...text.matchAll(new RegExp(`<${tag}(?: [^>]*)?>(.*?)</${tag}>`, 'gs'))].map((match) => match[1].trim());
export const numbersIn = (text) => text.match(/-?[\d.]+(e[-+]?\d+)?/g).map(Number);

const masksOf = ({ folder, layers }) => Promise.all(layers.map(({ name }) => pngOf(folder, 'masks', `${name}.png`)));

/** As it is drawn. */
export async function readGazebo(report) {
  const [, shape] = tagsIn(readFileSync(join(report.folder, 'world.sdf'), 'utf8'), 'heightmap');
  const [size, pos] = ['size', 'pos'].map((tag) => numbersIn(tagsIn(shape, tag)[0]));
  const [image, masks] = [await pngOf(report.folder, tagsIn(shape, 'uri')[0]), await masksOf(report)];
  return each(image, (column, row, at) => ({
    x: pos[0] + (column / (image.width - 1) - 0.5) * size[0],
    y: pos[1] + (0.5 - row / (image.height - 1)) * size[1],
    z: report.origin.height_m + pos[2] + (image.values[at] / 65535) * size[2],
    weights: masks.map(({ values }) => values[at]),
  }));
}

export const inGroups = (values, size) =>
  Array.from({ length: values.length / size }, (_, at) => Array.from(values.slice(size * at, size * (at + 1))));

export const usdArray = (text, name, size) =>
  inGroups(numbersIn(new RegExp(`\\[\\] ${name} = \\[(.*?)\\]`).exec(text)[1]), size);

/** Each chunk that the stage references: its points, triangles, and the colour at each point. */
export function readUsd({ folder }) {
  const namedIn = (text) => [...text.matchAll(/@(.*?)@/g)].map((match) => match[1]);
  const chunks = namedIn(readFileSync(join(folder, 'terrain.usda'), 'utf8')).filter((path) => path.includes('chunks'));
  const read = async (path) => {
    const text = readFileSync(join(folder, path), 'utf8');
    const [gridPath, texturePath] = namedIn(text).map((name) => join(folder, 'chunks', name));
    const [grid, texture] = [readFileSync(gridPath, 'utf8'), await pngOf(texturePath)];
    const uvs = usdArray(grid, 'primvars:st', 2);
    const points = usdArray(text, 'points', 3).map(([x, y, z], at) => ({
      ...{ x, y, z },
      rgb: texelOf(texture, uvs[at][0], 1 - uvs[at][1]),
    }));
    return { text: text + grid, points, triangles: usdArray(grid, 'faceVertexIndices', 3) };
  };
  return Promise.all(chunks.map(read));
}

function texelOf({ width, height, values }, across, down) {
  const at = 3 * (Math.floor(down * height) * width + Math.floor(across * width));
  return [...values.subarray(at, at + 3)];
}

/** The same for each node of a GLB. */
export async function readGlb(...path) {
  const read = async (node) => {
    const [m, primitive] = [node.getWorldMatrix(), node.getMesh().listPrimitives()[0]];
    const [positions, uvs] = ['POSITION', 'TEXCOORD_0'].map((name) => primitive.getAttribute(name));
    const image = primitive.getMaterial().getBaseColorTexture()?.getImage();
    const decoded = image && (await sharp(image).raw().toBuffer({ resolveWithObject: true }));
    const points = inGroups(positions.getArray(), 3).map(([a, b, c], at) => {
      const [x, z, south] = [0, 1, 2].map((axis) => m[axis] * a + m[4 + axis] * b + m[8 + axis] * c + m[12 + axis]);
      const rgb = decoded && texelOf({ ...decoded.info, values: decoded.data }, ...uvs.getElement(at, []));
      return { x, y: -south, z, rgb };
    });
    return { points, triangles: inGroups(primitive.getIndices().getArray(), 3) };
  };
  return Promise.all((await new NodeIO().read(join(...path))).getRoot().listNodes().map(read));
}

/** Every seventh pixel of every tile, with x and y as shares of the way round the map from its middle. */
export async function readTerrarium({ folder, files }) {
  const read = async ({ path }) => {
    const [zoom, across, down] = path.match(/\d+/g).map(Number);
    const { width, values } = await pngOf(folder, path);
    return Array.from({ length: Math.floor(width ** 2 / 7) }, (_, step) => {
      const [red, green, blue] = values.subarray(21 * step);
      return {
        zoom,
        x: (across + (((7 * step) % width) + 0.5) / width) / 2 ** zoom - 0.5,
        y: 0.5 - (down + (Math.floor((7 * step) / width) + 0.5) / width) / 2 ** zoom,
        z: 256 * red + green + blue / 256 - 32768,
      };
    });
  };
  return (await Promise.all(files.filter(({ path }) => /^\d+\/\d+\/\d+\.png$/.test(path)).map(read))).flat();
}

/** MuJoCo stretches a field's values from 0 to its third size, above the geom's place. */
export function readMujoco({ folder }) {
  const xml = readFileSync(join(folder, 'world.xml'), 'utf8');
  const numbersOf = (pattern) => pattern.exec(xml)[1].split(' ').map(Number);
  const [[halfX, halfY, reliefM], [, , lowM]] = [/<hfield .*size="(.*?)"/, /hfield="terrain".*pos="(.*?)"/].map(
    numbersOf,
  );
  const { buffer } = new Uint8Array(readFileSync(join(folder, 'height.bin')));
  const [[height, width], values] = [new Int32Array(buffer, 0, 2), new Float32Array(buffer, 8)];
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return each({ width, height }, (column, row, at) => ({
    x: halfX * ((2 * column) / (width - 1) - 1),
    y: halfY * ((2 * row) / (height - 1) - 1),
    z: lowM + (reliefM * (values[at] - least)) / (most - least),
  }));
}

/** The vertices of one level's tiles, in degrees. They lie on a lattice of 64 cells, which 32,767 steps do not divide. */
export function readCesium({ folder, files }, level) {
  const read = ({ path }) => {
    const [, across, up] = path.match(/\d+/g).map(Number);
    const bytes = readFileSync(join(folder, path));
    const [lowM, highM, count] = [bytes.readFloatLE(24), bytes.readFloatLE(28), bytes.readUInt32LE(88)];
    const sums = [0, 0, 0];
    return Array.from({ length: count }, (_, vertex) => {
      const [u, v, share] = sums.map((_, axis) => {
        const code = bytes.readUInt16LE(92 + 2 * (axis * count + vertex));
        sums[axis] += (code >> 1) ^ -(code & 1);
        return sums[axis] / 32_767;
      });
      const [x, y] = [across + Math.round(64 * u) / 64, up + Math.round(64 * v) / 64].map(
        (tiles) => (180 * tiles) / 2 ** level,
      );
      return { x: x - 180, y: y - 90, z: lowM + share * (highM - lowM) };
    });
  };
  return files.filter(({ path }) => path.startsWith(`${level}/`)).flatMap(read);
}

/** The furthest that any point lies from a surface. NaN if there is none, or the surface is unknown at one. */
export const worstError = (points, heightAt) =>
  points.reduce((worst, { x, y, z }) => Math.max(worst, Math.abs(z - heightAt(x, y))), points.length ? 0 : Number.NaN);
