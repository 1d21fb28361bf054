// The Inspector's declarations import @babylonjs/shared-ui-components, which is not published for version 9.
// The node editor's declarations hold a copy of each of its modules. Map one here before using a new control.
/// <reference types="@babylonjs/node-editor" />

declare module '@babylonjs/shared-ui-components/modularTool/modularTool.js' {
  export * from '@babylonjs/node-editor/modularTool/modularTool';
}
declare module '@babylonjs/shared-ui-components/modularTool/modularity/serviceDefinition.js' {
  export * from '@babylonjs/node-editor/modularTool/modularity/serviceDefinition';
}
declare module '@babylonjs/shared-ui-components/modularTool/modularity/serviceContainer.js' {
  export * from '@babylonjs/node-editor/modularTool/modularity/serviceContainer';
}
declare module '@babylonjs/shared-ui-components/modularTool/services/shellService.js' {
  export * from '@babylonjs/node-editor/modularTool/services/shellService';
}
declare module '@babylonjs/shared-ui-components/modularTool/components/extensibleAccordion.js' {
  export * from '@babylonjs/node-editor/modularTool/components/extensibleAccordion';
}
declare module '@babylonjs/shared-ui-components/modularTool/hooks/observableHooks.js' {
  export * from '@babylonjs/node-editor/modularTool/hooks/observableHooks';
}
declare module '@babylonjs/shared-ui-components/fluent/primitives/accordion.js' {
  export * from '@babylonjs/node-editor/fluent/primitives/accordion';
}
declare module '@babylonjs/shared-ui-components/fluent/primitives/messageBar.js' {
  export * from '@babylonjs/node-editor/fluent/primitives/messageBar';
}
declare module '@babylonjs/shared-ui-components/fluent/hoc/propertyLines/dropdownPropertyLine.js' {
  export * from '@babylonjs/node-editor/fluent/hoc/propertyLines/dropdownPropertyLine';
}
declare module '@babylonjs/shared-ui-components/fluent/hoc/propertyLines/propertyLine.js' {
  export * from '@babylonjs/node-editor/fluent/hoc/propertyLines/propertyLine';
}
declare module '@babylonjs/shared-ui-components/fluent/hoc/propertyLines/switchPropertyLine.js' {
  export * from '@babylonjs/node-editor/fluent/hoc/propertyLines/switchPropertyLine';
}
declare module '@babylonjs/shared-ui-components/fluent/hoc/propertyLines/syncedSliderPropertyLine.js' {
  export * from '@babylonjs/node-editor/fluent/hoc/propertyLines/syncedSliderPropertyLine';
}
declare module '@babylonjs/shared-ui-components/fluent/hoc/propertyLines/textPropertyLine.js' {
  export * from '@babylonjs/node-editor/fluent/hoc/propertyLines/textPropertyLine';
}
declare module '@babylonjs/shared-ui-components/fluent/hoc/buttonLine.js' {
  export * from '@babylonjs/node-editor/fluent/hoc/buttonLine';
}
declare module '@babylonjs/shared-ui-components/fluent/hoc/propertyLines/inputPropertyLine.js' {
  export * from '@babylonjs/node-editor/fluent/hoc/propertyLines/inputPropertyLine';
}
