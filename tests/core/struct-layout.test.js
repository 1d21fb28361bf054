import { shaderModule } from '../../scripts/shader-module.js';
import { StructLayout } from '../../src/core/gpu/struct-layout.ts';
import { useDevice } from '../support/gpu.js';

const context = useDevice();
const structsOf = (source) =>
  new Function(`return ${/structs = (.*);/.exec(shaderModule('src/core/test.wgsl', source))[1]}`)();

const declarations = `
struct Range {
  low: f32,
  steps: vec2<i32>,
}
struct Record {
  flag: u32,
  axis: vec3f,
  range: Range,
  counts: array<u32, 3>,
}`;

test('a shader reads the records of a storage array as the host wrote them, and the reverse', async () => {
  const { device } = context;
  const layout = new StructLayout(structsOf(declarations).Record);
  const values = { flag: true, axis: [0.5, 2, 3], 'range.low': 7, 'range.steps': [-4, 5], counts: [6, 7, 8] };
  const bytes = layout.write(values, new ArrayBuffer(3 * layout.byteLength), 1);
  const [records, copy] = [0x8c, 0x9].map((usage) => device.createBuffer({ size: bytes.byteLength, usage }));
  device.queue.writeBuffer(records, 0, bytes);
  const code = `${declarations}
    @group(0) @binding(0) var<storage, read_write> records: array<Record>;
    @compute @workgroup_size(1) fn main() {
      let r = records[1];
      records[2] = Record(r.flag + 1, r.axis.zyx, Range(-r.range.low, r.range.steps.yx), array(r.counts[2], 0, 1));
    }`;
  const module = device.createShaderModule({ code });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  const entries = [{ binding: 0, resource: { buffer: records } }];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(records, 0, copy, 0, copy.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(1);
  const result = copy.getMappedRange().slice(0);
  const fields = Object.keys(values).map((name) => layout.read(result, name, 2));
  expect(fields).toEqual([[2], [3, 2, 0.5], [-7], [5, -4], [8, 0, 1]]);
});

test('a struct whose size depends on another file gets no layout, in place of a wrong one', () => {
  const structs = structsOf(`const OWN = 3u;
struct Known {
  values: array<u32, OWN>,
}
struct Counted {
  values: array<u32, ELSEWHERE>,
}
struct Nested {
  value: Elsewhere,
}`);
  expect(structs).toEqual({ Known: { size: 12, fields: { values: [0, 3, 'u'] } } });
});
