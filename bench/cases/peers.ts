// Whole commands beside GDAL's, and a bake beside FastScape's solver, whose Python is named by FASTSCAPE_PYTHON.
import { spawnSync } from 'node:child_process';
import { continent, demOf, generating, refining, savedConfig } from '../jobs.ts';
import { compare, freshOut, skip, timeCommand, timeProgram } from '../measure.ts';

async function besideGdal(job: string, config: () => object, program: string, args: () => string[]) {
  if (spawnSync(program, ['--version']).error) return skip(job, 'GDAL');
  const ours = () => timeCommand(generating(savedConfig(config())));
  await compare(job, ours, `\`${program}\``, () => timeProgram(program, ['-q', ...args(), freshOut('gdal.tif')]));
}

for (const compression of ['lzw', 'deflate']) {
  const options = ['TILED=YES', 'PREDICTOR=3', 'NUM_THREADS=ALL_CPUS', `COMPRESS=${compression}`];
  await besideGdal(
    `Copying a GeoTIFF of 4096² with \`${compression}\``,
    () => ({
      base: { type: 'raster', path: demOf(4096) },
      outputs: [{ type: 'heightmap', path: 'a.tif', compression }],
    }),
    'gdal_translate',
    () => [...options.flatMap((option) => ['-co', option]), demOf(4096)],
  );
}

for (const process of ['water', 'impacts']) {
  await besideGdal(
    `\`refine\` by ${process}, 1024² to 8192², beside a plain cubic spline`,
    () => refining(process, 8192),
    'gdalwarp',
    () => ['-r', 'cubicspline', '-ts', '8192', '8192', demOf(1024)],
  );
}

const EROSION_JOB = 'A whole bake of 1000², beside the 1,000 steps that it stands for';
const python = process.env.FASTSCAPE_PYTHON;
if (python) {
  const ours = async () => timeCommand(['bake', '--planet', await continent(200, 200), '--out', freshOut()]);
  const peer = () => ({ seconds: Number(timeProgram(python, ['bench/peer-erosion.py', '1000']).output) });
  await compare(EROSION_JOB, ours, 'FastScape', peer);
} else {
  skip(EROSION_JOB, 'FASTSCAPE_PYTHON');
}
