import { PointerEventTypes } from '@babylonjs/core/Events/pointerEvents.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import { ButtonLine, MessageBar } from '@babylonjs/inspector';
import { useEffect, useState, type ReactElement } from 'react';
import { tessellationOf } from '../../../babylon/mesh/lookup.ts';
import { ChoiceLine } from '../../../inspector/spec-lines.tsx';
import { usePolled } from '../../../inspector/use-polled.ts';
import { pickMeshes } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import { pickableMeshes } from '../../scene/picked-meshes.ts';

const HELP = 'A mesh of the scene that is not tessellated yet. You can also click one in the scene.';

/** Tessellates a mesh that the script does not. */
export function PickLines({ editor, picked = [] }: { editor: Editor; picked?: string[] }): ReactElement {
  const { scene } = editor.viewport;
  const names = usePolled(() =>
    [...pickableMeshes(scene)].flatMap(([name, mesh]) => (tessellationOf(mesh) ? [] : name)),
  );
  const [chosen, choose] = useState<string>();
  useEffect(() => {
    const observer = scene.onPointerObservable.add(({ pickInfo }) => {
      const mesh = pickInfo?.pickedMesh;
      const source = mesh?.isAnInstance ? (mesh as InstancedMesh).sourceMesh : mesh;
      for (const [name, other] of pickableMeshes(scene)) if (other === source) choose(name);
    }, PointerEventTypes.POINTERTAP);
    return () => observer.remove();
  }, [scene]);

  const name = chosen !== undefined && names.includes(chosen) ? chosen : names[0];
  const options = Object.fromEntries(names.map((one) => [one, one]));
  return (
    <>
      {name === undefined ? (
        <MessageBar intent="info" message="The scene has no mesh left to tessellate." />
      ) : (
        <>
          <ChoiceLine
            spec={{ label: 'Mesh', help: HELP, options, default: name }}
            value={name}
            onChange={choose}
          />
          <ButtonLine label="Tessellate" onClick={() => void pickMeshes(editor, [...picked, name])} />
        </>
      )}
      {picked.map((one) => (
        <ButtonLine
          key={one}
          label={`Stop tessellating ${one}`}
          onClick={() =>
            void pickMeshes(
              editor,
              picked.filter((other) => other !== one),
            )
          }
        />
      ))}
    </>
  );
}
