// Each hook's signature, and what stands in for one that is left out. One a line.
fn edgeFactor(a: Point, b: Point, factor: f32) -> f32 { return factor; }
fn insideFactor(a: Point, b: Point, c: Point, factor: f32) -> f32 { return factor; }
fn displace(point: Point) -> vec3f { return vec3f(0); }
