import { useCallback, useState } from 'preact/hooks';
import type { OpenLand } from '../../shared/view-messages.ts';
import { GroundView } from './ground-view.tsx';
import { sourceOf } from './source.ts';

/** The land that follows the brush. */
export function LandView({ land, problem, isBeside }: { land: OpenLand; problem?: string; isBeside: boolean }) {
  const [fault, setFault] = useState<Error | null>(null);
  const open = useCallback(async () => ({ ...sourceOf(land), isSteady: true, isPassing: !land.isSettled }), [land]);
  return <GroundView open={open} onFault={setFault} problem={problem ?? fault?.message} isBeside={isBeside} />;
}
