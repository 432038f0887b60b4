import { useCallback, useState } from 'preact/hooks';
import { GroundView } from './ground-view.tsx';
import { serverSource } from './source.ts';

/** A bake of the open world in 3D, by its folder's name, such as Bake_001. It fills a positioned parent. */
export function BakeView({ bake }: { bake: string }) {
  const [fault, setFault] = useState<Error | null>(null);
  const open = useCallback(() => serverSource('view/bake', { bake }), [bake]);
  return <GroundView open={open} onFault={setFault} problem={fault?.message} />;
}
