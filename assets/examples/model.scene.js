import { TessellatedMesh } from 'babylon-tessellation';
import { model, settings } from 'playground';

// model holds the meshes of the file that you opened.
// settings() gives the panel's settings, with yours on top.
for (const mesh of model) {
  await TessellatedMesh.create(mesh, settings());
}
