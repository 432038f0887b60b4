// The import rules of docs/architecture.md.
const ROOMS_TOP_DOWN = [
  'cli',
  'studio',
  'commands',
  'runtime',
  'outputs',
  'scene',
  'painting',
  'surface',
  'layers',
  'processes',
  'terrain',
  'formats',
  'core',
];

const inRooms = (rooms) => `^src/(${rooms.join('|')})/`;
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

const roomOrder = ROOMS_TOP_DOWN.slice(1).map((room, above) =>
  rule(`${room}-imports-down`, { path: inRooms([room]) }, { path: inRooms(ROOMS_TOP_DOWN.slice(0, above + 1)) }),
);
const BROWSER_ROOMS = ROOMS_TOP_DOWN.slice(ROOMS_TOP_DOWN.indexOf('scene'));

export default {
  forbidden: [
    ...roomOrder,
    rule('in-a-room', { path: '^src/' }, { path: '^src/[^/]+/', pathNot: inRooms(ROOMS_TOP_DOWN) }),
    rule('rooms-skip-the-entry-points', { path: inRooms(ROOMS_TOP_DOWN) }, { path: '^src/[^/]+$' }),
    rule('no-node-below-outputs', { path: inRooms(BROWSER_ROOMS) }, { dependencyTypes: ['core'] }),
    rule('no-circles', {}, { circular: true }),
  ],
  options: {
    // TypeScript 7 has no API to parse with. This parser reads no JSX, so Biome looks for circles in the studio's page.
    parser: 'swc',
    exclude: ['\\.test\\.ts$', '\\.tsx$', '^node_modules/', '^dist/'],
  },
};
