import { Material } from '@babylonjs/core/Materials/material.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import type { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { heightRange } from '../../../core/heightfield/range.ts';
import type { Bounds } from '../../../core/types.ts';
import { listNames } from '../../../io/file-roles.ts';
import { MaskedMeshes } from '../../mask/masked-meshes.ts';
import { Sculpture } from '../../sculpt/sculpture.ts';
import type { DisplacementOptions } from '../../../io/project/document.ts';
import type { Part, SceneContent } from '../content.ts';
import { fitOf, layoutOf, materialsWithSets, usableChoices } from '../../../io/project/layout.ts';
import { atlasFor } from '../../../io/project/sculpt.ts';
import { hasAxis, imagesIn, type MapChoices, type Mapping } from '../../../io/project/map-choices.ts';
import { fitted, onGrid } from '../../../io/project/mesh-settings.ts';
import { MapLoader, type LoadedMaps } from './loaded-maps.ts';
import type { MapFiles } from './map-files.ts';
import { MappingPlugin, shadingOf } from './mapping-plugin.ts';
import { hasCopies, hasUvs, lengthPerUv, objectLevel, untessellatedBounds, uprightTurn } from './measures.ts';
import {
  isPaintable,
  liesAt,
  materialsOf,
  override,
  overridesFor,
  transformTexture,
} from './material-overrides.ts';
import { tileLength } from '../../../model/project-uvs.ts';
import { hasTangents, remappedPart, trianglesInWorld } from './remapped-mesh.ts';
import { withMapWorker } from './worker-client.ts';
import type { Axis } from '../../../model/axis.ts';

const LOADED_BY_SCRIPT = 'The script loads the maps itself, so the panel’s choices of maps do not apply.';

const ONLY_PBR =
  'Only a PBRMaterial takes colour, normal and other textures from the panel. A mesh without one is still displaced, but Normal map only shows no relief on it.';

type MapsByMaterial = Map<string | undefined, LoadedMaps>;

const mapsOf = (maps: MapsByMaterial, material?: Material | null): LoadedMaps =>
  maps.get(material?.name) ?? maps.get(undefined)!;

/** A set's images all lie as this one does. */
const pictureOf = ({ heights, color }: LoadedMaps): { width: number; height: number } | undefined =>
  heights ?? color?.getSize();

/** Keeps a scene's parts and materials true to the document's maps. The same choices always give the same result. */
export class MapBinding {
  /** What the choices ask for that this scene cannot have. */
  notes: string[] = [];
  readonly sculpture: Sculpture;
  /** Whether a part has come that the choices have not been applied to. */
  isOutdated = false;

  private readonly own: Part[];
  private box?: Bounds;
  private materials: PBRMaterial[];
  private isApplied = false;
  private readonly axes = new Map<MapChoices['axis'], Axis | undefined>();
  private readonly loader: MapLoader;
  private readonly masked: MaskedMeshes;
  private readonly ownCaption: string;
  /** The copy that stands in for each part's own mesh, and the mapping that made its UVs. */
  private readonly copies = new Map<
    Mesh,
    Pick<Part, 'mesh' | 'cage' | 'creases'> & { uvs: Mapping | 'atlas'; isTurned: boolean; axis?: Axis }
  >();
  /** By the name of each material that has sets of its own, and under none for all others. */
  private maps: MapsByMaterial = new Map([[undefined, {}]]);
  private following: BaseTexture[];
  /** The level of each of the scene's own textures that moves with the heights. */
  private readonly levels = new WeakMap<BaseTexture, number | undefined>();
  private undo: (() => void)[] = [];
  /** The world length of one unit of UV: as the scene came, and as it is mapped now. */
  private lengths?: { own: number; now: number };

  constructor(
    private readonly content: SceneContent,
    private readonly files: MapFiles,
    /** Those last applied. At first, their slots must be empty. */
    public choices: MapChoices,
  ) {
    this.own = content.parts.map((part) => ({ ...part }));
    const meshes = this.own.map(({ mesh }) => mesh);
    this.ownCaption = content.caption;
    if (meshes.length > 0) this.box = untessellatedBounds(meshes);
    this.materials = materialsOf(meshes);
    this.noteTextures();
    this.loader = new MapLoader(content.scene, files);
    this.sculpture = new Sculpture(files);
    this.masked = new MaskedMeshes(content);
    this.following = this.findFollowing();
  }

  /** Whether any of the scene's meshes came with UVs. */
  get hasOwnUvs(): boolean {
    return this.own.some(({ mesh }) => hasUvs(mesh));
  }

  get materialNames(): string[] {
    return [...new Set(this.materials.map(({ name }) => name))];
  }

  /** A script that loads the project's height map itself lays it as it likes. */
  isLeftToScript(choices: MapChoices): boolean {
    return imagesIn(choices, 'height').some((name) =>
      this.content.loadedFiles.has(this.files.get(name).file.name),
    );
  }

  addPart(index: number): void {
    const replaced = this.own[index]?.mesh;
    this.copies.delete(replaced);
    this.own[index] = { ...this.content.parts[index] };
    this.materials = materialsOf(this.own.flatMap(({ mesh }) => (mesh.isDisposed() ? [] : mesh)));
    this.box ??= untessellatedBounds([this.own[index].mesh]);
    this.noteTextures();
    this.following = this.findFollowing();
    this.isOutdated = this.isApplied;
  }

  /** `rebuild` is called if parts get other meshes. If this throws, apply the last choices again. */
  async apply(choices: MapChoices, rebuild: () => Promise<void>): Promise<void> {
    [this.isApplied, this.isOutdated] = [true, false];
    if (this.own.length === 0) return void (this.choices = choices);
    if (this.isLeftToScript(choices))
      return void ([this.choices, this.notes] = [choices, [LOADED_BY_SCRIPT]]);
    const usable = usableChoices(
      choices,
      this.own.map(({ mesh }) => hasUvs(mesh)),
    );
    const notes = new Set<string>();
    const maps: MapsByMaterial = new Map();
    for (const material of materialsWithSets(choices, this.materialNames, notes))
      maps.set(material, await this.loader.load(usable, material, notes));
    const meshesBefore = this.content.parts.map(({ mesh }) => mesh);
    const parts: Part[] = [];
    for (const own of this.own) {
      const mapped = own.mesh.isDisposed() ? { ...own } : await this.partFor(own, usable, maps, notes);
      parts.push(await this.masked.partFor(mapped, own.mesh, choices.maskMarks));
    }
    await this.sculpture.follow(parts, choices.sculpt);
    this.content.parts = parts;
    this.maps = maps;
    this.paint();
    const meshes = this.content.parts.map(({ mesh }) => mesh);
    this.lengths = {
      own: this.lengths?.own ?? lengthPerUv(this.own.map(({ mesh }) => mesh)),
      now: choices.mapping === 'triplanar' ? tileLength(this.bounds) : lengthPerUv(meshes),
    };

    const replaced = meshesBefore.filter((mesh) => !meshes.includes(mesh));
    if (replaced.length > 0) {
      for (const mesh of meshes) if (!meshesBefore.includes(mesh)) mesh.isVisible = true;
      await rebuild();
      for (const mesh of replaced) {
        if ([...this.own, ...this.copies.values()].some((kept) => kept.mesh === mesh)) mesh.isVisible = false;
        else mesh.dispose();
      }
    }
    this.loader.keepOnly([...maps.values()]);
    const [{ heights }, names] = [mapsOf(maps), imagesIn(choices, 'height')];
    const size = heights && names.length === 1 ? `, ${heights.width} × ${heights.height}` : '';
    const list = listNames(names.map((name) => ({ name })));
    this.content.caption = names.length > 0 ? `Displaced by ${list}${size}.` : this.ownCaption;
    [this.choices, this.notes] = [choices, [...notes]];
  }

  /** Moves textures with the displacement, and steepens normal maps with it, so that the baseline stays a fair one. */
  follow(displacement: DisplacementOptions): void {
    const { maps, following, content } = this;
    const fits = new Map(
      content.parts.flatMap(({ mesh, fit }) =>
        fit ? materialsOf([mesh]).map((material) => [material, fit]) : [],
      ),
    );
    for (const material of this.materials) {
      const own = mapsOf(maps, material);
      const placed = fitted(
        onGrid(displacement, own.grid),
        { ...own, fit: fits.get(material) },
        pictureOf(own),
      );
      const textures = this.followingIn(material);
      for (const texture of textures) transformTexture(texture, placed);
      const [u, v] = own.grid && !own.derivedDepth ? [1, 1] : (placed.tiling ?? [1, 1]);
      // A derived map's depth is in widths of the whole grid.
      const steepness = displacement.scale * (own.grid ? u : Math.sqrt(Math.abs(u * v)));
      if (textures.includes(material.bumpTexture!))
        material.bumpTexture!.level =
          (this.levels.get(material.bumpTexture!) ?? 1) * this.normalLevel(own, steepness);
    }
    const maskOf = (material: Material): BaseTexture | undefined => mapsOf(maps, material).maskTexture;
    for (const { mesh, unit, triplanarTile, mask, groups, flatBelow, maskGroups, fit } of content.parts) {
      const own = mapsOf(maps, fit && materialsOf([mesh])[0]);
      const base = flatBelow === undefined ? undefined : this.bounds.min[1];
      const isMasked = mask ?? groups?.some((group) => group.mask);
      shadingOf.set(mesh, {
        displacement: fitted(displacement, { ...own, fit }, pictureOf(own)),
        unit,
        triplanarTile,
        following,
        maskOf: isMasked ? maskOf : undefined,
        base,
        maskGroups,
      });
    }
  }

  /** How much further than the scene's starting displacement this one can move the surface. */
  extraReach({ scale, midLevel = 0 }: DisplacementOptions): number {
    if (this.choices.flatBase) return 0;
    let reach = 0;
    for (const { heights } of this.maps.values()) {
      if (!heights) continue;
      const { min, max } = heightRange(
        heights,
        'map',
        heights.data.length / (heights.width * heights.height),
      );
      reach = Math.max(reach, Math.abs(scale) * Math.max(max - midLevel, midLevel - min));
    }
    return Math.max(reach - Math.abs(this.content.displacement.scale) / 2, 0);
  }

  /** Gives the materials their own textures back, to be disposed with the scene. */
  dispose(): void {
    for (const undo of this.undo.splice(0)) undo();
    this.loader.keepOnly([]);
    for (const { mesh } of this.copies.values()) mesh.dispose();
    this.masked.dispose();
  }

  private normalLevel(maps: LoadedMaps, steepness: number): number {
    const { choices, lengths = { own: 1, now: 1 } } = this;
    if (maps.derivedDepth) return steepness / lengths.now / maps.derivedDepth;
    const { scale, tiling: [u, v] = [1, 1] } = this.content.displacement;
    const share = scale * u * v === 0 ? 1 : steepness / (scale * Math.sqrt(Math.abs(u * v)));
    // Nothing says how deep an opened normal map is, so it is taken to suit the starting height.
    if (maps.normals) return maps.heights ? share * (choices.invert ? -1 : 1) : 1;
    return (share * lengths.own) / lengths.now;
  }

  private async axisFor(choice: MapChoices['axis']): Promise<Axis | undefined> {
    if (choice !== 'upright' && !this.axes.has(choice)) {
      const meshes = this.own.flatMap(({ mesh }) => (mesh.isDisposed() ? [] : trianglesInWorld(mesh)));
      const worldFromFile = this.content.fileFromWorld.clone().invert().m;
      this.axes.set(choice, await withMapWorker((jobs) => jobs.axis(choice, meshes, worldFromFile)));
    }
    return this.axes.get(choice);
  }

  private async partFor(
    own: Part,
    choices: MapChoices,
    all: MapsByMaterial,
    notes: Set<string>,
  ): Promise<Part> {
    const { material, subMeshes } = own.mesh;
    const byGroup = (subMeshes ?? [{ materialIndex: 0 }]).map(({ materialIndex }) =>
      mapsOf(all, material instanceof MultiMaterial ? material.subMaterials[materialIndex] : material),
    );
    const isCopied = hasCopies(own.mesh);
    const kind = { hasUvs: hasUvs(own.mesh), isCopied, map: own.map };
    const layout = layoutOf(kind, byGroup, choices, notes);
    const { inputs, uvs, isTriplanar, hasNormalMap } = layout;
    const axis = uvs === choices.mapping && hasAxis(choices) ? await this.axisFor(choices.axis) : undefined;
    const { map } = inputs;
    // The core keeps a base flat in object Y, but a model's node may lay it on its side.
    const turn = choices.flatBase && map && !isCopied ? uprightTurn(own.mesh) : undefined;
    const isTurned = turn !== undefined;

    const copy = this.copies.get(own.mesh);
    if (uvs === 'uv' && !isTurned && !(hasNormalMap && hasTangents(own.mesh) && !isCopied))
      this.copies.delete(own.mesh);
    else if (copy?.uvs !== uvs || copy.isTurned !== isTurned || copy.axis !== axis) {
      const projection =
        uvs === 'uv'
          ? undefined
          : { mapping: uvs, bounds: this.bounds, axis, ...atlasFor(choices.sculpt, this.own.length) };
      this.copies.set(own.mesh, { ...(await remappedPart(own, projection, turn)), uvs, isTurned, axis });
    }
    const { mesh, cage, creases } = this.copies.get(own.mesh) ?? own;
    const flatBelow = choices.flatBase && map ? objectLevel(mesh, this.bounds.min[1]) : undefined;
    const triplanarTile = isTriplanar ? tileLength(this.bounds) : undefined;
    const unpainted = isPaintable(own.mesh) ? [] : byGroup;
    if (unpainted.some(({ color, orm, normals }) => color ?? orm ?? normals)) notes.add(ONLY_PBR);
    return {
      ...own,
      ...inputs,
      mesh,
      cage,
      creases,
      flatBelow,
      triplanarTile,
      lacksNormalMap: unpainted.some(({ heights }) => heights),
      fit: fitOf(layout, choices, this.bounds),
    };
  }

  /** An opened model's own textures stay at its own UVs. An example's and a terrain's belong to its heights. */
  private get isPaintedForHeights(): boolean {
    return this.content.example !== undefined || this.content.isTerrain === true;
  }

  private followingIn(material: PBRMaterial): BaseTexture[] {
    const { color, orm, normals } = mapsOf(this.maps, material);
    const textures = [material.albedoTexture, material.metallicTexture, material.bumpTexture];
    const opened: (BaseTexture | null | undefined)[] = [color, orm, normals];
    return textures.flatMap((texture) =>
      texture && (opened.includes(texture) || this.levels.get(texture) !== undefined) ? texture : [],
    );
  }

  /** Of a script's own scene, only the textures that start where the heights lie are taken to belong to them. */
  private noteTextures(): void {
    const { stage, displacement, parts } = this.content;
    for (const material of this.isPaintedForHeights ? this.materials : []) {
      const isDisplaced = (): boolean =>
        parts.some(({ mesh, map }) => map && materialsOf([mesh]).includes(material));
      for (const texture of [material.albedoTexture, material.metallicTexture, material.bumpTexture]) {
        if (!texture || this.levels.has(texture)) continue;
        const follows = stage
          ? 1
          : liesAt(texture, displacement) && isDisplaced()
            ? texture.level
            : undefined;
        this.levels.set(texture, follows);
      }
    }
  }

  private get bounds(): Bounds {
    return this.box!;
  }

  private findFollowing(): BaseTexture[] {
    return this.materials.flatMap((material) => this.followingIn(material));
  }

  private paint(): void {
    for (const undo of this.undo.splice(0)) undo();
    const { scene, isOwnScene } = this.content;
    const isExample = this.isPaintedForHeights && !isOwnScene;
    for (const material of this.materials) {
      const paint = overridesFor(mapsOf(this.maps, material), isExample, scene.useRightHandedSystem);
      this.undo.push(override(material, paint));
      if (material.getScene().getEngine().isWebGPU) MappingPlugin.addTo(material);
      material.markAsDirty(Material.AllDirtyFlag);
    }
    this.following = this.findFollowing();

    // Generated UVs push a mesh's own into the second set.
    const moved = [...this.copies].flatMap(([own, { uvs }]) => (uvs !== 'uv' && hasUvs(own) ? own : []));
    for (const texture of new Set(materialsOf(moved).flatMap((material) => material.getActiveTextures()))) {
      if (!this.following.includes(texture)) this.undo.push(override(texture, { coordinatesIndex: 1 }));
    }
  }
}
