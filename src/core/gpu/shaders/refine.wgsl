// For a cage, subdivision/refine.wgsl takes the place of this.
fn refinePoint(point: u32) {}
