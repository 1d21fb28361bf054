// Reads what core/subdivision/words.ts lays out behind the controls.
struct Word {
  low: vec4f,
  high: vec4f,
}

fn wordAt(word: u32) -> Word {
  let control = controls[frame.firstControl + frame.firstWord + word];
  return Word(control.positionAndU, control.normalAndV);
}

// An index that varies would move the vector from registers to memory.
fn ofQuarter(values: vec4f, quarter: u32) -> f32 {
  let half = select(values.xy, values.zw, quarter >= 2);
  return select(half.x, half.y, (quarter & 1) != 0);
}

// Four of the controls of a record's net.
fn netControls(record: u32, four: u32) -> vec4f {
  let word = wordAt(record + 1 + four / 2);
  return select(word.low, word.high, four % 2 == 1);
}

// The first word of the lower or the higher powers of T.
fn polynomialOf(record: u32, half: u32) -> u32 {
  return record + 3 + 5 * half;
}
