import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const CONTROLS = 'button, input, select, summary, a[href], canvas:not([role=img])';

async function seriousFindings(page) {
  const { violations } = await page.evaluate(`if (!window.axe) { ${AXE} }; axe.run({ resultTypes: ['violations'] })`);
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  return serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** Presses Tab all the way round, and then puts the focus back. */
async function unreached(page) {
  const round = await page.evaluateHandle((selector) => {
    const all = [...(document.querySelector('dialog[open]') ?? document).querySelectorAll(selector)];
    const left = new Set(all.filter((each) => !each.disabled && each.checkVisibility()));
    addEventListener('focusin', ({ target }) => left.delete(target));
    return { left, first: document.activeElement };
  }, CONTROLS);
  // The page itself and each panel that scrolls are stops too.
  for (let presses = (await round.evaluate(({ left }) => left.size)) + 6; presses > 0; presses--)
    await page.keyboard.press('Tab');
  return round.evaluate(({ left, first }) => {
    document.activeElement.blur();
    first.focus();
    return [...left].map((each) => `not reached by Tab: ${each.outerHTML}`);
  });
}

/** Controls and boxes that lie over each other or past the window's side, and labels that are cut short. */
export const crowding = (page) =>
  page.evaluate(() => {
    const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
    const boxes = shown('.floating, .top-bar > *, .toolbar > *, dialog').map((each) => [
      each,
      each.getBoundingClientRect(),
    ]);
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const crowded = boxes.filter(
      ([each, box], index) =>
        box.right > innerWidth ||
        boxes.some(
          ([other, its], at) => at > index && other.tagName !== 'DIALOG' && each.tagName !== 'DIALOG' && meet(box, its),
        ),
    );
    const cut = shown('.field > label').filter((label) => label.scrollWidth > label.clientWidth);
    return [...crowded.map(([each]) => each), ...cut].map((each) => `crowded: ${each.textContent}`);
  });

/** What axe-core finds serious on the screen, what the keyboard cannot reach, and what is crowded. */
export const accessFaults = async (page) => [
  ...(await seriousFindings(page)),
  ...(await unreached(page)),
  ...(await crowding(page)),
];
