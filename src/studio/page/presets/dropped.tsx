/** Starts a project from the user's own file: a drawn map, a heightmap or a DEM. */
import { useState } from 'preact/hooks';
import { clamp, RADIANS_PER_DEGREE } from '../../../core/math/curves.ts';
import { plus, type Triple } from '../../../core/math/rotation.ts';
import { pointAt } from '../../../terrain/bodies/geography.ts';
import { type DemPlace, type Looked, PLACE_CELLS } from '../../shared/dropped-messages.ts';
import type { Fault } from '../../shared/messages.ts';
import { api, type Refusal, session } from '../api.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { NumberField, SelectField, TextField } from '../ui/fields.tsx';
import { say } from '../ui/status.tsx';

const PIECE_BYTES = 2 ** 23;
const BODY_NAMES = { moon: 'the Moon', mars: 'Mars', earth: 'the Earth' };
const USES = { map: 'a drawn map', heightmap: 'a heightmap, to erode', site: 'a site, in true detail' };

type Use = keyof typeof USES;
export type Dropped = Looked & { name: string };

export async function upload(file: File): Promise<Dropped> {
  for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE_BYTES) {
    say(`Reading ${file.name}: ${Math.round((100 * offset) / (file.size || 1))}%`);
    await api(
      'PUT',
      `dropped?name=${encodeURIComponent(file.name)}&offset=${offset}`,
      file.slice(offset, offset + PIECE_BYTES),
    );
  }
  const looked = await api<Looked>('GET', 'dropped');
  say('');
  return { ...looked, name: file.name };
}

/** Under shares of the picture. Directions are blended, since angles jump at a pole and at the date line. */
function placeAt({ nodes }: DemPlace, across: number, down: number) {
  const [u, v] = [across * PLACE_CELLS, down * PLACE_CELLS];
  const [i, j] = [u, v].map((at) => clamp(Math.floor(at), 0, PLACE_CELLS - 1));
  const [x, y, z] = [0, 1, 2, 3].reduce<Triple>(
    (sum, corner) => {
      const [column, row] = [i + (corner & 1), j + (corner >> 1)];
      const weight = (1 - Math.abs(u - column)) * (1 - Math.abs(v - row));
      return plus(sum, pointAt([1, 1], nodes[row * (PLACE_CELLS + 1) + column]), weight);
    },
    [0, 0, 0],
  );
  const [longitude, latitude] = [Math.atan2(y, x), Math.atan2(z, Math.hypot(x, y))].map((angle) =>
    Number((angle / RADIANS_PER_DEGREE).toFixed(6)),
  );
  return { longitude, latitude, mark: [across, down] };
}

interface Form {
  as: Use;
  folder: string;
  shape: string;
  widthKm?: number;
  lowM?: number;
  highM?: number;
  latitude?: number;
  longitude?: number;
  /** Where on the picture the site was clicked. */
  mark?: number[];
}

export function StartFrom({ file, onClose }: { file: Dropped; onClose(): void }) {
  const { kind, place, name, width, height } = file;
  const uses: Use[] =
    kind === 'dem'
      ? [...(place ? (['site'] as const) : []), 'heightmap']
      : kind === 'map'
        ? ['map']
        : ['heightmap', 'map'];
  const [form, setForm] = useState<Form>({
    as: uses[0],
    folder: name
      .replace(/\.[^.]*$/, '')
      .replace(/[^\p{L}\p{N} _-]/gu, '-')
      .slice(0, 64),
    shape: 'flat',
    widthKm: file.widthKm ?? 40,
    ...(kind === 'heightmap' && { lowM: -100, highM: 1500 }),
    ...(place && placeAt(place, 0.5, 0.5)),
  });
  const [fault, setFault] = useState<Fault>();
  const [isBusy, setBusy] = useState(false);
  const faulty = ['folder', 'widthKm', 'latitude', 'longitude'].find((key) => key === fault?.path?.[0]);
  const bound = <Key extends keyof Form>(key: Key, more?: Partial<Form>) => ({
    value: form[key],
    error: key === faulty ? fault?.reason : undefined,
    onChange: (value: Form[Key]) => setForm({ ...form, ...more, [key]: value }),
  });
  const create = (event: Event) => {
    event.preventDefault();
    const { lowM, highM, mark: _, ...asked } = form;
    setBusy(true);
    api('POST', 'dropped', {
      ...asked,
      body: place?.body,
      rangeM: kind === 'heightmap' ? [lowM, highM] : undefined,
    }).then(
      () => {
        if (form.as === 'map') location.hash = 'confirm';
        location.reload();
      },
      (refusal: Refusal) => {
        setFault(refusal.fault);
        setBusy(false);
      },
    );
  };
  const pick = ({ offsetX, offsetY, currentTarget }: PointerEvent) => {
    const { clientWidth, clientHeight } = currentTarget as Element;
    if (place) setForm({ ...form, ...placeAt(place, offsetX / clientWidth, offsetY / clientHeight) });
  };
  const lies = place
    ? `, ${file.widthKm} km wide, on ${BODY_NAMES[place.body]}. Click the site.`
    : kind === 'dem'
      ? '. It does not say that it lies on the Moon, Mars or the Earth.'
      : '';
  return (
    <Dialog title={`Start from ${name}`} onClose={onClose}>
      <div class="export">
        <figure class="area-map">
          <div>
            <img src={file.picture} alt={name} draggable={false} onPointerDown={pick} />
            {form.as === 'site' && form.mark && (
              <div class="spot" style={{ left: `${100 * form.mark[0]}%`, top: `${100 * form.mark[1]}%` }} />
            )}
          </div>
          <figcaption class="note">{`${width} × ${height} cells${lies}`}</figcaption>
        </figure>
        <form onSubmit={create}>
          <SelectField
            label="Use it as"
            options={uses.map((use) => USES[use])}
            value={USES[form.as]}
            onChange={(words) => setForm({ ...form, as: uses.find((use) => USES[use] === words) as Use })}
          />
          <TextField label="Folder" note={`In ${session.value.folder}`} {...bound('folder')} />
          {form.as === 'site' ? (
            <>
              <NumberField label="Latitude" unit="° N" {...bound('latitude', { mark: undefined })} />
              <NumberField label="Longitude" unit="° E" {...bound('longitude', { mark: undefined })} />
            </>
          ) : (
            <NumberField label="Width" unit="km" {...bound('widthKm')} />
          )}
          {form.as === 'map' && (
            <SelectField label="Shape" options={['flat', 'cylinder', 'sphere']} {...bound('shape')} />
          )}
          {form.as === 'heightmap' && kind === 'heightmap' && (
            <>
              <NumberField label="Black is" unit="m" {...bound('lowM')} />
              <NumberField label="White is" unit="m" note="The sea is at 0 m." {...bound('highM')} />
            </>
          )}
          <Problem>{!faulty && fault?.message}</Problem>
          <footer>
            <Button primary disabled={isBusy}>
              Create
            </Button>
          </footer>
        </form>
      </div>
    </Dialog>
  );
}
