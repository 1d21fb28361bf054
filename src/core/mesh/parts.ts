/** Where material groups with different displacements meet, the lower part becomes the source and the owner. */
import { normalsDiffer } from './controls.ts';
import type { PreparedMesh } from './prepare.ts';
import { LINK, listSeams, siteOf } from './seams.ts';
import { SITES_PER_PATCH } from './sites.ts';

const patchOf = (site: number): number => Math.floor(site / SITES_PER_PATCH);

function relink(mesh: PreparedMesh, patchParts: Uint16Array): PreparedMesh {
  const { patches, controls, hasArea } = mesh;
  // As in sites.ts, a patch of no area comes last.
  const rank = (site: number): number => patchParts[patchOf(site)] + (hasArea![patchOf(site)] ? 0 : 2 ** 16);
  /** For each site that leads a class, the member that takes its place. */
  const successors = (
    leaderOf: (site: number) => number,
    memberFor: (site: number) => number,
  ): Uint32Array => {
    const best = mesh.owners.map((_, site) => memberFor(site));
    for (let site = 0; site < best.length; site++)
      if (rank(memberFor(site)) < rank(best[leaderOf(site)])) best[leaderOf(site)] = memberFor(site);
    return best;
  };
  const oldSource = (site: number): number => mesh.sources[site] >>> 1;
  const oldOwner = (site: number): number => siteOf(mesh.owners[site]);
  const nextSources = successors(oldSource, (site) => site);
  const sourceOf = (site: number): number => nextSources[oldSource(site)];
  const nextOwners = successors(oldOwner, sourceOf);

  const controlAt = (site: number, after: number): number =>
    patches[4 * patchOf(site) + ((site + after) % 3)];
  const sources = mesh.sources.map((link, site) => {
    const source = sourceOf(site);
    return 2 * source + ((link ^ mesh.sources[source]) & 1);
  });
  const owners = mesh.owners.map((link, site) => {
    if (link & LINK.collapsed) return link;
    const owner = nextOwners[siteOf(link)];
    const reversed = (link ^ mesh.owners[owner]) & LINK.reversed;
    const agrees = (own: number, theirs: number): boolean =>
      !normalsDiffer(controls, controlAt(site, own), controlAt(owner, theirs));
    const isSmooth =
      site % SITES_PER_PATCH < 3
        ? agrees(0, 0)
        : sourceOf(site) === site && owner !== site && agrees(1, 1 + reversed) && agrees(2, 2 - reversed);
    return (owner << LINK.flagBits) | reversed | (isSmooth ? LINK.smooth : 0);
  });
  return { ...mesh, sources, owners, seams: listSeams({ sources, owners }), patchParts };
}

const last = new WeakMap<PreparedMesh, { key: string; linked: PreparedMesh }>();

/** The mesh, linked for the parts of its groups. It has as many sources and seams as before. */
export function withParts(mesh: PreparedMesh, groups?: { part: number }[]): PreparedMesh {
  if (!groups) return mesh;
  const key = groups.map(({ part }) => part).join();
  if (last.get(mesh)?.key !== key) {
    const patchParts = new Uint16Array(mesh.patchCount);
    groups.forEach(({ part }, group) =>
      patchParts.fill(part, mesh.groupStarts![group], mesh.groupStarts![group + 1]),
    );
    last.set(mesh, { key, linked: relink(mesh, patchParts) });
  }
  return last.get(mesh)!.linked;
}
