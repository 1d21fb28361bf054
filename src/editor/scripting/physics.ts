/** What a script can import from `@babylonjs/core/Physics/index.js`. Only a script that does so downloads it. */
import '@babylonjs/core/Physics/joinedPhysicsEngineComponent.js';
import '@babylonjs/core/Physics/v2/physicsEngineComponent.js';

export { PhysicsMotionType, PhysicsShapeType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
export { PhysicsAggregate } from '@babylonjs/core/Physics/v2/physicsAggregate.js';
export { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
export {
  PhysicsShapeBox,
  PhysicsShapeCapsule,
  PhysicsShapeGroundMesh,
  PhysicsShapeHeightField,
  PhysicsShapeMesh,
  PhysicsShapeSphere,
} from '@babylonjs/core/Physics/v2/physicsShape.js';
export { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin.js';
