// Takes a project out of the editor as code, and compares surfaces between pages.
import { writeProjectFile } from '../../src/io/project/project-file.ts';

/** Every later scene of the editor is on this engine too. */
const SHOW_ENGINE = `function createScene() {
  window.engine = engine;
  const scene = new BABYLON.Scene(engine);
  scene.createDefaultCamera();
  return scene;
}`;

/** Opens a project with these files (bytes by name), and runs its code. */
export async function openProject(editor, document, files = {}) {
  const { [document.model]: model, ...images } = files;
  const file = await writeProjectFile({
    document,
    model: model ? [new File([model], document.model)] : [],
    images: new Map(Object.entries(images).map(([name, bytes]) => [name, new File([bytes], name)])),
  });
  const buffer = Buffer.from(await file.arrayBuffer());
  const state = await editor.openFiles({ name: 'project.tessellation', mimeType: 'application/zip', buffer });
  return document.code ? editor.press('ControlOrMeta+Enter') : state;
}

/** After this, `shapeOn` finds the editor's scene. */
export const showEngine = (editor) => openProject(editor, { example: 'star', code: { script: SHOW_ENGINE } });

/** Leaves the dialog open. */
export async function copyAsCode(editor) {
  await editor.pick('File', 'Copy as code');
  const status = editor.page.getByRole('dialog').getByRole('status');
  await status.filter({ hasText: /./ }).waitFor();
  expect(await status.textContent()).toBe('Copied to the clipboard.');
  return editor.page.evaluate(() => navigator.clipboard.readText());
}

export const canvasSize = (page) =>
  page.evaluate(() => ({ width: window.engine.getRenderWidth(), height: window.engine.getRenderHeight() }));

/** The triangles of the page's tessellated meshes, and their vertices in the world. */
export const shapeOn = (page) =>
  page
    .evaluate(async () => {
      const scene = window.engine.scenes.findLast(({ meshes }) => meshes.some((mesh) => mesh.sourceMesh));
      const shape = { triangles: 0, positions: [] };
      for (const surface of scene.meshes.filter((mesh) => mesh.statistics && mesh.sourceMesh.isVisible)) {
        const { positions, indices } = await surface.read();
        const { m } = surface.sourceMesh.computeWorldMatrix(true);
        shape.triangles += indices.length / 3;
        positions.forEach((_, i) => {
          const [k, at] = [i % 3, i - (i % 3)];
          shape.positions.push(
            [0, 1, 2].reduce((sum, j) => sum + m[4 * j + k] * positions[at + j], m[12 + k]),
          );
        });
      }
      return { triangles: shape.triangles, positions: JSON.stringify(shape.positions) };
    })
    .then(({ triangles, positions }) => ({ triangles, positions: JSON.parse(positions) }));
