import { TARGET_NAMES, TARGET_SUMMARIES, type TargetName } from '../../../outputs/export/targets/names.ts';
import type { Fault } from '../../shared/messages.ts';
import { Button, Fold, Problem } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { NumberField, SelectField, TextField } from '../ui/fields.tsx';
import type { TileSource } from '../view3d/source.ts';
import { type Area, AreaMap } from './area-map.tsx';
import { OPTIONS, OptionFields, type Options, optionsFor } from './options.tsx';

export interface ExportChoice extends Area, Options {
  target: TargetName;
  folder: string;
  spacingM?: number;
}

/** What is to be exported: a config, or a bake. */
export interface Exportable {
  name: string;
  /** Whether its places are in degrees. */
  isWhole: boolean;
  route: string;
  /** Says whether all that the export reads is now on disk. */
  save(): Promise<boolean>;
  open(): Promise<TileSource>;
}

/** The field of the request that each of the command's flags stands for. */
const FIELDS: Record<string, string> = {
  '--centre': 'centre',
  '--extent': 'extentM',
  '--spacing': 'spacingM',
  ...Object.fromEntries(Object.entries(OPTIONS).map(([name, { flag }]) => [flag, name])),
};

const inFormWords = (message: string) =>
  message
    .replace(/(pass )?--no-plants/, 'untick Plants')
    .replace(/, or write among .*--overwrite/, '')
    .replace(/--[a-z-]+/g, (flag) => (flag in FIELDS ? flag.slice(2).replace('-', ' ') : flag));

interface ExportDialogProps {
  source: Exportable;
  choice: ExportChoice;
  /** Why the last try was refused. */
  fault: Fault | undefined;
  onChange(choice: ExportChoice): void;
  onExport(request: object): void;
  onClose(): void;
}

export function ExportDialog({ source, choice, fault, onChange, onExport, onClose }: ExportDialogProps) {
  const { target, x, y, widthM, heightM, spacingM } = choice;
  const usualFolder = `${source.name}-${target}`;
  const out = choice.folder.trim() || usualFolder;
  const named = fault?.file?.endsWith(out) ? 'out' : FIELDS[/--[a-z-]+/.exec(fault?.reason ?? '')?.[0] ?? ''];
  const faulty = [fault?.path?.[0], named].find(
    (field) => field === 'out' || Object.values(FIELDS).includes(`${field}`),
  );
  const errorOf = (field: string) => (field === faulty ? fault && inFormWords(fault.reason) : undefined);
  const isHalfCentre = (x === undefined) !== (y === undefined);
  const bound = <Key extends keyof ExportChoice>(key: Key) => ({
    value: choice[key],
    onChange: (value: ExportChoice[Key]) => onChange({ ...choice, [key]: value }),
  });
  const place = (key: 'x' | 'y', label: string) => (
    <NumberField
      label={label}
      unit={source.isWhole ? '°' : 'm'}
      placeholder="the middle"
      error={isHalfCentre && choice[key] === undefined ? 'give both or neither' : key === 'y' ? errorOf('centre') : ''}
      {...bound(key)}
    />
  );
  const submit = (event: Event) => {
    event.preventDefault();
    const centre = x === undefined ? undefined : [x, y];
    const extentM = (widthM ?? heightM) === undefined ? undefined : [widthM ?? heightM, heightM ?? widthM];
    if (!isHalfCentre) onExport({ target, out, centre, extentM, spacingM, ...optionsFor(target, choice) });
  };
  return (
    <Dialog title={`Export ${source.name}`} onClose={onClose}>
      <div class="export">
        <AreaMap open={source.open} area={choice} onChange={(area) => onChange({ ...choice, ...area })} />
        <form onSubmit={submit}>
          <SelectField
            label="Target"
            options={TARGET_NAMES}
            value={target}
            note={TARGET_SUMMARIES[target]}
            onChange={(name) => onChange({ ...choice, target: name as TargetName })}
          />
          <TextField
            label="Folder"
            placeholder={usualFolder}
            note="New or empty, in the project's folder."
            error={errorOf('out')}
            {...bound('folder')}
          />
          {place('x', source.isWhole ? 'Centre longitude' : 'Centre x')}
          {place('y', source.isWhole ? 'Centre latitude' : 'Centre y')}
          <NumberField label="Width" unit="m" placeholder={heightM ?? 'all'} {...bound('widthM')} />
          <NumberField
            label="Height"
            unit="m"
            placeholder={widthM ?? 'all'}
            error={errorOf('extentM')}
            {...bound('heightM')}
          />
          <NumberField
            label="Spacing"
            unit="m"
            placeholder="its own"
            error={errorOf('spacingM')}
            {...bound('spacingM')}
          />
          <Fold title="More options" open={faulty !== undefined && faulty in OPTIONS ? true : undefined}>
            <OptionFields
              target={target}
              options={choice}
              errorOf={errorOf}
              onChange={(options) => onChange({ ...choice, ...options })}
            />
          </Fold>
          <Problem>{!faulty && fault && inFormWords(fault.message)}</Problem>
          <footer>
            <Button primary>Save and export</Button>
          </footer>
        </form>
      </div>
    </Dialog>
  );
}
