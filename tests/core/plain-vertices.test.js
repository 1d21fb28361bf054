import { randomMap, seededRandom, sphere, torus } from '../../src/bench/shapes.ts';
import { DomainPoint } from '../../src/core/cpu/domain-points.ts';
import { GeneralDisplacement } from '../../src/core/cpu/general-displacement.ts';
import { Heights } from '../../src/core/cpu/height.ts';
import { createJob } from '../../src/core/cpu/job.ts';
import { PlainVertices } from '../../src/core/cpu/plain-vertices.ts';
import { INSIDE, PatchSurface } from '../../src/core/cpu/surface.ts';
import { prepareMesh } from '../../src/core/mesh/prepare.ts';
import { hasGeneralDisplacement, resolveSettings } from '../../src/core/settings/resolve.ts';

const placed = { tiling: [2.3, -1.7], offset: [-0.4, 0.3], rotation: 0.5 };
const displacements = {
  'no map': undefined,
  'a map of one texel': { map: randomMap(1, 1) },
  'a small map, clamped': { map: randomMap(5, 3), wrap: 'clamp', ...placed },
  'a small map, mirrored': { map: randomMap(2, 7), wrap: ['mirror', 'repeat'], ...placed },
  'a large map': { map: randomMap(300, 260), wrap: 'repeat', midLevel: 0.3, ...placed },
  'a triplanar map': { map: randomMap(8, 8), mapping: 'triplanar', ...placed },
  'a mask': { map: randomMap(8, 8), mask: randomMap(4, 4, 2), flatBelow: -0.1 },
};

test.each(Object.keys(displacements))(
  'the quick evaluator gives what the general one does, with %s',
  (name) => {
    const random = seededRandom(3);
    const displacement = displacements[name] && { scale: 0.05, ...displacements[name] };
    for (const mesh of [torus(5, 4), sphere(5, 4)].map((data) => prepareMesh(data))) {
      for (const smoothing of [
        undefined,
        { method: 'phong', strength: 0.75 },
        { method: 'pn', strength: 0.9 },
      ]) {
        const settings = resolveSettings({ density: { mode: 'none' }, smoothing, displacement }, mesh);
        const job = createJob(mesh, settings);
        const heights = displacement && new Heights(settings.displacement);
        const general =
          hasGeneralDisplacement(settings) && new GeneralDisplacement(heights, job.view, mesh.winding);
        const [plain, domain] = [
          new PlainVertices(job),
          Object.assign(new DomainPoint(), { factor: 7, span: 0.5 }),
        ];
        let [worst, compared] = [0, 0];
        for (let patch = 0; patch < mesh.patchCount; patch++) {
          plain.moveTo(patch);
          const surface = new PatchSurface(mesh, patch, settings);
          for (let k = 0; k < 12 && plain.covers(INSIDE); k++, compared++) {
            const x = k === 0 ? 0 : random();
            const y = k < 2 ? 0 : random() * (1 - x);
            const weights = Object.assign(domain.weights, [1 - x - y, x, y]);
            const [found, expected] = [
              plain.at(domain),
              general ? general.at(surface, weights, INSIDE, 14) : surface.at(weights, INSIDE, heights),
            ].map(({ position, normal, u, v }) => [...position, ...normal, u, v]);
            worst = Math.max(worst, ...found.map((value, i) => Math.abs(value - expected[i])));
          }
        }
        expect(compared).toBeGreaterThan(6 * mesh.patchCount);
        expect(worst).toBeLessThan(1e-6);
      }
    }
  },
);
