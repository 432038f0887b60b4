/** Generate and Export. */
import { ExportButton, saveAndRun } from '../export/export-button.tsx';
import { Outcome } from '../export/outcome.tsx';
import { isJobRunning } from '../job.ts';
import { useKeys } from '../keys.ts';
import { Button } from '../ui/controls.tsx';
import { refuseMistyped } from '../ui/typing.ts';
import { serverSource } from '../view3d/source.ts';
import { type Editor, memberOf } from './editor.ts';

export function Writing({ editor }: { editor: Editor }) {
  const { draft } = editor;
  const save = async () => {
    refuseMistyped();
    await draft.sent();
    return !draft.isUnsaved.value || draft.save();
  };
  const generate = (overwrite = false) => saveAndRun(save, 'config/generate', { overwrite });
  const find = async () => ({
    name: editor.stem,
    isWhole: !editor.valueAt(['site']) && (memberOf(editor.valueAt(['body']), 'type') ?? 'plane') !== 'plane',
    route: 'config/export',
    save,
    open: () => serverSource('config/view', { text: draft.text.peek(), isAside: true }),
  });
  useKeys([{ keys: ['Mod+Enter'], does: 'Save and generate', run: () => generate() }]);
  return (
    <>
      <ExportButton find={find} />
      <Button label="Save, and write the outputs" shortcut="Mod+Enter" disabled={isJobRunning.value} onClick={generate}>
        Generate
      </Button>
      <Outcome kind="generate" onOverwrite={() => generate(true)} />
    </>
  );
}
