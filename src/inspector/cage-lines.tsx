import { MessageBar, TextPropertyLine } from '@babylonjs/inspector';
import type { ReactElement } from 'react';
import type { TessellatedMesh } from '../babylon/index.ts';
import { describeCages } from './describe-cages.ts';
import { shownStatistics } from './total-statistics.ts';
import { usePolled } from './use-polled.ts';

/** What the cages of these meshes are made of. */
export function CageLines({ meshes }: { meshes: () => TessellatedMesh[] }): ReactElement | null {
  const cages = usePolled(() => shownStatistics(meshes()).flatMap(({ cage }) => cage ?? []));
  if (cages.length === 0) return null;
  const { faces, recovery, warning } = describeCages(cages);
  return (
    <>
      <TextPropertyLine label="Cage" description="The polygons that are subdivided." value={faces} />
      <MessageBar intent="info" message={recovery} />
      {warning && <MessageBar intent="warning" message={warning} />}
    </>
  );
}
