import { TARGET_NAMES, TARGET_SUMMARIES, type TargetName } from '../../../outputs/export/targets/names.ts';
import type { Fault } from '../../shared/messages.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { NumberField, SelectField, TextField } from '../ui/fields.tsx';
import { type Editor, memberOf } from './editor.ts';

export interface ExportChoice {
  target: TargetName;
  folder?: string;
  x?: number;
  y?: number;
  extentM?: number;
  spacingM?: number;
}

/** The field that each of the command's flags stands for. */
const FIELDS: Record<string, string> = { '--centre': 'centre', '--extent': 'extentM', '--spacing': 'spacingM' };

const inFormWords = (message: string) =>
  message.replace(/--(centre|extent|spacing)\b/g, '$1').replace(/, or write among .*--overwrite/, '');

interface ExportDialogProps {
  editor: Editor;
  choice: ExportChoice;
  /** Why the last try was refused. */
  fault: Fault | undefined;
  onChange(choice: ExportChoice): void;
  onExport(request: object): void;
  onClose(): void;
}

export function ExportDialog({ editor, choice, fault, onChange, onExport, onClose }: ExportDialogProps) {
  const { target, x, y, extentM, spacingM } = choice;
  const usualFolder = `${editor.stem}-${target}`;
  const out = choice.folder?.trim() || usualFolder;
  const isWhole = !editor.valueAt(['site']) && (memberOf(editor.valueAt(['body']), 'type') ?? 'plane') !== 'plane';
  const named = fault?.file?.endsWith(out) ? 'out' : FIELDS[/--\w+/.exec(fault?.reason ?? '')?.[0] ?? ''];
  const faulty = [fault?.path?.[0], named].find(
    (field) => field === 'out' || Object.values(FIELDS).includes(`${field}`),
  );
  const errorOf = (field: string) => (field === faulty ? fault && inFormWords(fault.reason) : undefined);
  const isHalfCentre = (x === undefined) !== (y === undefined);
  const place = (key: 'x' | 'y', label: string) => (
    <NumberField
      label={label}
      unit={isWhole ? '°' : 'm'}
      value={choice[key]}
      placeholder="the middle"
      error={isHalfCentre && choice[key] === undefined ? 'give both or neither' : key === 'y' ? errorOf('centre') : ''}
      onChange={(value) => onChange({ ...choice, [key]: value })}
    />
  );
  const submit = (event: Event) => {
    event.preventDefault();
    const centre = x === undefined ? undefined : [x, y];
    if (!isHalfCentre)
      onExport({ target, out, centre, extentM: extentM === undefined ? undefined : [extentM, extentM], spacingM });
  };
  return (
    <Dialog title="Export" onClose={onClose}>
      <form class="export" onSubmit={submit}>
        <SelectField
          label="Target"
          options={TARGET_NAMES}
          value={target}
          note={TARGET_SUMMARIES[target]}
          onChange={(name) => onChange({ ...choice, target: name as TargetName })}
        />
        <TextField
          label="Folder"
          value={choice.folder ?? ''}
          placeholder={usualFolder}
          note="New or empty, beside the config."
          error={errorOf('out')}
          onChange={(folder) => onChange({ ...choice, folder })}
        />
        {place('x', isWhole ? 'Centre longitude' : 'Centre x')}
        {place('y', isWhole ? 'Centre latitude' : 'Centre y')}
        <NumberField
          label="Extent"
          unit="m"
          value={extentM}
          placeholder="all the ground"
          error={errorOf('extentM')}
          onChange={(extentM) => onChange({ ...choice, extentM })}
        />
        <NumberField
          label="Spacing"
          unit="m"
          value={spacingM}
          placeholder="the config's own"
          error={errorOf('spacingM')}
          onChange={(spacingM) => onChange({ ...choice, spacingM })}
        />
        <Problem>{!faulty && fault && inFormWords(fault.message)}</Problem>
        <footer>
          <Button primary>Save and export</Button>
        </footer>
      </form>
    </Dialog>
  );
}
