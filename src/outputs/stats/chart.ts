/** Small SVG charts, which need no script. Their colours come from the page's style sheet. */

export const escaped = (text: string): string => text.replace(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`);

export type Point = readonly [x: number, y: number];

export interface Axis {
  readonly label: string;
  readonly isLog?: boolean;
}

export interface Series {
  /** For the legend. */
  readonly name?: string;
  readonly style: string;
  /** A line joins its points. Spans and bars take them in pairs: as two ends, and as two opposite corners. */
  readonly as: 'line' | 'dots' | 'spans' | 'bars';
  readonly points: readonly Point[];
}

const [WIDTH, HEIGHT] = [480, 330];
const [LEFT, RIGHT, TOP, BOTTOM] = [62, 454, 30, 284];
const MOST_TICKS = 8;

const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

function tickLabel(value: number): string {
  if (value === 0 || (value >= 1e-3 && value < 1e6))
    return Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 6 });
  const [digits, power] = value.toExponential(1).split('e');
  const raised = String(Number(power)).replace(/./g, (letter) => SUPERSCRIPTS[Number(letter)] ?? '⁻');
  return `${digits === '1.0' ? '' : `${Number(digits)}×`}10${raised}`;
}

/** Round values that span the data: from 0 on a linear axis. */
function ticksOver(values: number[], isLog: boolean): number[] {
  const high = values.reduce((most, value) => Math.max(most, value), 0) || 1;
  const low = values.reduce((least, value) => Math.min(least, value), high);
  const rounds = (from: number, to: number, digits: number[]) =>
    Array.from({ length: to - from + 1 }, (_, i) => digits.map((digit) => Number(`${digit}e${from + i}`))).flat();
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  if (!isLog) {
    const step = rounds(last - 2, last, [1, 2, 5]).find((each) => high / each < MOST_TICKS - 1) as number;
    return Array.from({ length: Math.ceil(high / step - 1e-9) + 1 }, (_, i) => i * step);
  }
  const all = rounds(first - 1, last + 1, high / low < 100 ? [1, 2, 5] : [1]);
  return all.slice(
    all.findLastIndex((tick) => tick <= low),
    all.findIndex((tick) => tick >= high && tick > low) + 1,
  );
}

function scaleOf({ isLog = false }: Axis, values: number[], from: number, to: number) {
  const ticks = ticksOver(values, isLog);
  const warp = (value: number) => (isLog ? Math.log(value) : value);
  const [low, high] = [warp(ticks[0]), warp(ticks[ticks.length - 1])];
  const every = Math.ceil(ticks.length / MOST_TICKS);
  return {
    ticks: ticks.filter((_, i) => i % every === 0),
    at: (value: number) => Number((from + ((to - from) * (warp(value) - low)) / (high - low)).toFixed(1)),
  };
}

function pathOf(as: Series['as'], points: Point[]): string {
  const step = ([x, y]: Point, i: number) => {
    if (as === 'dots') return `M${x} ${y}h0`;
    if (as === 'bars' && i % 2 === 1) return `V${y}H${x}V${points[i - 1][1]}Z`;
    return `${i === 0 || (as !== 'line' && i % 2 === 0) ? 'M' : 'L'}${x} ${y}`;
  };
  return points.map(step).join('');
}

/** Points that a logarithmic axis cannot show are left out. */
export function chart(title: string, across: Axis, up: Axis, series: Series[]): string {
  const shown = series
    .map((each) => ({
      ...each,
      points: each.points.filter(([x, y]) => (!across.isLog || x > 0) && (!up.isLog || y > 0)),
    }))
    .filter(({ points }) => points.length > 0);
  if (shown.length === 0) return '';
  const all = shown.flatMap(({ points }) => points);
  const x = scaleOf(
    across,
    all.map((point) => point[0]),
    LEFT,
    RIGHT,
  );
  const y = scaleOf(
    up,
    all.map((point) => point[1]),
    BOTTOM,
    TOP,
  );
  const text = (left: number, top: number, anchor: string, words: string, more = '') =>
    `<text x="${left}" y="${top}" text-anchor="${anchor}"${more}>${escaped(words)}</text>`;
  const mark = ({ as, style }: Series, points: Point[]) => `<path class="${as} ${style}" d="${pathOf(as, points)}"/>`;
  const legend = shown
    .filter(({ name }) => name)
    .map((each, i, named) => {
      const left = LEFT + (i * (RIGHT - LEFT)) / Math.max(3, named.length);
      return (
        mark(
          each,
          each.as === 'dots'
            ? [[left + 12, 12]]
            : [
                [left, 12],
                [left + 16, 12],
              ],
        ) + text(left + 22, 16, 'start', each.name ?? '')
      );
    });
  const parts = [
    ...x.ticks.map(
      (tick) =>
        `<path class="grid" d="M${x.at(tick)} ${TOP}V${BOTTOM}"/>${text(x.at(tick), BOTTOM + 16, 'middle', tickLabel(tick))}`,
    ),
    ...y.ticks.map(
      (tick) =>
        `<path class="grid" d="M${LEFT} ${y.at(tick)}H${RIGHT}"/>${text(LEFT - 6, y.at(tick) + 4, 'end', tickLabel(tick))}`,
    ),
    text((LEFT + RIGHT) / 2, HEIGHT - 8, 'middle', across.label),
    text(-(TOP + BOTTOM) / 2, 13, 'middle', up.label, ' transform="rotate(-90)"'),
    ...shown.map((each) =>
      mark(
        each,
        each.points.map(([right, high]) => [x.at(right), y.at(high)]),
      ),
    ),
    ...legend,
  ];
  const svg = `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${escaped(title)}">${parts.join('\n')}</svg>`;
  return `<figure><figcaption>${escaped(title)}</figcaption>${svg}</figure>`;
}
