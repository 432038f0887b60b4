import { paceFactor, report, timeCommand } from '../measure.ts';

for (const [args, atMost] of [
  [['--version'], 0.15],
  [['validate', 'examples/landing-site.json'], 0.3],
] as const) {
  const { seconds } = timeCommand([...args], 7);
  report(`${args[0]}, wall time here`, seconds, 's');
  report(`${args[0]}, at the reference pace`, seconds * paceFactor(), 's', { atMost });
}
