/** The left panel: the classes or the marks as brushes, and the numbers of the one in hand. */
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { degrees } from '../../../../core/input/figures.ts';
import { anglesOf } from '../../../../painting/geology/angles.ts';
import type { Rgb } from '../../../../painting/settings/shared-fields.ts';
import { api } from '../../api.ts';
import { isJobRunning } from '../../job.ts';
import { Button, Fold, Section, Tabs } from '../../ui/controls.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { ColourField, SelectField, TextField } from '../../ui/fields.tsx';
import { Swatch } from '../map/key.tsx';
import type { TypedClass, TypedMark, World } from '../world.ts';
import { type Brushes, ERASER } from './brushes.ts';
import { addEntry, hasEstate, recolourEntry, removeEntry, renameEntry } from './entries.ts';
import { ClassFields, MarkFields } from './entry-fields.tsx';
import { draftReport, generateMarks } from './generate-marks.ts';

interface Props {
  world: World;
  brushes: Brushes;
}

function ClassReading({ world, each }: { world: World; each: TypedClass }) {
  if (each.sea) return <small>sea, {each.depth_m ?? 200} m deep</small>;
  if (each.stroke) return <small>outline</small>;
  if (each.lake) return <small>{each.dry ? 'salt flat' : 'lake'}</small>;
  if (each.peak_m) return <small>up to {each.peak_m} m</small>;
  if (typeof each.uplift_mm_yr !== 'number') return <small>{each.crater ? 'crater' : 'land'}</small>;
  const angles = anglesOf(each.uplift_mm_yr, each.k_mult ?? 1, world.settings);
  return (
    <>
      <span class="angles figure" title="The typical slope, and the slope at a divide">
        {degrees(angles.typical_deg)} <span class={angles.past_repose ? 'past' : ''}>{degrees(angles.divide_deg)}</span>
      </span>
      <small>
        {angles.reads_as}, {each.derived ? 'at the poles' : `${each.uplift_mm_yr} mm/yr`}
      </small>
    </>
  );
}

function markReading({ kind, coast_jitter: jitter, generate }: TypedMark): string {
  const coast = jitter === 0 ? 'keeps the coast' : jitter && `coast × ${jitter}`;
  return [kind ?? 'area', coast, generate && 'generated'].filter(Boolean).join(', ');
}

function BrushList({ world, brushes }: Props) {
  const row = (index: number, name: string, rgb: Rgb | null | undefined, reading: ComponentChildren) => {
    const fault = world.faultAt([brushes.isOverlay ? 'marks' : 'classes', index]);
    return (
      <button
        key={index}
        type="button"
        class="choice"
        aria-pressed={index === brushes.index}
        title={index === ERASER ? 'Key E' : index < 9 ? `Key ${index + 1}` : undefined}
        onClick={() => brushes.choose(index)}
      >
        <Swatch rgb={rgb} />
        <strong>{name}</strong>
        {fault ? <small class="problem">needs a fix</small> : reading}
      </button>
    );
  };
  return (
    <div class="choices">
      {brushes.isOverlay
        ? world.marks.map((mark, index) => row(index, mark.name, mark.rgb, <small>{markReading(mark)}</small>))
        : world.classes.map((each, index) =>
            row(index, each.name, each.rgb, <ClassReading world={world} each={each} />),
          )}
      {brushes.isOverlay && row(ERASER, 'Eraser', null, <small>clears marks</small>)}
    </div>
  );
}

function NameField({ world, brushes }: Props) {
  const { entries, index } = brushes;
  const check = (name: string) => {
    if (name.trim() === '') return 'it needs a name';
    return entries.some((other, at) => at !== index && other.name === name) ? 'that name is taken' : undefined;
  };
  return (
    <TextField
      label="Name"
      value={entries[index].name}
      check={check}
      onChange={(name) => renameEntry(world, brushes, name)}
    />
  );
}

/** Asks first what is to become of a class's paint and rules. */
function Remove({ world, brushes }: Props) {
  const heirs = world.classes.filter(({ stroke, derived }, at) => at !== brushes.index && !stroke && !derived);
  const [heirName, setHeirName] = useState<string>();
  const start = () => (hasEstate(world, brushes) ? setHeirName(heirs[0]?.name) : removeEntry(world, brushes));
  const finish = () => {
    setHeirName(undefined);
    removeEntry(
      world,
      brushes,
      heirs.find(({ name }) => name === heirName),
    );
  };
  return (
    <>
      <Button icon="trash" label={`Remove this ${brushes.isOverlay ? 'mark' : 'class'}`} quiet onClick={start} />
      {heirName !== undefined && (
        <Dialog title={`Remove ${brushes.entries[brushes.index].name}`} onClose={() => setHeirName(undefined)}>
          <SelectField
            label="Replace it with"
            note="This class takes over its paint, and the marks and layers that keep to it alone."
            options={heirs.map(({ name }) => name)}
            value={heirName}
            onChange={setHeirName}
          />
          <footer>
            <Button primary onClick={finish}>
              Remove
            </Button>
          </footer>
        </Dialog>
      )}
    </>
  );
}

function Generating({ world }: { world: World }) {
  const [source, ...details] = draftReport.value;
  return (
    <>
      <Button
        icon="dice"
        label="Replaces its own last draft, and nothing that you painted"
        disabled={isJobRunning.value}
        onClick={() => generateMarks(world)}
      >
        Generate marks
      </Button>
      {source && (
        <>
          <p class="note">{source}</p>
          <Fold title="What was placed">
            {details.map((line) => (
              <p key={line} class="note">
                {line}
              </p>
            ))}
          </Fold>
        </>
      )}
    </>
  );
}

async function startOverlay(world: World): Promise<void> {
  await world.ready();
  await api('POST', 'world/start-overlay');
  location.hash = 'overlay';
  location.reload();
}

export function BrushPanel({ world, brushes }: Props) {
  const { isOverlay, index, sheetName } = brushes;
  const noun = isOverlay ? 'mark' : 'class';
  const entry = brushes.entries[index];
  const Fields = isOverlay ? MarkFields : ClassFields;
  return (
    <aside class="panel" aria-label="Brushes and their settings">
      <div class="panel-tabs">
        <Tabs
          label="Sheet"
          options={{ painting: 'Classes', overlay: 'Overlay' }}
          value={sheetName.value}
          onChange={(name) => Object.assign(sheetName, { value: name })}
        />
      </div>
      {isOverlay && !world.overlayLegend ? (
        <Section title="No overlay yet">
          <p class="note">
            An overlay is a second sheet, for woods, towns, roads and coasts to keep as drawn. Starting one writes its
            legend beside the painting, and names it in the manifest.
          </p>
          <Button onClick={() => startOverlay(world)}>Start an overlay</Button>
        </Section>
      ) : (
        <Section
          title="Brushes"
          actions={<Button icon="plus" label={`Add a ${noun}`} quiet onClick={() => addEntry(world, brushes)} />}
        >
          <BrushList world={world} brushes={brushes} />
          {isOverlay && <Generating world={world} />}
        </Section>
      )}
      {entry && (
        <Section key={noun + index} title={entry.name} actions={<Remove world={world} brushes={brushes} />}>
          <NameField world={world} brushes={brushes} />
          <ColourField
            label="Colour"
            help="What is painted with it changes too"
            value={entry.rgb ?? null}
            onChange={(rgb) => recolourEntry(world, brushes, rgb)}
          />
          <Fields world={world} index={index} />
        </Section>
      )}
    </aside>
  );
}
