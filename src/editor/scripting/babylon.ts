/** What a script can import from `@babylonjs/core`. All of it would double the editor's size. */
import '@babylonjs/core/Animations/animatable.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';

export { Animation } from '@babylonjs/core/Animations/animation.js';
export { Bone } from '@babylonjs/core/Bones/bone.js';
export { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
export { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
export { PointerEventTypes } from '@babylonjs/core/Events/pointerEvents.js';
export { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
export { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
export { PointLight } from '@babylonjs/core/Lights/pointLight.js';
export { SpotLight } from '@babylonjs/core/Lights/spotLight.js';
export { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
export { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
export { DynamicTexture } from '@babylonjs/core/Materials/Textures/dynamicTexture.js';
export { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
export { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
export { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
export { Scalar } from '@babylonjs/core/Maths/math.scalar.js';
export { Matrix, Quaternion, Vector2, Vector3, Vector4 } from '@babylonjs/core/Maths/math.vector.js';
export { Mesh } from '@babylonjs/core/Meshes/mesh.js';
export { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
export { MeshBuilder } from '@babylonjs/core/Meshes/meshBuilder.js';
export { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
export { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
export { MorphTargetManager } from '@babylonjs/core/Morph/morphTargetManager.js';
