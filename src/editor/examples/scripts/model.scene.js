import { TessellatedMesh } from 'babylon-tessellation';
import { model, settings } from 'playground';

// model holds the meshes of the file that you opened.
// settings() are the panel's, but for what you pass it.
for (const mesh of model) {
  await TessellatedMesh.create(mesh, settings());
}
