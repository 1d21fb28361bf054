// For a cage, subdivision/hull.wgsl takes the place of this.
fn isHullOutside(index: u32) -> bool {
  return true;
}
