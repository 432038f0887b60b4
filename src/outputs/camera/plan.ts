/** A camera's folder of files. A part is some rows of a frame, packed, for each eye. */
import { refuse } from '../../core/input/errors.ts';
import { extensionOf, type RevisableFile } from '../../core/input/files.ts';
import { PlainTiffWriter, plainStrip } from '../../formats/geotiff/write-plain.ts';
import { type PngStrip, PngWriter, pngStrip } from '../../formats/png.ts';
import type { OutputPlan, Scene } from '../output.ts';
import { annotationsOf, CATEGORIES, type Sighting, sightingsIn } from './coco.ts';
import { drawFrame, type Frame, poseRecord, rigRecord, sideBySide } from './frame.ts';
import { openRig, type Rig } from './rig.ts';
import type { CameraConfig, ImageName } from './schema.ts';

type Strip = PngStrip | Uint8Array;
type Packed = { strips: Strip[]; sightings: Sighting[] };
/** For each eye. */
type Part = Packed[] | Frame[];

/**
 * With fewer frames than this, each is drawn as a left and a right half, which the writer joins. Those share little
 * ground, where every cut between rows would have both threads make the same tiles.
 */
const MANY_FRAMES = 2;
const MOST_PART_PIXELS = 2 ** 20;
const [PIXEL_NS, SAMPLES_PER_PIXEL] = [2000, 3];
const [PIXEL_BYTES, TILES_BYTES] = [70, 250e6];

const isPng = (name: ImageName) => name === 'image' || name === 'normals' || name === 'classes';

function stripOf(frame: Frame, name: ImageName, rows: number): Strip {
  if (name === 'image' || name === 'classes') return pngStrip(frame[name], rows);
  if (name !== 'normals') return plainStrip(frame[name]);
  const levels = new Uint8Array(frame.normals.length);
  for (let i = 0; i < levels.length; i++) levels[i] = 128 + 127.5 * frame.normals[i];
  return pngStrip(levels, rows);
}

function writerOf(file: RevisableFile, name: ImageName, rig: Rig, rowsPerStrip: number) {
  const bands = name === 'normals' ? 3 : name === 'image' || name === 'radiance' ? rig.bands : 1;
  const bits = name === 'boulders' || name === 'craters' ? 64 : 32;
  const writer = isPng(name)
    ? new PngWriter(file, rig.lens, bands === 3 ? 'rgb' : 'grey')
    : new PlainTiffWriter(file, { ...rig.lens, bands, bits, rowsPerStrip });
  return writer as { add(strip: Strip): void; finish(): void };
}

/** One core's time for so many pixels. */
export const costOf = ({ surface, footprintM }: Rig, pixels: number): number =>
  pixels * (PIXEL_NS + SAMPLES_PER_PIXEL * (surface.ground.costNs(footprintM) + surface.coloursNs(footprintM)));

export async function planCamera(config: CameraConfig, scene: Scene): Promise<OutputPlan<Part>> {
  const { width, height } = config;
  if (/^\.(png|jpe?g|tiff?|json)$/.test(extensionOf(config.path)))
    refuse('path', `names the folder for a camera's files, so cannot end in ${extensionOf(config.path)}`);
  const rig = await openRig(config, scene);
  const { poses, eyesM } = rig;
  const images = [...new Set(config.images)];
  const mostRows = 64 * Math.ceil(MOST_PART_PIXELS / width / 64);
  const rows = Math.min(height, mostRows);
  const partsPerFrame = Math.ceil(height / rows);
  const middle = poses.length < MANY_FRAMES && rows === height ? 64 * Math.round(width / 128) : 0;
  const halves =
    middle > 0 && middle < width
      ? [
          { column: 0, width: middle },
          { column: middle, width: width - middle },
        ]
      : undefined;
  const packed = (drawn: Frame, row: number): Packed => ({
    strips: images.map((name) => stripOf(drawn, name, drawn.depth.length / width)),
    sightings: sightingsIn(drawn, width, row, height),
  });
  const digits = Math.max(4, String(poses.length - 1).length);
  const nameOf = (name: ImageName, frame: number, eye: number) =>
    `${eye ? 'right/' : ''}${name}_${String(frame).padStart(digits, '0')}.${isPng(name) ? 'png' : 'tif'}`;
  const pathOf = (name: string) => `${config.path.replace(/[\\/]+$/, '')}/${name}`;
  const views = poses.flatMap((_, frame) => eyesM.map((_, eye) => ({ frame, eye })));
  const names = views.flatMap(({ frame, eye }) => images.map((name) => nameOf(name, frame, eye)));
  const lines = (items: object[]) => items.map((item) => `\n  ${JSON.stringify(item)}`).join();

  return {
    paths: ['poses.json', 'annotations.json', ...names].map(pathOf),
    coverage: { window: rig.window, spacingM: rig.footprintM, ground: rig.surface.ground },
    partCount: poses.length * (halves?.length ?? partsPerFrame),
    costNs: costOf(rig, views.length * width * height),
    bytesPerPart: TILES_BYTES + PIXEL_BYTES * width * rows,
    part(index) {
      if (halves)
        return eyesM.map((_, eye) => drawFrame(rig, index >> 1, eye, { ...halves[index & 1], row: 0, height }));
      const [frame, row] = [Math.floor(index / partsPerFrame), (index % partsPerFrame) * rows];
      const part = { column: 0, row, width, height: Math.min(rows, height - row) };
      return eyesM.map((_, eye) => packed(drawFrame(rig, frame, eye, part), row));
    },
    async write(parts, create) {
      const frames = lines(poses.map((_, frame) => poseRecord(rig, frame)));
      create(pathOf('poses.json')).append(`${JSON.stringify(rigRecord(rig)).slice(0, -1)},"frames":[${frames}\n]}\n`);
      const coco = create(pathOf('annotations.json'));
      const shown = images.includes('image') ? 'image' : images[0];
      const listed = views.map(({ frame, eye }, index) => ({
        id: index + 1,
        file_name: nameOf(shown, frame, eye),
        width,
        height,
        frame,
      }));
      coco.append(`{"info":{"description":"Rendered by Terrane"},"categories":[${lines(CATEGORIES)}\n],`);
      coco.append(`"images":[${lines(listed)}\n],"annotations":[`);
      const stream = parts[Symbol.asyncIterator]();
      const nextPacked = async () => {
        const { value: first } = await stream.next();
        if (!halves) return first as Packed[];
        const second: Frame[] = (await stream.next()).value;
        return second.map((right, eye) => packed(sideBySide(first[eye], right, height), 0));
      };
      let annotated = 0;
      for (const frame of poses.keys()) {
        const eyes = eyesM.map((_, eye) => {
          const files = images.map((name) => create(pathOf(nameOf(name, frame, eye))));
          return {
            files,
            writers: files.map((file, at) => writerOf(file, images[at], rig, rows)),
            seen: [] as Sighting[][],
          };
        });
        for (let index = 0; index < partsPerFrame; index++) {
          for (const [eye, { strips, sightings }] of (await nextPacked()).entries()) {
            for (const [at, strip] of strips.entries()) eyes[eye].writers[at].add(strip);
            eyes[eye].seen.push(sightings);
          }
        }
        for (const [eye, { files, writers, seen }] of eyes.entries()) {
          for (const writer of writers) writer.finish();
          for (const file of files) file.close();
          const imageId = frame * eyes.length + eye + 1;
          const found = annotationsOf(seen.flat(), config, config.min_pixels);
          const text = lines(
            found.map((annotation, at) => ({ id: annotated + at + 1, image_id: imageId, ...annotation })),
          );
          coco.append(annotated > 0 && text ? `,${text}` : text);
          annotated += found.length;
        }
      }
      await stream.next();
      coco.append('\n]}\n');
    },
  };
}
