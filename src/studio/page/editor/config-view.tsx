import { useCallback, useEffect, useState } from 'preact/hooks';
import { formatPath } from '../../../core/input/errors.ts';
import type { SceneOutline } from '../../../outputs/view/scene.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { adapter, chooseDevice, deviceSource, findAdapter, isOnDevice } from '../view3d/device-source.ts';
import { GroundView } from '../view3d/ground-view.tsx';
import { serverSource } from '../view3d/source.ts';
import { type ConfigEditor, ownerOf } from './config.ts';
import { isObject, memberOf } from './editor.ts';

/** Outputs are checked once typing has paused for this long. */
const PAUSE_MS = 400;

/** A config without the names of its outputs, which change no ground. */
function groundOf(config: unknown): string {
  const outputs = memberOf(config, 'outputs');
  const unnamed = (output: unknown) => (isObject(output) && output.path ? { ...output, path: true } : output);
  return JSON.stringify(Array.isArray(outputs) ? { ...(config as object), outputs: outputs.map(unnamed) } : config);
}

function useOutputCheck(editor: ConfigEditor, text: string): void {
  useEffect(() => {
    let isLatest = true;
    const check = async () => {
      const answer = await api<string[]>('POST', 'config/check', { text }).catch((error: Error) => error);
      if (!isLatest) return;
      editor.outputFault.value = answer instanceof Error ? editor.faultOf(answer) : null;
      editor.warnings.value = answer instanceof Error ? [] : answer;
    };
    editor.outputFault.value = null;
    const timer = setTimeout(check, PAUSE_MS);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [text]);
}

function DeviceSwitch({ outline: { needsOnlyHeights } }: { outline: SceneOutline }) {
  if (!adapter.value) return null;
  const { name, software } = adapter.value;
  const label = needsOnlyHeights
    ? `Work out heights with this browser's WebGPU: ${name}${software ? ', which only imitates a GPU and is slower' : ''}`
    : 'Water and photometry are worked out on the CPU';
  const isOn = isOnDevice.value && needsOnlyHeights;
  return (
    <Button label={label} quiet pressed={isOn} disabled={!needsOnlyHeights} onClick={() => chooseDevice(!isOn)}>
      GPU
    </Button>
  );
}

/** The config as it stands, in 3D. */
export function ConfigView({ editor }: { editor: ConfigEditor }) {
  const { text, value } = editor.draft;
  const [hasSolidRocks, setSolidRocks] = useState(true);
  const ground = groundOf(value.value);
  const usesDevice = isOnDevice.value && !!adapter.value;
  const open = useCallback(async () => {
    const viewed = { text: text.peek(), hasSolidRocks };
    const server = await serverSource('config/view', viewed);
    return usesDevice && server.outline.needsOnlyHeights ? deviceSource(server, viewed) : server;
  }, [ground, hasSolidRocks, usesDevice]);
  useEffect(() => void findAdapter(), []);
  useOutputCheck(editor, text.value);

  const onFault = (error: Error | null) => {
    editor.viewFault.value = error && editor.faultOf(error);
  };
  const tools = (outline: SceneOutline) => (
    <>
      {outline.hasRocks && (
        <Button
          icon="rock"
          label="Draw large boulders as solids"
          quiet
          pressed={hasSolidRocks}
          onClick={() => setSolidRocks(!hasSolidRocks)}
        />
      )}
      <DeviceSwitch outline={outline} />
    </>
  );
  const fault = editor.fault.value;
  const owner = fault?.path && ownerOf(fault.path);
  const show = () => {
    editor.selected.value = owner ?? [];
  };
  // A fault in the form that is open is already beside its field.
  const problem = fault && owner?.join() !== editor.selected.value.join() && (
    <>
      {fault.path ? [formatPath(fault.path), fault.reason].filter(Boolean).join(': ') : fault.message}{' '}
      {owner && <Button onClick={show}>Show</Button>}
    </>
  );
  return <GroundView open={open} onFault={onFault} tools={tools} problem={problem} />;
}
