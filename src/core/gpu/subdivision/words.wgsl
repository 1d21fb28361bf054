// Reads what core/subdivision/words.ts lays out behind the controls.
struct Word {
  low: vec4f,
  high: vec4f,
}

fn wordAt(word: u32) -> Word {
  let control = controls[frame.firstControl + frame.firstWord + word];
  return Word(control.positionAndU, control.normalAndV);
}

// The control of a record's net at this place.
fn netControl(record: u32, place: u32) -> u32 {
  let word = wordAt(record + 1 + place / 8);
  return frame.firstControl + u32(select(word.low, word.high, place % 8 >= 4)[place % 4]);
}
