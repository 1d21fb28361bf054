// For a cage, subdivision/refine.wgsl takes the place of this.
fn refine(item: u32) {}
